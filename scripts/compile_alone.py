"""Checks that each source file compiles by itself: compile_alone.py BUILD [PATTERN]

BUILD has Clang's compile_commands.json. Most of a file's time goes to the project's headers, so files are clustered,
and each cluster precompiles the headers that all of its files include anyway. That hides no missing include.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PCH_OVERHEAD_BYTES = 20_000  # Writing a precompiled header takes about as long as parsing this much.

Headers = frozenset[Path]
Cluster = dict[Path, Headers]  # Each source file, and the headers that it includes.


@functools.cache
def included_by(file: Path, folders: tuple[Path, ...]) -> Headers:
    """Returns the project's headers that a file includes, directly or not, before any code or other directive."""
    found: set[Path] = set()
    for line in file.read_text().splitlines():
        if not re.match(r"$|//|#include |#pragma once", line):
            break
        named = re.match(r'#include "(.+)"', line)
        paths = [folder / named[1] for folder in (file.parent, *folders)] if named else []
        header = next((path.resolve() for path in paths if path.is_file()), None)
        if header and "#pragma once" in header.read_text():
            found |= {header, *included_by(header, folders)}
    return frozenset(found)


@functools.cache
def size_of(header: Path) -> int:
    return header.stat().st_size


def shared_by(cluster: Cluster) -> Headers:
    return frozenset.intersection(*cluster.values())


def saving_of(cluster: Cluster) -> int:
    """Returns how many bytes less are parsed with a precompiled header for the cluster."""
    return max((len(cluster) - 1) * sum(map(size_of, shared_by(cluster))) - PCH_OVERHEAD_BYTES, 0)


def split(cluster: Cluster) -> list[Cluster]:
    """Divides files by whether they include some header, again and again, while that saves parsing."""
    halves = [
        [{file: own for file, own in cluster.items() if (header in own) == wanted} for wanted in (True, False)]
        for header in sorted(frozenset.union(*cluster.values()) - shared_by(cluster))
    ]
    best = max([[cluster], *halves], key=lambda parts: sum(map(saving_of, parts)))
    return best if len(best) == 1 else [part for half in best for part in split(half)]


def run(words: list[str], *, quietly: bool = False) -> bool:
    return subprocess.run(words, check=False, capture_output=quietly).returncode == 0


def check(flags: tuple[str, ...], cluster: Cluster, name: Path) -> bool:
    """Whatever fails with the cluster's header is compiled again without it, for the verdict and the messages."""
    left = list(cluster)
    if saving_of(cluster) > 0:
        header, compiled = name.with_suffix(".hpp"), name.with_suffix(".pch")
        header.write_text("".join(f'#include "{path}"\n' for path in sorted(shared_by(cluster))))
        precompile = ["-fpch-instantiate-templates", "-x", "c++-header", str(header), "-o", str(compiled)]
        if run([*flags, *precompile], quietly=True):
            # It is chained to the target's own precompiled header, which this later option replaces.
            quick = [*flags, "-Xclang", "-include-pch", "-Xclang", str(compiled), "-fsyntax-only"]
            left = [file for file in left if not run([*quick, str(file)], quietly=True)]
            compiled.unlink()
    passed = [run([*flags, "-fsyntax-only", str(file)]) for file in left]
    return all(passed)


def main() -> None:
    os.chdir(sys.argv[1])
    pattern = "".join(sys.argv[2:])
    target_headers = []
    by_flags: dict[tuple[str, ...], Cluster] = defaultdict(dict)
    for entry in json.loads(Path("compile_commands.json").read_text()):
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        if file.name == "cmake_pch.hxx.cxx":
            target_headers.append(words)
        elif pattern in str(file) and file.suffix == ".cpp" and file.resolve().is_relative_to(ROOT):
            folders = tuple(Path(word[2:]) for word in words if word.startswith("-I"))
            by_flags[tuple(words[: words.index("-o")])][file] = included_by(file, folders)
    jobs = [(flags, cluster) for flags, files in by_flags.items() for cluster in split(files)]
    jobs.sort(key=lambda job: -len(job[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if not all(list(pool.map(run, target_headers))):
            sys.exit(1)
        results = [pool.submit(check, *job, Path(f"cluster{number}").resolve()) for number, job in enumerate(jobs)]
    sys.exit(0 if all(result.result() for result in results) else 1)


if __name__ == "__main__":
    main()
