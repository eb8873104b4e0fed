#!/usr/bin/python3
"""Runs a cairn convert, generate or render sequence as shards on a Dask cluster.

Every worker must see the current folder, and the files named, under the same paths as this machine.
"""

from __future__ import annotations

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

# The Debian package installs this file by itself, so it imports nothing of Cairn's.
try:
    from distributed import Client, KilledWorker, as_completed, progress
except ModuleNotFoundError as missing:
    HAS_DASK = False
    if missing.name != "distributed":
        raise
else:
    HAS_DASK = True

# The position of OUTPUT in each command line that makes a world.
OUTPUT_PLACES = {"convert": 2, "generate": 1}


def run_cairn(command: list[str], folder: Path, unless: Path | None = None) -> str:
    """Runs on a worker, and returns the command's warnings. Parts are atomic, so an existing one is kept."""
    if unless is not None and unless.exists():
        return ""
    # If it outlived a killed worker, it would keep the next try out of its .partial file.
    tied = ["setpriv", "--pdeathsig", "KILL", "--", *command]
    done = subprocess.run(tied, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise ChildProcessError(done.stderr.strip() or f"{shlex.join(command)} ended with status {done.returncode}")
    return done.stderr


def run_all(client: Client, commands: list[tuple[list[str], Path | None]], retries: int) -> None:
    """Waits for each command, which is skipped if the path beside it exists. The first permanent failure raises."""
    futures = [
        client.submit(run_cairn, command, Path.cwd(), unless, retries=retries, pure=False)
        for command, unless in commands
    ]
    if sys.stdout.isatty():
        progress(futures)
        print()
    shown: set[str] = set()
    for future in as_completed(futures):
        for warning in future.result().splitlines():
            if warning not in shown:
                shown.add(warning)
                print(warning, file=sys.stderr)


def memory_options(words: list[str]) -> list[str]:
    """Returns the options of a job that its merge also takes."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--max-memory")
    given = parser.parse_known_args(words)[0].max_memory
    return [] if given is None else ["--max-memory", given]


def make_world(client: Client, options: argparse.Namespace) -> None:
    words: list[str] = options.words
    place = OUTPUT_PLACES[words[0]]
    output = Path(words[place]).absolute()
    folder = output.with_name(output.name + ".parts")
    # The merge cannot tell if all the parts are of one other job.
    job = shlex.join(word for word in words if word != "--force")
    note = folder / "job.txt"
    if not options.resume:
        remove_parts(folder)
    elif note.exists() and any(folder.glob("*.cairn*")) and (earlier := note.read_text()) != job:
        raise ValueError(f"{folder}: these parts are from another command, {earlier}; leave out --resume")
    folder.mkdir(exist_ok=True)
    note.write_text(job)
    parts = [folder / f"{shard}-of-{options.shards}.cairn" for shard in range(options.shards)]
    before, after = [options.cairn, *words[:place]], words[place + 1 :]
    shards = [[*before, str(part), *after, f"--shard={k}/{options.shards}"] for k, part in enumerate(parts)]
    run_all(client, list(zip(shards, parts, strict=True)), options.retries)

    replaces = "--force" in words
    merge = [options.cairn, "merge", str(output), *map(str, parts), *memory_options(words)]
    run_all(client, [([*merge, "--force"], None) if replaces else (merge, output)], options.retries)
    remove_parts(folder)
    if not any(folder.iterdir()):
        folder.rmdir()
    print(f"Wrote {words[place]}")


def remove_parts(folder: Path) -> None:
    for pattern in ("*-of-*.cairn", "*-of-*.cairn.partial", "job.txt"):
        for part in folder.glob(pattern):
            part.unlink()


def render_frames(client: Client, options: argparse.Namespace) -> None:
    shards = [[options.cairn, *options.words, f"--shard={k}/{options.shards}"] for k in range(options.shards)]
    run_all(client, [(shard, None) for shard in shards], options.retries)
    print("Wrote every frame")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="cairn-dask", description=__doc__)
    parser.add_argument("--scheduler", required=True, metavar="ADDRESS", help="as in tcp://head:8786")
    parser.add_argument("--shards", required=True, type=int, metavar="N", help="a few for each worker")
    parser.add_argument("--retries", type=int, default=2, metavar="N", help="for a command that fails; 2 by default")
    parser.add_argument("--resume", action="store_true", help="keep the parts that an earlier run of this job left")
    parser.add_argument("--cairn", default="cairn", metavar="PROGRAM", help="the program, as the workers find it")
    parser.add_argument(
        "words",
        nargs=argparse.REMAINDER,
        metavar="COMMAND",
        help="convert INPUT OUT.cairn, generate OUT.cairn or render INPUT; and then its options",
    )
    options = parser.parse_args()
    words = options.words
    if not 1 <= options.shards <= 10_000:
        parser.error("--shards must be from 1 to 10000")
    if not words or words[0] not in (*OUTPUT_PLACES, "render"):
        parser.error("the command must be convert, generate or render")
    if "--json" in words:
        parser.error("--json is for cairn itself; the status tells whether the job is done")
    if place := OUTPUT_PLACES.get(words[0]):
        if len(words) <= place or not words[place].lower().endswith(".cairn") or words[1].startswith("-"):
            parser.error("expected convert INPUT OUT.cairn or generate OUT.cairn, with any options after them")
        if not Path(words[place]).parent.is_dir():
            parser.error(f"{words[place]}: its folder does not exist")
        if Path(words[place]).exists() and "--force" not in words:
            parser.error(f"{words[place]}: the file already exists; use --force to replace it")
    return options


def main() -> int:
    options = parse_options()
    if not HAS_DASK:
        print("cairn-dask: it needs Dask; install distributed with pip, or python3-distributed", file=sys.stderr)
        return 2
    try:
        with Client(options.scheduler) as client:
            (render_frames if options.words[0] == "render" else make_world)(client, options)
    except (OSError, ValueError, KilledWorker) as error:
        print(f"cairn-dask: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
