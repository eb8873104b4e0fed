// Prints what a schematic holds, as JSON. EngineHub's libraries parse the NBT, and also the blocks of a .schem. None of
// this shares code with Cairn.
//   node read_schematic.js FILE

const fs = require("fs");
const zlib = require("zlib");
const { decode } = require("@enginehub/nbt-ts");
const { loadSchematic } = require("@enginehub/schematicjs");

// Each number keeps the name of its type, so that a byte differs from an int.
function plain(tag) {
  if (tag instanceof Map) return Object.fromEntries([...tag].map(([key, value]) => [key, plain(value)]));
  if (Array.isArray(tag)) return tag.map(plain);
  if (ArrayBuffer.isView(tag)) return `${tag.constructor.name} ${[...tag]}`;
  return typeof tag === "string" ? tag : `${tag.constructor.name} ${tag.valueOf()}`;
}

const numbers = (tag) => (tag instanceof Map ? ["x", "y", "z"].map((key) => tag.get(key)) : [...tag]).map(Number);
const sum = (a, b) => a.map((part, axis) => part + b[axis]);
const found = { blocks: {}, block_entities: {}, entities: [] };

function addBlock(cell, name, properties) {
  const bare = name.replace("minecraft:", "");
  if (!/^(cave_|void_)?air$/.test(bare)) found.blocks[cell] = `${bare}[${properties.map((p) => p.join("=")).sort()}]`;
}

function ownTags(tag, id) {
  const tags = plain(tag);
  for (const key of ["x", "y", "z", "Pos", "Id", "TileX", "TileY", "TileZ", "block_pos"]) delete tags[key];
  return id ? { ...tags, id } : tags;
}

function addEntry(cell, entry) {
  addBlock(cell, entry.get("Name"), [...(entry.get("Properties") ?? [])]);
}

function readSponge(top) {
  const root = top.get("Schematic") ?? top;
  const schematic = loadSchematic(top);
  for (const at of schematic) {
    const block = schematic.getBlock(at);
    if (block) addBlock([at.x, at.y, at.z], block.type, Object.entries(block.properties));
  }
  const tagsOf = (each) => ownTags(each.get("Data") ?? each, each.get("Id"));
  for (const each of (root.get("Blocks") ?? root).get("BlockEntities") ?? [])
    found.block_entities[numbers(each.get("Pos"))] = tagsOf(each);
  for (const each of root.get("Entities") ?? []) found.entities.push([numbers(each.get("Pos")), tagsOf(each)]);
  const metadata = root.get("Metadata");
  found.header = [root.get("Version"), root.get("DataVersion"), schematic.width, schematic.height, schematic.length]
    .concat(numbers(root.get("Offset")), ["X", "Y", "Z"].map((axis) => metadata?.get(`WEOffset${axis}`) ?? 0))
    .concat([...(metadata?.get("WorldEdit")?.get("Origin") ?? [])])
    .map(Number);
}

function readRegion(region) {
  const [position, signed] = [numbers(region.get("Position")), numbers(region.get("Size"))];
  const corner = sum(position, signed.map((length) => Math.min(length + 1, 0)));
  const [width, height, length] = signed.map(Math.abs);
  const palette = region.get("BlockStatePalette");
  const bits = Math.max(2, Math.ceil(Math.log2(palette.length)));
  const longs = region.get("BlockStates");
  const word = (index) => BigInt.asUintN(64, longs[index] ?? 0n);
  for (let i = 0; i < width * height * length; ++i) {
    const first = Math.floor((i * bits) / 64);
    const index = BigInt.asUintN(bits, (word(first) | (word(first + 1) << 64n)) >> BigInt((i * bits) % 64));
    addEntry(sum(corner, [i % width, Math.floor(i / width / length), Math.floor(i / width) % length]), palette[index]);
  }
  for (const each of region.get("TileEntities")) found.block_entities[sum(corner, numbers(each))] = ownTags(each);
  for (const each of region.get("Entities")) found.entities.push([sum(position, numbers(each.get("Pos"))), ownTags(each)]);
}

function readStructure(root) {
  for (const block of root.get("blocks")) {
    addEntry(numbers(block.get("pos")), root.get("palette")[Number(block.get("state"))]);
    if (block.has("nbt")) found.block_entities[numbers(block.get("pos"))] = ownTags(block.get("nbt"));
  }
  for (const each of root.get("entities")) found.entities.push([numbers(each.get("pos")), ownTags(each.get("nbt"))]);
  found.header = [Number(root.get("DataVersion")), ...numbers(root.get("size"))];
}

const root = decode(zlib.gunzipSync(fs.readFileSync(process.argv[2])), { useMaps: true }).value;
if (root.has("Regions")) {
  root.get("Regions").forEach(readRegion);
  found.header = [Number(root.get("MinecraftDataVersion")), Number(root.get("Metadata").get("TotalBlocks"))];
} else {
  root.has("blocks") ? readStructure(root) : readSponge(root);
}
found.entities.sort((a, b) => String(a[0]).localeCompare(String(b[0])));
console.log(JSON.stringify(found));
