#include "base/error.hpp"
#include "cairn/endless.hpp"
#include "edit/ink.hpp"
#include "store/state_codec.hpp"
#include "store/world_file.hpp"

namespace cairn {

Result<Snapshot> endless_world(std::shared_ptr<const TieredGenerator> generator, const EndlessOptions& options) {
  if (generator == nullptr) return fail(ErrorCode::invalid_argument, "an endless world needs a generator");
  const Endless endless{generator->name(), generator->bounds()};
  CAIRN_TRY(check_endless(endless));
  CAIRN_TRY(Store::check_cap(options.max_memory));
  CAIRN_TRY(check_metres_per_voxel(options.metres_per_voxel));
  WorldState state{.tiers = {},
                   .material_table = std::make_shared<const MaterialList>(generator->materials()),
                   .source = {.camera = options.camera},
                   .lod_rule = options.lod_rule,
                   .metres_per_voxel = options.metres_per_voxel,
                   .memory_cap = options.max_memory,
                   .endless = endless};
  for (const Material& material : state.materials()) CAIRN_TRY(check_ink(material));
  CAIRN_ASSIGN(Generation generation, Generation::of(endless, std::move(generator), state.material_table));
  const auto source = std::make_shared<CachedSource>(nullptr, options.max_memory / 3);
  source->set_generation(std::move(generation));
  for (int tier = 0; tier < tier_count_for(endless.bounds); ++tier)
    state.tiers.push_back(generated_tier(endless, tier, source));
  return Internals::snapshot(std::move(state));
}

}  // namespace cairn
