#include "world/column_draft.hpp"

#include "base/error.hpp"
#include "base/isolation.hpp"

namespace cairn {

std::vector<Voxel> voxels_of(std::span<const Material> materials) {
  std::vector<Voxel> voxels;
  for (std::uint32_t id = 0; const Material& material : materials) voxels.push_back(Voxel::of_material(id++, material));
  return voxels;
}

ColumnDraft::ColumnDraft(const Box& cells, int tier, std::span<const Voxel> materials)
    : bounds_(cells),
      tier_(tier),
      materials_(materials),
      parts_((cells.max.y >> kChunkShift) - (cells.min.y >> kChunkShift) + 1) {}

Result<std::vector<Chunk>> ColumnDraft::generate(const Generator& generator, std::span<const Voxel> materials,
                                                 const Box& cells, int tier) {
  ColumnDraft column(cells, tier, materials);
  ColumnWriter writer(column);
  Result<void> outcome;
  run_isolated([&] { outcome = generator.generate(writer); });
  CAIRN_TRY(outcome);
  if (column.unknown_material_) {
    return fail(ErrorCode::invalid_argument, "the generator used material {}, and lists only {}",
                *column.unknown_material_, materials.size());
  }
  std::vector<Chunk> chunks;
  chunks.reserve(column.parts_.size());
  for (Part& part : column.parts_) chunks.push_back(part.finish());
  return chunks;
}

void ColumnDraft::Part::put(int x, int z, std::uint32_t ys, Voxel voxel, bool as_fill) {
  constexpr std::size_t kMostFills = 12;
  const int column = column_number(x, z);
  PendingFill* own = nullptr;
  for (PendingFill& pending : fills) {
    pending.cells.words[column] &= ~ys;
    if (pending.voxel == voxel) own = &pending;
  }
  if (own == nullptr && as_fill && fills.size() < kMostFills) own = &fills.emplace_back(PendingFill{voxel});
  if (own != nullptr) {
    own->cells.words[column] |= ys;
  } else {
    for_each_bit(ys, [&](int y) { draft.set({x, y, z}, voxel); });
  }
}

Chunk ColumnDraft::Part::finish() {
  // The first value written to a brick becomes its fill, which costs no indices. So write the largest first.
  std::vector<std::pair<int, const PendingFill*>> by_size;
  by_size.reserve(fills.size());
  for (const PendingFill& pending : fills) by_size.emplace_back(-pending.cells.count(), &pending);
  std::ranges::sort(by_size);
  for (const auto& [size, pending] : by_size) draft.fill(pending->cells, pending->voxel);
  return draft.finish();
}

const Box& ColumnWriter::bounds() const { return draft_->bounds_; }

int ColumnWriter::tier() const { return draft_->tier_; }

Voxel ColumnDraft::voxel_of(Substance substance) {
  if (!substance.is_material()) return Voxel::from_bits(substance.bits());
  if (substance.material_number() < materials_.size()) return materials_[substance.material_number()];
  unknown_material_ = substance.material_number();
  return {};
}

void ColumnWriter::set(Vec3i cell, Substance substance) { fill_run(cell.x, cell.z, cell.y, cell.y, substance); }

void ColumnWriter::fill_run(int x, int z, int bottom, int top, Substance substance) {
  const Box& all = bounds();
  bottom = std::max(bottom, all.min.y);
  top = std::min(top, all.max.y);
  if (bottom > top || x < all.min.x || x > all.max.x || z < all.min.z || z > all.max.z) return;
  const Voxel voxel = draft_->voxel_of(substance);
  const int first = bottom >> kChunkShift;
  const int last = top >> kChunkShift;
  for (int y = first; y <= last; ++y) {
    const std::uint32_t ys = bit_range(y == first ? bottom & 31 : 0, y == last ? top & 31 : 31);
    draft_->part(y).put(x, z, ys, voxel, !voxel.is_colored());
  }
}

void ColumnWriter::fill(const Box& box, Substance substance) {
  const Box cells = box.clipped(bounds());
  if (cells.empty()) return;
  const Voxel voxel = draft_->voxel_of(substance);
  for_each_cell(cells.at_tier(kChunkShift), [&](Vec3i place) {
    ColumnDraft::Part& part = draft_->part(place.y);
    const Box whole = chunk_box(place);
    if (cells.contains(whole)) {
      part = {ChunkDraft(Chunk(voxel))};
      return;
    }
    const Box own = cells.clipped(whole);
    const std::uint32_t ys = bit_range(own.min.y & 31, own.max.y & 31);
    for (int z = own.min.z & 31; z <= (own.max.z & 31); ++z) {
      for (int x = own.min.x & 31; x <= (own.max.x & 31); ++x) part.put(x, z, ys, voxel, true);
    }
  });
}

}  // namespace cairn
