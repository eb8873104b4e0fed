#include "bedrock_copy.hpp"

#include <algorithm>

#include "../tests/bedrock/made_bedrock.hpp"
#include "blocks/biome_names.hpp"
#include "world/biome_column.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

/// Encodes the values of the 16 x 16 x 16 cells from `corner` on. `encode` makes the palette's entry for a value.
template <typename ValueAt, typename Encode>
std::string bedrock_storage(Vec3i corner, const ValueAt& value_at, const Encode& encode) {
  std::vector<decltype(value_at(corner))> values;
  std::vector<std::string> palette;
  std::vector<int> cells(4096);
  for (int i = 0; i < 4096; ++i) {
    const auto value = value_at(corner + Vec3i(i >> 8, i & 15, i >> 4 & 15));
    cells[i] = static_cast<int>(std::ranges::find(values, value) - values.begin());
    if (cells[i] < std::ssize(values)) continue;
    values.push_back(value);
    palette.push_back(encode(value));
  }
  return made_bedrock::storage(cells, palette);
}

void add_bedrock_chunk(const WorldState& world, int x, int z, made_bedrock::Records& records) {
  using namespace made_bedrock;
  BiomeReader reader(world.tree(Metadata::biomes));
  const BiomeColumn& column = *must(reader.column({16 * x, 0, 16 * z}));
  const auto block_entry = [&](Voxel voxel) {
    const std::string state = voxel.is_air() ? "air" : world.materials()[voxel.material_id()].block;
    return std::string("\n\0\0", 3) + block(state).payload;
  };
  const auto biome_entry = [](std::string_view name) { return little_endian(number_of_biome(name).value_or(1)); };
  std::string biomes(512, '\0');
  for (int y = -4; y < 20; ++y) {
    const Vec3i corner = 16 * Vec3i(x, y, z);
    biomes += bedrock_storage(corner, [&](Vec3i cell) { return std::string_view(column.at(cell)); }, biome_entry);
    const Chunk chunk = must(world.tiers[0].chunk(chunk_of(corner)));
    if (chunk.is_air()) continue;
    records[chunk_key(x, z, kSubChunk, y)] =
        std::string{9, 1, static_cast<char>(y)} +
        bedrock_storage(corner, [&](Vec3i cell) { return chunk.at(cell); }, block_entry);
  }
  records[chunk_key(x, z, kData3d)] = biomes;
}

}  // namespace

void write_bedrock_copy(const Snapshot& world, int side, const std::filesystem::path& folder) {
  constexpr std::size_t kTableBlockBytes = 160 << 10;
  made_bedrock::Database database;
  for (int first_x = 0; first_x < side; first_x += 4) {
    made_bedrock::Records records;
    for_each_cell({{first_x, 0, 0}, {first_x + 3, 0, side - 1}},
                  [&](Vec3i place) { add_bedrock_chunk(Internals::state(world), place.x, place.z, records); });
    database.add_table(records, 2, made_bedrock::Compression::raw_deflate, kTableBlockBytes);
  }
  made_bedrock::write_files(folder, database.files());
}

}  // namespace cairn::bench
