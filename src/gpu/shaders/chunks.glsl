// Reads the trees of ray_tree.hpp and the chunks of ray_chunk.hpp. Positions are full-detail voxels from a tree's corner.

// The top two bits of a node's entry give its kind.
const uint kEmpty = 0;
const uint kNode = 1;
const uint kChunk = 2;
const uint kRock = 3;

// The top two bits of an entry in a chunk's table are `kEmpty`, one of these, or 2 for a record with only solid cells.
const uint kFull = 1;
const uint kMixed = 3;

uint address_of(uint entry) { return (entry & 0x0FFFFFFF) << 2; }

// Descends from `node` to the entry that contains `p`, and leaves `node` at the node that has it. `shift` is the number
// of bits of a position that lie within one child of `node`.
uint descend(inout uint node, inout int shift, ivec3 p) {
  for (;; shift -= 2) {
    const ivec3 child = p >> shift & 3;
    const uint entry = word(node + (child.y << 4 | child.z << 2 | child.x));
    if (entry >> 30 != kNode) return entry;
    node = address_of(entry);
  }
}

// Returns the tier of a leaf, from its entry and its node's shift.
int tier_of(uint entry, int shift) { return shift + int(entry >> 29 & 1) - 5; }

uint table_entry(uint chunk, ivec3 cell) { return word(chunk + ((cell.y >> 2) << 6 | (cell.z >> 2) << 3 | cell.x >> 2)); }
uint record_of(uint chunk, uint entry) { return chunk + (entry & 0x7FFF); }
uint bit_of(ivec3 cell) { return (cell.y & 3) << 4 | (cell.z & 3) << 2 | (cell.x & 3); }
bool has_bit(uint mask, uint bit) { return (word(mask + (bit >> 5)) >> (bit & 31) & 1) != 0; }

bool is_solid(uint chunk, ivec3 cell) {
  const uint entry = table_entry(chunk, cell);
  if (entry >> 30 <= kFull) return entry >> 30 == kFull;
  return has_bit(record_of(chunk, entry) + (entry >> 30 == kMixed ? 4 : 0), bit_of(cell));
}

// Returns how many bits of a 64-bit mask come before `bit`.
uint rank_in(uint mask, uint bit) {
  const uint below = (1u << (bit & 31)) - 1;
  return bit < 32 ? bitCount(word(mask) & below) : bitCount(word(mask)) + bitCount(word(mask + 1) & below);
}

// Returns a cell's place among the chunk's listed cells, or -1.
int listed_number(uint chunk, ivec3 cell) {
  const uint entry = table_entry(chunk, cell);
  const uint listed = record_of(chunk, entry) + 2;
  if (entry >> 30 <= kFull || !has_bit(listed, bit_of(cell))) return -1;
  return int((entry >> 15 & 0x7FFF) + rank_in(listed, bit_of(cell)));
}

// Returns a cell's look word, or 0 if it has none.
uint look_at(uint chunk, ivec3 cell) {
  const uint looks = word(chunk + kHeaderLooks);
  const uint entry = table_entry(chunk, cell);
  const uint mask = record_of(chunk, entry) - kPartLookWords;
  if (looks == 0 || entry >> 30 <= kFull || !has_bit(mask, bit_of(cell))) return 0;
  return word(chunk + looks + word(mask + 2) + rank_in(mask, bit_of(cell)));
}

// Returns a cell's voxel and, at full detail, its flags. It is 0 if the cell is not listed.
uvec2 value_at(uint chunk, ivec3 cell) {
  const int listed = listed_number(chunk, cell);
  if (listed < 0) return uvec2(0);
  uint number = listed;

  const uint form = word(chunk + kHeaderFormat);
  const uint places = word(chunk + kHeaderOffsets);
  const uint bits = form & 31;
  if (bits != kNoPalette) {
    const uint first = number * bits;
    const uint at = chunk + (places & 0xFFFF) + (first >> 5);
    number = (word(at) >> (first & 31) | word(at + 1) << 1 << (31 - (first & 31))) & ((1u << bits) - 1);
  }
  const uint width = (form & kHasWideValues) != 0 ? 1 : 0;
  const uint at = chunk + (places >> 16) + (number << width);
  return uvec2(word(at), width != 0 ? word(at + 1) : 0);
}

// Returns the voxel of a solid cell. Only a seam between tiers shows an unlisted one, which copies the next listed cell
// above it.
uint solid_voxel(uint chunk, ivec3 cell) {
  for (; cell.y < 32; ++cell.y) {
    const uvec2 value = value_at(chunk, cell);
    if (value.x == 0) continue;
    if (is_solid(chunk, cell)) return value.x;
    break;
  }
  return word(chunk + kHeaderBuried);
}

// Returns the voxel that one face of a solid cell shows.
uint face_voxel(uint chunk, ivec3 cell, uint face, uint tier) {
  const uint look = kCoarse && tier > 0 ? look_at(chunk, cell) : 0;
  const uint faces = look >> kLookFacesShift & 63;
  if ((faces >> face & 1) == 0) return solid_voxel(chunk, cell);
  return word(chunk + (look >> kLookVoxelsShift) + bitCount(faces & ((1u << face) - 1)));
}

// Returns whether a face of a solid cell lies on a side of its chunk, against a solid cell of its own tier.
bool is_covered(uint chunk, ivec3 cell, uint face) {
  const ivec3 turned = face < 2 ? cell.xzy : (face < 4 ? cell.yzx : cell.zxy);
  if (turned.x != int(face & 1) * 31) return false;
  const uint side = chunk + kHeaderSides + 2 * face;
  const uint rows = word(side);
  if ((rows >> turned.y & 1) == 0) return true;
  return (word(chunk + word(side + 1) + bitCount(rows & ((1u << turned.y) - 1))) >> turned.z & 1) == 0;
}
