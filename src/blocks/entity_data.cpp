#include "blocks/entity_data.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

using minecraft::NbtType;
using minecraft::NbtValue;

/// The game's two numberings of directions. The first is in steps of 90 degrees of yaw.
constexpr std::array<Vec3i, 4> kHorizontalFacings{{{0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {1, 0, 0}}};
constexpr std::array<Vec3i, 6> kAllFacings{{{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}}};

/// 17w47a, from which item frames can face up and down.
constexpr int kFirstVersionOfSixFacings = 1456;

bool is_painting(const NbtValue& nbt) { return matches("minecraft:painting Painting", nbt["id"].text); }

std::optional<int> number_among(std::span<const Vec3i> facings, Vec3i direction) {
  const auto found = std::ranges::find(facings, direction);
  return found != facings.end() ? std::optional(static_cast<int>(found - facings.begin())) : std::nullopt;
}

void turn_facing(NbtValue* facing, std::span<const Vec3i> facings, const CubeSymmetry& symmetry) {
  if (facing == nullptr || facing->type != NbtType::int8 || facing->integer < 0 ||
      facing->integer >= std::ssize(facings)) {
    return;
  }
  facing->integer = number_among(facings, symmetry(facings[facing->integer])).value_or(facing->integer);
}

void turn_yaw(NbtValue* rotation, const CubeSymmetry& symmetry) {
  const auto south = number_among(kHorizontalFacings, symmetry(kHorizontalFacings[0]));
  const auto west = number_among(kHorizontalFacings, symmetry(kHorizontalFacings[1]));
  if (rotation == nullptr || rotation->children.empty() || !south || !west) return;
  double& yaw = rotation->children[0].real;
  yaw = std::remainder(90.0 * *south + (((*west - *south) & 3) == 1 ? yaw : -yaw), 360.0);
}

void turn_entity(NbtValue& nbt, int data_version, const CubeSymmetry& symmetry, bool keeps_uuid) {
  for (const char* key : {"UUID", "UUIDMost", "UUIDLeast"}) {
    if (!keeps_uuid) nbt.take(key);
  }
  if (NbtValue* passengers = nbt.find("Passengers")) {
    for (NbtValue& passenger : passengers->children) turn_entity(passenger, data_version, symmetry, keeps_uuid);
  }
  if (symmetry == CubeSymmetry{}) return;
  turn_yaw(nbt.find("Rotation"), symmetry);
  if (NbtValue* motion = nbt.find("Motion"); motion != nullptr && motion->children.size() == 3) {
    const std::vector<NbtValue> before = motion->children;
    for (int axis = 0; axis < 3; ++axis)
      motion->children[axis].real = before[symmetry.source_axis[axis]].real * (symmetry.reversed[axis] ? -1 : 1);
  }
  const bool is_horizontal = is_painting(nbt) || data_version < kFirstVersionOfSixFacings;
  const auto facings = is_horizontal ? std::span<const Vec3i>(kHorizontalFacings) : std::span<const Vec3i>(kAllFacings);
  for (const char* key : {"Facing", "facing"}) turn_facing(nbt.find(key), facings, symmetry);
  turn_facing(nbt.find("AttachFace"), kAllFacings, symmetry);
}

}  // namespace

bool shares_block_entity(std::string_view state, std::string_view other) {
  struct Family {
    std::string_view names;
  };
  static constexpr auto kFamilies = std::to_array<Family>({{"*_hanging_sign"},
                                                           {"*_sign"},
                                                           {"*_banner"},
                                                           {"*shulker_box"},
                                                           {"*_bed"},
                                                           {"*_shelf"},
                                                           {"*command_block"},
                                                           {"minecraft:chest *copper_chest"},
                                                           {"*copper_golem_statue"},
                                                           {"*player_head *player_wall_head"},
                                                           {"*campfire"},
                                                           {"*beehive *bee_nest"}});
  state = block_name(state);
  other = block_name(other);
  if (state == other) return true;
  const Family* family = first_match(kFamilies, state);
  return family != nullptr && family == first_match(kFamilies, other) && state.starts_with("minecraft:") &&
         other.starts_with("minecraft:");
}

Result<void> turn_copied_entity(Entity& entity, const CubeSymmetry& symmetry, bool keeps_uuid) {
  if (entity.data_version == kBedrockData) return {};
  CAIRN_ASSIGN(NbtValue nbt, NbtValue::parse(entity.nbt));
  turn_entity(nbt, entity.data_version, symmetry, keeps_uuid);
  entity.nbt = nbt.bytes();
  return {};
}

Vec3i anchor_of(const NbtValue& nbt, Vec3d position) {
  if (is_painting(nbt)) {
    // An even width or height puts the centre half a block anticlockwise of, or above, the anchor's.
    const std::int64_t facing = nbt[nbt["facing"].exists() ? "facing" : "Facing"].integer;
    position -= 0.25 * Vec3d(kHorizontalFacings[(facing + 3) & 3] + Vec3i(0, 1, 0));
  }
  return glm::clamp(glm::floor(position), Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max));
}

void place_entity(NbtValue& nbt, Vec3d position) {
  const auto real = [](double value) { return NbtValue::of_real(NbtType::float64, value); };
  nbt.set("Pos", NbtValue::of_list({real(position.x), real(position.y), real(position.z)}));
  const Vec3i anchor = anchor_of(nbt, position);
  for (int axis = 0; axis < 3; ++axis) {
    if (NbtValue* tile = nbt.find(std::array{"TileX", "TileY", "TileZ"}[axis])) tile->integer = anchor[axis];
  }
  if (NbtValue* block = nbt.find("block_pos")) block->elements = {anchor.x, anchor.y, anchor.z};
  if (NbtValue* passengers = nbt.find("Passengers")) {
    for (NbtValue& passenger : passengers->children) {
      if (passenger.type == NbtType::compound) place_entity(passenger, position);
    }
  }
}

}  // namespace cairn
