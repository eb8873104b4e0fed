#include "gpu/raster_draws.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "gpu/raster_chunk.hpp"

namespace cairn::gpu {
namespace {

/// This gives the bit of a child's number for each axis.
constexpr std::array kChildBits{1, 4, 2};

/// Returns a bit for each `Face` that can be front-facing to `view` within a box of a space.
unsigned faces_toward(const RasterView& view, const PlacedObject& space, glm::vec3 low, glm::vec3 high) {
  const glm::vec3 eye = space.to_model * view.camera.origin + space.offset;
  const glm::vec3 forward = space.to_model * view.camera.forward;
  unsigned faces = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (view.camera.parallel != 0 ? forward[axis] > 0 : eye[axis] < high[axis]) faces |= 1u << (2 * axis);
    if (view.camera.parallel != 0 ? forward[axis] < 0 : eye[axis] > low[axis]) faces |= 2u << (2 * axis);
  }
  return faces;
}

}  // namespace

RasterDraws::RasterDraws(std::span<const ShownSpace> spaces) : spaces_(spaces) {
  for (std::uint32_t space = 0; space < spaces.size(); ++space) {
    if (spaces[space].voxels.empty()) continue;
    to_frame_ = glm::inverse(spaces[space].placed.to_model);
    const auto roots = spaces[space].cut->roots();
    for (int number = 0; number < kChildren; ++number) {
      Around around{};
      for (int side = 0; side < 6; ++side) {
        const Vec3i beside = child_position(number) + normal(static_cast<Face>(side));
        if (Box{Vec3i(0), Vec3i(3)}.contains(beside)) around[side] = &roots[child_number(beside)];
      }
      visit(roots[number], around, space);
    }
  }
}

/// `around` holds the six neighbours of the place. Each is of the same tier, a coarser leaf, or null.
void RasterDraws::visit(const Place& place, const Around& around, std::uint32_t space) {
  if (place.role == Place::Role::leaf) add_leaf(place, around, space);
  if (place.role != Place::Role::split) return;
  const Vec3d middle = Extent::of(place.chunk).centre() - Vec3d(spaces_[space].placed.anchor);
  int nearest = 0;
  for (int axis = 0; axis < 3; ++axis) nearest |= middle[axis] < 0 ? kChildBits[axis] : 0;
  for (int turn = 0; turn < 8; ++turn) {
    const int number = turn ^ nearest;
    if ((*place.children)[number].role == Place::Role::none) continue;
    Around beside{};
    for (int side = 0; side < 6; ++side) {
      const int bit = kChildBits[side / 2];
      const Place* parent = ((number & bit) != 0) == (side % 2 == 1) ? around[side] : &place;
      beside[side] =
          parent != nullptr && parent->role == Place::Role::split ? &(*parent->children)[number ^ bit] : parent;
    }
    visit((*place.children)[number], beside, space);
  }
}

void RasterDraws::add_leaf(const Place& place, const Around& around, std::uint32_t space) {
  if (place.block.empty()) return;
  unsigned seams = 0;
  for (int side = 0; side < 6; ++side) {
    const Place* other = around[side];
    // A missing neighbour is either air, which covers nothing, or out of view.
    if (other == nullptr || other->role == Place::Role::none) continue;
    if (other->role == Place::Role::split || other->chunk.tier != place.chunk.tier) seams |= 1u << side;
  }
  const PlacedObject& placed = spaces_[space].placed;
  const glm::vec3 corner = Extent::of(place.chunk).low - Vec3d(placed.anchor);
  const auto cell = static_cast<float>(std::int64_t{1} << place.chunk.tier);
  const glm::uvec3 bounds(place.notes[QuadCounts::kBounds]);
  const glm::vec3 low = corner + cell * glm::vec3(bounds >> glm::uvec3(0, 5, 10) & 31u);
  const glm::vec3 high = corner + cell * glm::vec3((bounds >> glm::uvec3(15, 20, 25) & 31u) + 1u);
  shown_.push_back({&place, seams, low, high, to_frame_ * ((low + high) / 2.0f - placed.offset),
                    glm::length(to_frame_ * (high - low)) / 2});
  chunks_.push_back({corner, static_cast<std::uint32_t>(place.chunk.tier), place.chunk.index * kChunkSize, space,
                     place.block.at + place.notes[QuadCounts::kPaints]});
}

void RasterDraws::add(const RasterView& view, Pass pass, std::vector<VkDrawIndirectCommand>& draws) const {
  const bool clear = pass == Pass::clear;
  for (std::uint32_t number = 0; number < shown_.size(); ++number) {
    const Shown& shown = shown_[number];
    if (!may_show(view, shown.centre, shown.radius)) continue;
    const unsigned facing = faces_toward(view, spaces_[chunks_[number].space].placed, shown.low, shown.high);
    const unsigned skirted = pass == Pass::shadow ? 0 : facing & shown.seams;
    const QuadCounts counts{shown.place->notes};
    std::uint32_t next = shown.place->block.at / 2;
    const auto take = [&](std::uint32_t count, bool wanted) {
      if (wanted && count != 0) draws.push_back({4, count, 4 * number, next});
      next += count;
    };
    for (int side = 0; side < 6; ++side) {
      for (const QuadGroup group : {QuadGroup::opaque, QuadGroup::clear, QuadGroup::skirt, QuadGroup::step}) {
        const unsigned sides = group >= QuadGroup::skirt ? skirted : facing;
        take(counts.of(side, group), (sides >> side & 1) != 0 && (QuadCounts::shift(group) != 0) == clear);
      }
    }
    take(counts.of_models(false), !clear);
    take(counts.of_models(true), clear);
  }
}

}  // namespace cairn::gpu
