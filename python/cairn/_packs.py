"""Minecraft's models and textures."""

from collections.abc import Sequence
from typing import TypeAlias

from . import _checks, _core
from ._checks import PathLike
from ._errors import warn_all


class Packs:
    """A Minecraft client jar and resource packs, zipped or not, for the shapes and textures of blocks.

    Later ones lie on earlier ones, so give the jar first. The option `packs` also takes the paths themselves, but then
    opens them for each call.
    """

    def __init__(self, *paths: PathLike) -> None:
        self._paths = _checks.paths("packs", paths)
        self._native = _core.Packs(self._paths)

    def __reduce__(self) -> tuple[object, ...]:
        return Packs, tuple(self._paths)


PacksLike: TypeAlias = Packs | PathLike | Sequence[PathLike]


def packs(name: str, value: object) -> _core.Packs:
    return (value if isinstance(value, Packs) else Packs(*_checks.paths(name, value)))._native


def warn_of_missing(opened: _core.Packs | None, world: _core.Snapshot) -> None:
    if opened is not None and (missing := opened.missing_for(world)):
        more = f" and {len(missing) - 5} more blocks" if len(missing) > 5 else ""
        warn_all([f"the packs lack files for {', '.join(missing[:5])}{more}, which keep their built-in shapes"])
