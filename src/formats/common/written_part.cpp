#include "formats/common/written_part.hpp"

#include <atomic>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "formats/common/dense.hpp"
#include "formats/vox/vox_settings.hpp"
#include "store/new_world.hpp"
#include "world/tier_counts.hpp"

namespace cairn {
namespace {

Result<std::uint64_t> translucent_colors(const Index& index) {
  CAIRN_ASSIGN(const std::vector<Vec3i> places, index.chunks_in());
  std::atomic<std::uint64_t> total = 0;
  CAIRN_TRY(parallel_for(places.size(), [&](std::size_t i) -> Result<void> {
    CAIRN_ASSIGN(const Chunk chunk, index.chunk(places[i]));
    total += chunk.cells_where([](Voxel voxel) { return voxel.is_colored() && !voxel.in(Layer::opaque); }).count();
    return {};
  }));
  return total.load();
}

void count_material(const Material& material, std::uint64_t cells, Holds holds, Losses& losses) {
  const auto add_if = [&](bool lost, const char* kind) { add_loss(losses, kind, lost ? cells : 0); };
  add_if(!(material.opacity > 0), "invisible_voxels");
  add_if(!holds.opacity && material.opacity > 0 && material.opacity < 1, "opacity");
  add_if(!material.block.empty(), "block_states");
  add_if(material.user_data != 0, "user_data");
  add_if(!holds.palette && material.palette_index, "palette_indices");
  add_if(!holds.palette && material.emission > 0, "emission");
  add_if(!holds.palette && (material.metalness > 0 || material.roughness < 1), "surface_finish");
  add_if(!holds.palette && material.ior != Material{}.ior, "refraction");
  add_if(!holds.palette && (material.absorption > 0 || material.scattering > 0), "media");
}

}  // namespace

Result<WrittenPart> WrittenPart::of(const WorldState& state, const SaveOptions& options, Holds holds) {
  CAIRN_TRY(state.tier(options.tier));
  WrittenPart part{.index = state.tiers[options.tier],
                   .materials = state.materials(),
                   .holds = holds,
                   .progress = options.progress,
                   .memory_cap = state.memory_cap};
  if (options.region) {
    CAIRN_ASSIGN(const Snapshot cropped, Internals::snapshot(state).cropped(*options.region));
    part.index = Internals::state(cropped).tiers[options.tier];
    part.region = options.region->at_tier(options.tier);
  }
  add_loss(part.losses, "camera", state.source.camera && !holds.camera ? 1 : 0);
  add_loss(part.losses, "render_settings", has_own_lighting(state.source) && !holds.lighting ? 1 : 0);
  add_loss(part.losses, "metres_per_voxel", options.metres_per_voxel.value_or(state.metres_per_voxel) != 1 ? 1 : 0);
  return part;
}

Result<void> WrittenPart::count_losses() {
  if (!materials.empty()) {
    CAIRN_ASSIGN(const TierCounts counts, counts_of(index));
    for (const auto& [id, cells] : counts.materials) count_material(materials[id], cells, holds, losses);
  }
  if (holds.opacity) return {};
  CAIRN_ASSIGN(const std::uint64_t translucent, translucent_colors(index));
  add_loss(losses, "opacity", translucent);
  return {};
}

Result<Vec3i> WrittenPart::place(Vec3i size, Vec3i in_place, std::string_view what, const std::filesystem::path& path) {
  const Box& bounds = index.bounds();
  const Vec3l own = size_of(bounds);
  if (own.x > size.x || own.y > size.y || own.z > size.z) {
    return fail(
        ErrorCode::too_large,
        "{}: {} x {} x {} voxels do not fit {}, which holds {} x {} x {}; choose a part with SaveOptions::region, or a "
        "coarser SaveOptions::tier",
        path.string(), own.x, own.y, own.z, what, size.x, size.y, size.z);
  }
  Vec3i origin(0);
  for (int axis = 0; axis < 3 && !bounds.empty(); ++axis) {
    if (bounds.min[axis] >= 0 && bounds.max[axis] < in_place[axis]) continue;
    const bool by_region = region && std::int64_t{bounds.max[axis]} - region->min[axis] < in_place[axis];
    origin[axis] =
        std::min(by_region ? region->min[axis] : bounds.min[axis], Box::everywhere().max[axis] - size[axis] + 1);
  }
  // A user who asks for a region expects it to move, so that is not a loss.
  add_loss(losses, "position", origin != Vec3i(0) && !region ? 1 : 0);
  return origin;
}

Result<void> WrittenPart::report(double done, double total) const {
  return ProgressRange{progress, "writing"}.report(done, total);
}

Result<Losses> WrittenPart::commit(OutputFile& file, const std::filesystem::path& path,
                                   const SaveOptions& options) const {
  CAIRN_TRY(check_losses(losses, path, options));
  CAIRN_TRY(report(1, 1));
  CAIRN_TRY(file.commit());
  return losses;
}

}  // namespace cairn
