"""What long calls share: progress, the number of threads, and locks."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TypeAlias

from . import _checks, _core
from ._errors import BusyError

Callback: TypeAlias = Callable[[float, str], object]

Progress: TypeAlias = Callback | bool | None
"""True shows a percentage on standard error. A function gets the fraction done and the name of the stage, up to 20
times a second and at the end, on the calling thread. If it raises, the call stops with that exception."""


@contextlib.contextmanager
def threads(count: int) -> Iterator[None]:
    """Has Cairn use `count` threads for the calls that this thread makes in a `with` block. 0 means every core.

    No result depends on the count.
    """
    before = _core.limit_threads(_checks.integer("the number of threads", count, 0, 1024))
    try:
        yield
    finally:
        _core.limit_threads(before)


class _Percentage:
    """A line on standard error. It appears only once a job has taken a noticeable time."""

    def __init__(self) -> None:
        self._quiet_until = time.monotonic() + 0.25
        self._line = ""

    def __call__(self, fraction: float, stage: str) -> None:
        if time.monotonic() >= self._quiet_until:
            self._show(f"{fraction:4.0%} {stage}")

    def wipe(self) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:{len(self._line)}}\r", end="", file=sys.stderr, flush=True)
            self._line = line


@contextlib.contextmanager
def reporting(progress: Progress) -> Iterator[Callback | None]:
    """Gives the callback for a job, and reports its end if it succeeds."""
    if progress is None or progress is False:
        yield None
    elif progress is True:
        line = _Percentage()
        try:
            yield line
        finally:
            line.wipe()
    elif callable(progress):
        yield progress
        progress(1.0, "done")
    else:
        _checks.wrong_type("progress", "True or a function of the fraction done and the stage", progress)


def part_of(report: Callback | None, number: int, count: int) -> Callback | None:
    """Returns the callback for one of `count` equal parts of a job."""
    if report is None:
        return None
    return lambda fraction, stage: report((number + fraction) / count, stage)


class Exclusive:
    """A lock for which other threads wait. Its own thread is refused, as when a progress callback calls back in."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._lock = threading.RLock()
        self._is_held = False

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if self._is_held:
                raise BusyError(f"the {self._what} is in use by a call that has not returned")
            try:
                self._is_held = True
                yield
            finally:
                self._is_held = False
