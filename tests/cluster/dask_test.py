"""The driver, with a real scheduler and two workers on loopback."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

from distributed import Client

CAIRN = os.environ["CAIRN_PROGRAM"]
DRIVER = Path(__file__).parents[2] / "python/cairn/cluster.py"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

# The first try at shard 3 says who runs it, and then hangs, so that its worker is sure to be killed midway.
STALLING_CAIRN = """#!/bin/sh
echo "$*" >>commands
case "$*" in *--shard=3/6*) mkdir stalled && echo "$PPID $$" >pids && mv pids stalled && exec sleep 300 ;; esac
exec "$CAIRN_PROGRAM" "$@"
"""


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False


class Cluster(unittest.TestCase):
    """The tests share one cluster, of which the last leaves one worker."""

    folder: Path
    address: str
    workers: list[subprocess.Popen[bytes]]

    @classmethod
    def start(cls, *words: str) -> subprocess.Popen[bytes]:
        process = cls.enterClassContext(subprocess.Popen([sys.executable, "-m", *words], cwd=cls.folder.parent))
        cls.addClassCleanup(process.kill)
        return process

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "shared földer"
        cls.folder.mkdir()
        card = cls.folder.parent / "scheduler.json"
        cls.start("distributed.cli.dask_scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", str(card))
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        cls.address = json.loads(card.read_text())["address"]
        worker = ["distributed.cli.dask_worker", cls.address, *LOOPBACK, "--nthreads", "1", "--no-nanny"]
        cls.workers = [cls.start(*worker, "--local-directory", str(cls.folder.parent)) for _ in range(2)]
        with Client(cls.address) as client:
            client.wait_for_workers(2, timeout=120)

    def cairn(self, *words: str) -> str:
        return subprocess.check_output([CAIRN, *words], cwd=self.folder, text=True)

    def drive(self, *words: str, program: str = CAIRN) -> subprocess.Popen[str]:
        command = [sys.executable, str(DRIVER), "--scheduler", self.address, "--cairn", program, *words]
        driver = self.enterContext(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True))
        self.addCleanup(driver.kill)
        return driver

    def expect(self, driver: subprocess.Popen[str], status: int, message: str = "") -> None:
        errors = driver.communicate(timeout=240)[1]
        self.assertEqual(driver.returncode, status, errors)
        self.assertIn(message, errors)

    def expect_equal_worlds(self, first: str, second: str) -> None:
        self.cairn("verify", second)
        for tier in range(json.loads(self.cairn("info", first, "--json"))["tiers"]):
            self.cairn("diff", first, second, "--tier", str(tier))

    def test_a_failure_is_reported_and_the_job_resumes_from_its_parts(self) -> None:
        job = ["--shards", "2", "--resume", "convert", "an input.cairn", "copy.cairn", "--max-memory", "64M"]
        self.expect(self.drive(*job), 2, "an input.cairn: cannot open it")
        self.cairn("generate", "an input.cairn", "--size", "200")
        self.cairn("generate", "copy.cairn.parts/1-of-2.cairn", "--size", "200", "--shard", "1/2", "--seed", "2")
        self.expect(self.drive(*job), 2, "1-of-2.cairn: this is part 1/2 of another job")
        self.expect(self.drive(*job, "--tier", "1"), 2, "these parts are from another command")
        job.remove("--resume")
        self.expect(self.drive(*job), 0)
        self.expect_equal_worlds("an input.cairn", "copy.cairn")
        self.expect(self.drive(*job), 2, "use --force")

    def test_frames_are_shared_out(self) -> None:
        self.cairn("generate", "small.cairn", "--size", "64")
        render = ["render", "small.cairn", "--orbit", "5", "--size", "64x36", "--backend", "cpu", "-o"]
        self.cairn(*render, "alone/#.png")
        self.expect(self.drive("--shards", "3", *render, "together/#.png"), 0)
        for frame in range(5):
            alone, together = (self.folder / f"{name}/{frame}.png" for name in ("alone", "together"))
            self.assertEqual(alone.read_bytes(), together.read_bytes())

    def test_the_world_is_whole_though_a_worker_is_killed_midway(self) -> None:
        program = self.folder / "stalling-cairn"
        program.write_text(STALLING_CAIRN)
        program.chmod(0o755)
        terrain = ["--size", "600", "--seed", "7"]
        driver = self.drive("--shards", "6", "generate", "merged.cairn", *terrain, program=str(program))
        wait_until((self.folder / "stalled/pids").exists)
        worker, shard = map(int, (self.folder / "stalled/pids").read_text().split())
        next(each for each in self.workers if each.pid == worker).send_signal(signal.SIGKILL)
        self.expect(driver, 0)

        self.assertFalse(is_running(shard))
        self.assertEqual((self.folder / "commands").read_text().count("--shard="), 7)
        self.assertFalse((self.folder / "merged.cairn.parts").exists())
        self.cairn("generate", "single.cairn", *terrain)
        self.expect_equal_worlds("single.cairn", "merged.cairn")


if __name__ == "__main__":
    unittest.main()
