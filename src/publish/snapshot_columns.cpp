#include "publish/snapshot_columns.hpp"

#include "world/biome_column.hpp"

namespace cairn::published {
namespace {

class IndexColumn final : public BlockColumn {
 public:
  IndexColumn(const Index& index, Vec3i place) : index_(index), place_(place) {}

  Result<Chunk> layer(int y) override { return index_.chunk({place_.x, y, place_.z}); }

  /// Finds each part's floor, from the lowest of the chunks at `places` up.
  Result<void> survey(const Box& places) {
    if (places.empty()) return {};
    highest_layer = places.max.y;
    CAIRN_ASSIGN(std::vector<Vec3i> chunks, index_.chunks_in({chunk_box(places.min).min, chunk_box(places.max).max}));
    std::ranges::sort(chunks, CellOrder{});
    for (const Vec3i at : chunks) {
      if (std::ranges::all_of(parts, &Part::exists)) break;
      CAIRN_ASSIGN(const Chunk chunk, layer(at.y));
      for (int number = 0; number < kChildren; ++number) {
        const Vec3i section = child_position(number) / 2;
        Part& part = parts[2 * section.z + section.x];
        if (!part.exists && !chunk.brick(number).is_air()) part = {true, at.y * kChunkSize + 16 * section.y};
      }
    }
    return {};
  }

 private:
  const Index& index_;
  Vec3i place_;
};

}  // namespace

Result<std::unique_ptr<SnapshotColumns>> SnapshotColumns::of(WorldState world, const Box& region) {
  auto columns = std::make_unique<SnapshotColumns>();
  const Material rock = filler_of(world.source.minecraft.dimension);
  if (!world.material_table->find(rock))
    world.material_table = std::make_shared<const MaterialList>(world.material_table->with(rock));
  columns->filler_ = Voxel::of_material(world.material_table->find(rock).value_or(0), rock);

  Box reach = region;
  reach.min.y = Box::everywhere().min.y;
  reach.max.y = Box::everywhere().max.y;
  CAIRN_TRY(world.tiers[0].for_each_chunk(reach, [&](Vec3i place, const Slot& /*slot*/) {
    Box& places = columns->layers_[{place.x, 0, place.z}];
    places = places.joined({place, place});
    return Result<void>();
  }));
  CAIRN_ASSIGN(const std::vector<Vec3i> with_biomes, world.tree(Metadata::biomes).chunks_in(reach));
  for (const Vec3i place : with_biomes) columns->layers_.try_emplace(place);
  columns->world_ = std::move(world);
  return columns;
}

std::vector<Vec3i> SnapshotColumns::places() const {
  std::vector<Vec3i> all;
  all.reserve(layers_.size());
  for (const auto& [place, layers] : layers_) all.push_back(place);
  return all;
}

Result<std::unique_ptr<BlockColumn>> SnapshotColumns::read(Vec3i place) {
  auto column = std::make_unique<IndexColumn>(world_.tiers[0], place);
  CAIRN_TRY(column->survey(layers_.at(place)));
  if (std::ranges::all_of(column->parts, &BlockColumn::Part::exists)) return column;
  // Only its biomes tell an empty chunk, as in the End, from one that was never generated.
  BiomeReader reader(world_.tree(Metadata::biomes));
  CAIRN_ASSIGN(const BiomeColumn* biomes, reader.column(place * kChunkSize));
  biomes->for_each_section(place, [&](Vec3i section, const BiomeSection& /*names*/) {
    column->parts[2 * (section.z & 1) + (section.x & 1)].exists = true;
  });
  return column;
}

}  // namespace cairn::published
