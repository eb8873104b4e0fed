#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "blocks/block_state.hpp"
#include "cairn/minecraft_info.hpp"
#include "cairn/minecraft_target.hpp"
#include "formats/bedrock/world_folder.hpp"
#include "formats/minecraft/game_version.hpp"
#include "formats/minecraft/save_layout.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

/// A player's, in the game.
constexpr double kPlayerEyeHeight = 1.62;
constexpr double kPlayerFovDegrees = 70;

/// The tallest dimension that the game allows.
constexpr int kLongestSpawnSearch = 4064;

enum class Footing : std::uint8_t { air, passable, leaves, ground };

Result<Footing> footing_at(GridView view, Vec3i cell) {
  CAIRN_ASSIGN(const bool solid, view.solid(cell));
  if (!solid) return Footing::air;
  CAIRN_ASSIGN(const Material* material, view.material(cell));
  if (material == nullptr) return Footing::ground;
  if (material->opacity == 0) return Footing::air;
  const std::string_view name = block_name(material->block);
  if (material->form == Form::slight || matches("minecraft:snow *_carpet", name)) return Footing::passable;
  return name.ends_with("_leaves") ? Footing::leaves : Footing::ground;
}

/// Whether a player fits at `feet`, with nothing before the eyes.
Result<bool> has_headroom(GridView view, Vec3i feet) {
  CAIRN_ASSIGN(const Footing low, footing_at(view, feet));
  CAIRN_ASSIGN(const Footing high, footing_at(view, feet + Vec3i(0, 1, 0)));
  return low <= Footing::passable && high == Footing::air;
}

/// Drops from `start`, through leaves, to the first ground or water, and then rises until there is room. It returns
/// nothing if there is no ground.
Result<std::optional<Vec3i>> standing_place_below(GridView view, Vec3i start, int lowest) {
  for (Vec3i cell = start; cell.y >= lowest && start.y - cell.y < kLongestSpawnSearch; --cell.y) {
    CAIRN_ASSIGN(const Footing footing, footing_at(view, cell));
    for (int rise = 1; footing == Footing::ground && rise < kLongestSpawnSearch; ++rise) {
      CAIRN_ASSIGN(const bool fits, has_headroom(view, cell + Vec3i(0, rise, 0)));
      if (fits) return cell + Vec3i(0, rise, 0);
    }
  }
  return std::nullopt;
}

Result<Vec3i> standing_place(GridView view, Vec3i spawn) {
  // This keeps the sums below from overflowing. The game's own limit is 30 million.
  constexpr Box kReachable{Vec3i(-(1 << 30)), Vec3i(1 << 30)};
  CAIRN_ASSIGN(const Box bounds, view.bounds());
  CAIRN_ASSIGN(const std::optional<Run> highest, view.run_at_or_below({spawn.x, kReachable.max.y, spawn.z}));
  if (!highest || !kReachable.contains(spawn)) return spawn;
  const int lowest = std::max(bounds.min.y, kReachable.min.y);
  const Vec3i top(spawn.x, std::min(highest->top, kReachable.max.y), spawn.z);
  CAIRN_ASSIGN(const Footing at_spawn, footing_at(view, spawn));
  if (spawn.y < top.y && at_spawn != Footing::ground) {
    CAIRN_ASSIGN(const std::optional<Vec3i> under_cover, standing_place_below(view, spawn, lowest));
    if (under_cover) return *under_cover;
  }
  CAIRN_ASSIGN(const std::optional<Vec3i> surface, standing_place_below(view, top, lowest));
  return surface.value_or(top + Vec3i(0, 1, 0));
}

/// A new player faces south, which is +Z. If a wall is near, this turns to the side with the longest view.
Result<Vec3i> open_direction(GridView view, Vec3i eye) {
  constexpr int kFarEnough = 8;
  constexpr std::array kWays{Vec3i(0, 0, 1), Vec3i(-1, 0, 0), Vec3i(0, 0, -1), Vec3i(1, 0, 0)};
  std::array<int, kWays.size()> clear{};
  for (std::size_t way = 0; way < kWays.size(); ++way) {
    for (; clear[way] < kFarEnough; ++clear[way]) {
      const Vec3d ahead = Vec3d(eye) + Vec3d(kWays[way] * (clear[way] + 1));
      if (std::max(std::abs(ahead.x), std::abs(ahead.z)) > Box::everywhere().max.x) break;
      CAIRN_ASSIGN(const Footing footing, footing_at(view, ahead));
      if (footing != Footing::air) break;
    }
  }
  return kWays[std::ranges::max_element(clear) - clear.begin()];
}

}  // namespace

std::optional<std::string> game_version_of(const Snapshot& world) {
  const int data_version = world.source().minecraft.data_version;
  if (data_version < minecraft::kOldestTarget) return std::nullopt;
  const std::string name = minecraft::release_name(data_version);
  return std::ranges::count(game_versions(), name) != 0 ? std::optional(name) : std::nullopt;
}

std::vector<std::string> dimensions_of_save(const std::filesystem::path& path) {
  std::vector<std::string> usual{"overworld", "nether", "end"};
  if (!bedrock::worlds_at(path).empty()) return usual;
  for (const std::string& wanted : {std::string(), usual[1]}) {
    Result<minecraft::SaveLayout> layout = minecraft::SaveLayout::of(path, {.minecraft = {.dimension = wanted}});
    if (!layout) continue;
    std::ranges::stable_sort(layout->dimensions, {},
                             [&](const std::string& name) { return std::ranges::find(usual, name) - usual.begin(); });
    return std::move(layout->dimensions);
  }
  return {};
}

std::uint64_t count_block_entities(const Snapshot& world) {
  return Internals::state(world).tree(Metadata::block_entities).voxel_count();
}

Result<std::optional<Camera>> stored_view(const Snapshot& world) {
  constexpr double kTargetDistance = 16;
  const Source& source = world.source();
  if (source.camera || !source.minecraft.spawn) return source.camera;
  CAIRN_ASSIGN(const Vec3i feet, standing_place(world.view(), *source.minecraft.spawn));
  const Vec3d eye = Vec3d(feet) + Vec3d(0.5, kPlayerEyeHeight, 0.5);
  CAIRN_ASSIGN(const Vec3i way, open_direction(world.view(), {feet.x, std::min(feet.y, 1 << 30) + 1, feet.z}));
  return Camera{.eye = eye, .target = eye + kTargetDistance * Vec3d(way), .fov_degrees = kPlayerFovDegrees};
}

}  // namespace cairn
