#!/usr/bin/env python3
"""Writes when each block, item, entity and biome came into the game, from the npm package minecraft-data (MIT):

scripts/minecraft_history.py node_modules/minecraft-data
"""

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Json = Any

OLDEST = 1519
FOLDER = Path(__file__).resolve().parent.parent / "src/formats/minecraft"

# The package first shows the additions of 1.13.1, 1.21.2 and 1.21.7 one release late.
ADDED_EARLIER = {1631: 1628, 4082: 4080, 4440: 4438}

# The table uses today's names. The library has the rules for renaming.
RENAMED = {
    "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
    "grass": "short_grass",
    "grass_path": "dirt_path",
    "chain": "iron_chain",
    "rose_red": "red_dye",
    "dandelion_yellow": "yellow_dye",
    "cactus_green": "green_dye",
    "scute": "turtle_scute",
    "zombie_pigman": "zombified_piglin",
    "zombie_pigman_spawn_egg": "zombified_piglin_spawn_egg",
}


class Package:
    def __init__(self, root: Path) -> None:
        self.version: str = json.loads((root / "package.json").read_text())["version"]
        self.data = root / "minecraft-data/data"
        self.paths: dict[str, dict[str, str]] = self.read("dataPaths.json")["pc"]

    def read(self, path: str) -> Json:
        return json.loads((self.data / path).read_text())

    def table(self, release: str, kind: str) -> Json:
        return self.read(f"{self.paths[release][kind]}/{kind}.json")

    def releases(self) -> list[tuple[int, str]]:
        return sorted(
            (each["dataVersion"], each["minecraftVersion"])
            for each in self.read("pc/common/protocolVersions.json")
            if re.fullmatch(r"[\d.]+", each["minecraftVersion"]) and each.get("dataVersion", 0) >= OLDEST
        )


def current_name(name: str, version: int) -> str:
    return "smooth_stone_slab" if name == "stone_slab" and version < 1802 else RENAMED.get(name, name)


def is_word(value: object) -> bool:
    return isinstance(value, str) and not value.isdigit() and value not in ("true", "false")


def facts(package: Package, version: int, release: str) -> Iterator[tuple[str, str]]:
    """Yields all that a release has, each with its kind."""
    for block in package.table(release, "blocks"):
        name = current_name(block["name"], version)
        yield "block", name
        for state in block.get("states", []):
            yield "property", f"{name}.{state['name']}"
            # The library has a rule for walls, and the package lists numbers only for some releases.
            values = [] if name.endswith("_wall") else state.get("values", [])
            yield from (("value", f"{name}.{state['name']}={each}") for each in values if is_word(each))
    for kind, table in (("item", "items"), ("entity", "entities"), ("biome", "biomes")):
        yield from ((kind, current_name(each["name"], version)) for each in package.table(release, table))


def first_versions(package: Package) -> dict[tuple[str, str], int]:
    first: dict[tuple[str, str], int] = {}
    for version, release in package.releases():
        if release in package.paths:
            for fact in facts(package, version, release):
                first.setdefault(fact, ADDED_EARLIER.get(version, version))
    # The package's list for 1.13 misspells these two, and its list for 1.19.4 lacks an experimental biome.
    first["entity", "iron_golem"] = first["entity", "command_block_minecart"] = OLDEST
    first["biome", "cherry_grove"] = 3337
    return first


def is_implied(kind: str, name: str, first: dict[tuple[str, str], int]) -> bool:
    """Whether the library can infer this fact: most things are as old as what they belong to."""
    owner = {
        "property": ("block", name.split(".")[0]),
        "value": ("property", name.split("=")[0]),
        "item": ("block", name),
    }.get(kind)
    return first[kind, name] == (first.get(owner) if owner else OLDEST)


def history_rows(package: Package) -> Iterator[str]:
    first = first_versions(package)
    groups: dict[tuple[str, int], list[str]] = {}
    for (kind, name), version in first.items():
        if not is_implied(kind, name, first):
            groups.setdefault((kind, version), []).append(name)
    for (kind, version), names in sorted(groups.items()):
        for line in textwrap.wrap(" ".join(sorted(names)), 92, break_long_words=False):
            yield f'{{Registry::{kind}, {version}, "{line}"}},'


def numeric_item_rows(package: Package) -> Iterator[str]:
    """A row for each id: its name in 1.12, and its names in 1.13, each after its damage value."""
    old_names = {item["id"]: item["name"] for item in package.table("1.12.2", "items")}
    variants: dict[int, list[tuple[int, str]]] = {}
    for key, name in package.read("pc/common/legacy.json")["items"].items():
        number, damage = map(int, key.split(":"))
        variants.setdefault(number, []).append((damage, name.removeprefix("minecraft:")))
    for number, names in sorted(variants.items()):
        listed = " ".join(f"{damage}:{name}" for damage, name in sorted(names))
        yield f'{{{number}, "{old_names.get(number, "")}", "{listed}"}},'


def write(package: Package, name: str, rows: Iterable[str]) -> None:
    source = f"minecraft-data {package.version} (MIT, (c) PrismarineJS)"
    credit = f"// Written by scripts/minecraft_history.py from {source}."
    (FOLDER / name).write_text("\n".join([credit, *rows, ""]))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    package = Package(Path(sys.argv[1]))
    write(package, "releases.inc", (f'{{{version}, "{name}"}},' for version, name in package.releases()))
    write(package, "game_history.inc", history_rows(package))
    write(package, "numeric_items.inc", numeric_item_rows(package))


if __name__ == "__main__":
    main()
