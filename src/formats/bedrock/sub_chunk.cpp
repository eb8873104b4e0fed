#include "formats/bedrock/sub_chunk.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace cairn::bedrock {
namespace {

constexpr std::size_t kChunkColumns = 256;
constexpr std::size_t kHeightMapBytes = 2 * kChunkColumns;
constexpr std::size_t kMaxPaletteEntryTags = 256;

tl::unexpected<Error> cut_short(std::string_view what) { return fail(ErrorCode::damaged, "{} is cut short", what); }

/// Indices fill 32-bit words from the lowest bit, and never straddle two. `cells` stays empty if all are 0.
template <int Bits>
void unpack_words(Cursor& input, std::vector<std::uint16_t>& cells) {
  constexpr std::size_t kPerWord = 32 / Bits;
  const Bytes words = input.take((kSectionCells + kPerWord - 1) / kPerWord, 4);
  if (words.empty() || (words[0] == 0 && std::memcmp(words.data(), &words[1], words.size() - 1) == 0)) return;
  cells.resize(words.size() / 4 * kPerWord);
  std::uint16_t* __restrict out = cells.data();
  for (std::size_t number = 0; number < words.size() / 4; ++number) {
    std::uint32_t word = 0;
    std::memcpy(&word, &words[4 * number], 4);
    for (std::size_t i = 0; i < kPerWord; ++i) out[number * kPerWord + i] = word >> (i * Bits) & ((1u << Bits) - 1);
  }
  cells.resize(kSectionCells);
}

/// Reads a storage's indices, and returns the size of the palette that follows them.
Result<std::size_t> read_indices(Cursor& input, int bits, std::vector<std::uint16_t>& cells) {
  if (bits == 0) return 1;
  switch (bits) {
    case 1: unpack_words<1>(input, cells); break;
    case 2: unpack_words<2>(input, cells); break;
    case 3: unpack_words<3>(input, cells); break;
    case 4: unpack_words<4>(input, cells); break;
    case 5: unpack_words<5>(input, cells); break;
    case 6: unpack_words<6>(input, cells); break;
    case 8: unpack_words<8>(input, cells); break;
    case 16: unpack_words<16>(input, cells); break;
    default: return fail(ErrorCode::damaged, "a palette's indices have {} bits, which the game never writes", bits);
  }
  const std::size_t size = input.read<std::uint32_t>();
  if (input.overran()) return cut_short("a sub-chunk");
  std::uint16_t highest = 0;
  for (const std::uint16_t cell : cells) highest = std::max(highest, cell);
  if (highest >= size || size > kSectionCells)
    return fail(ErrorCode::damaged, "a sub-chunk uses entry {} of a palette of {}", highest, size);
  return size;
}

Result<BlockStorage> read_block_storage(Cursor& input, minecraft::NbtTree& tree, BlockCache& cache) {
  const auto header = input.read<std::uint8_t>();
  if ((header & 1) != 0) return fail(ErrorCode::damaged, "a sub-chunk has the network's ids in place of names");
  BlockStorage storage;
  CAIRN_ASSIGN(const std::size_t size, read_indices(input, header >> 1, storage.cells));
  while (storage.palette.size() < size) {
    CAIRN_ASSIGN(const Nbt* entry, tree.parse(Cursor(input).rest(), kMaxPaletteEntryTags));
    input.skip(bytes_with_header(*entry).size());
    CAIRN_ASSIGN(storage.palette.emplace_back(), cache.of_entry(*entry));
  }
  return storage;
}

/// Reads ids and data values whose columns are `height` cells tall, from `first_y` up.
BlockStorage numeric_storage(Bytes ids, Bytes data, std::size_t height, std::size_t first_y, BlockCache& cache) {
  BlockStorage storage{.cells = std::vector<std::uint16_t>(kSectionCells)};
  std::array<std::uint16_t, 4096> places{};  // For each id and data value, its place in the palette plus 1.
  for (std::size_t cell = 0; cell < kSectionCells; ++cell) {
    const std::size_t from = cell / 16 * height + first_y + cell % 16;
    const int nibble = data[from / 2] >> (from % 2 * 4) & 15;
    std::uint16_t& place = places[16 * ids[from] + nibble];
    if (place == 0) {
      storage.palette.push_back(&cache.of_id(ids[from], nibble));
      place = static_cast<std::uint16_t>(storage.palette.size());
    }
    storage.cells[cell] = static_cast<std::uint16_t>(place - 1);
  }
  if (storage.palette.size() == 1) storage.cells = {};
  return storage;
}

/// Gives all of the chunk above its highest biomes these.
void extend_biomes(const std::shared_ptr<const BiomeStorage>& biomes, ChunkData& chunk) {
  const int first = chunk.biomes.empty() ? chunk.extent.min.y >> 4 : chunk.biomes.rbegin()->first + 1;
  for (int y = first; y <= chunk.extent.max.y >> 4; ++y) chunk.biomes[y] = biomes;
}

/// `ids` has an entry for each column, with X fastest. An entry is a byte, or before 1.0 also a colour.
void read_column_biomes(Bytes ids, BlockCache& cache, ChunkData& chunk) {
  BiomeStorage storage{.cells = std::vector<std::uint16_t>(kSectionCells)};
  for (int column = 0; column < int{kChunkColumns}; ++column) {
    const JavaBiome* biome = &cache.biome(ids[ids.size() / kChunkColumns * column]);
    const auto place = std::ranges::find(storage.palette, biome) - storage.palette.begin();
    if (place == std::ssize(storage.palette)) storage.palette.push_back(biome);
    std::fill_n(&storage.cells[storage_index({column, 0, column >> 4})], 16, static_cast<std::uint16_t>(place));
  }
  if (storage.palette.size() == 1) storage.cells = {};
  extend_biomes(std::make_shared<BiomeStorage>(std::move(storage)), chunk);
}

/// The top layer of `below`, at every height.
std::shared_ptr<const BiomeStorage> continued_upward(const std::shared_ptr<const BiomeStorage>& below) {
  if (below->cells.empty()) return below;
  auto above = std::make_shared<BiomeStorage>(*below);
  for (std::size_t cell = 0; cell < kSectionCells; cell += 16)
    std::fill_n(&above->cells[cell], 16, below->cells[cell + 15]);
  return above->cells == below->cells ? below : above;
}

}  // namespace

Result<void> read_sub_chunk(Bytes record, int y, minecraft::NbtTree& tree, BlockCache& cache, ChunkData& chunk) {
  constexpr int kMaxLayers = 4;
  Cursor input(record);
  const int version = input.read<std::uint8_t>();
  if (version > 9) return fail(ErrorCode::damaged, "a sub-chunk has version {}, which is newer than Cairn", version);
  if (version != 1 && version < 8) {
    const Bytes ids = input.take(kSectionCells);
    const Bytes data = input.take(kSectionCells / 2);
    if (input.overran()) return cut_short("a sub-chunk");
    chunk.sub_chunks[y] = {numeric_storage(ids, data, 16, 0, cache)};
    return {};
  }
  const int layers = version == 1 ? 1 : input.read<std::uint8_t>();
  // The keys of the experimental worlds of 1.17 count from the bottom, but the record has the true height.
  if (version == 9) y = signed_height(input.read<std::uint8_t>());
  if (input.overran()) return cut_short("a sub-chunk");
  if (layers > kMaxLayers) return fail(ErrorCode::damaged, "a sub-chunk has {} layers", layers);
  SubChunk read(layers);
  for (BlockStorage& layer : read) {
    CAIRN_ASSIGN(layer, read_block_storage(input, tree, cache));
  }
  if (!read.empty()) chunk.sub_chunks[y] = std::move(read);
  return {};
}

Result<void> read_legacy_terrain(Bytes record, BlockCache& cache, ChunkData& chunk) {
  constexpr std::size_t kHeight = 128;
  constexpr std::size_t kCells = kHeight * kChunkColumns;
  Cursor input(record);
  const Bytes ids = input.take(kCells);
  const Bytes data = input.take(kCells / 2);
  input.skip(kCells + kChunkColumns);  // The light and the height map.
  const Bytes biomes = input.take(kChunkColumns, 4);
  if (input.overran()) return cut_short("its terrain");
  for (std::size_t y = 0; y < kHeight; y += 16)
    chunk.sub_chunks[static_cast<int>(y / 16)] = {numeric_storage(ids, data, kHeight, y, cache)};
  read_column_biomes(biomes, cache, chunk);
  return {};
}

Result<void> read_data_3d(Bytes record, int lowest_y, BlockCache& cache, ChunkData& chunk) {
  constexpr int kSameAsBelow = 127;
  Cursor input(record);
  input.skip(kHeightMapBytes);
  std::shared_ptr<const BiomeStorage> last;
  for (int y = lowest_y; input.remaining() > 0 && y <= chunk.extent.max.y >> 4; ++y) {
    if (const int bits = input.read<std::uint8_t>() >> 1; bits != kSameAsBelow) {
      BiomeStorage storage;
      CAIRN_ASSIGN(const std::size_t size, read_indices(input, bits, storage.cells));
      while (storage.palette.size() < size) storage.palette.push_back(&cache.biome(input.read<std::int32_t>()));
      last = std::make_shared<BiomeStorage>(std::move(storage));
    } else if (last != nullptr) {
      last = continued_upward(last);
    }
    if (last != nullptr) chunk.biomes[y] = last;
  }
  if (input.overran()) return cut_short("its record of biomes");
  if (last != nullptr) extend_biomes(continued_upward(last), chunk);
  return {};
}

Result<void> read_data_2d(Bytes record, BlockCache& cache, ChunkData& chunk) {
  Cursor input(record);
  input.skip(kHeightMapBytes);
  const Bytes ids = input.take(kChunkColumns, input.remaining() == 4 * kChunkColumns ? 4 : 1);
  if (input.overran()) return cut_short("its record of biomes");
  read_column_biomes(ids, cache, chunk);
  return {};
}

}  // namespace cairn::bedrock
