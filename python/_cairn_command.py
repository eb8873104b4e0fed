"""Starts the `cairn` program that the package holds. It is outside the package, so that it need not load NumPy."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Replaces this process with the program."""
    program = Path(__file__).parent / "cairn/bin/cairn"
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(program, ["cairn", *sys.argv[1:]])
