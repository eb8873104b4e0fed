#include "openvdb_peer.hpp"

#include <openvdb/openvdb.h>
#include <openvdb/tools/Composite.h>
#include <openvdb/tools/LevelSetSphere.h>
#include <openvdb/tools/MeshToVolume.h>
#include <openvdb/tools/TopologyToLevelSet.h>

#include <glm/common.hpp>

#include "harness.hpp"

namespace cairn::bench {
namespace {

constexpr int kHalfBand = 2;
constexpr std::int32_t kPeerInk = 0xC82828;

using ColorLeaf = openvdb::Int32Tree::LeafNodeType;

void fill_leaf(ColorLeaf& leaf, const openvdb::Coord& center, int radius, bool add) {
  const openvdb::Coord way = leaf.origin() - center;
  for (int x = 0; x < 8; ++x) {
    for (int y = 0; y < 8; ++y) {
      const int left = radius * radius - (way.x() + x) * (way.x() + x) - (way.y() + y) * (way.y() + y);
      if (left < 0) continue;
      const int half = static_cast<int>(std::sqrt(left));
      for (int z = std::max(0, -half - way.z()); z <= std::min(7, half - way.z()); ++z) {
        const auto offset = static_cast<openvdb::Index>(x << 6 | y << 3 | z);
        add ? leaf.setValueOn(offset, kPeerInk) : leaf.setValueOff(offset, 0);
      }
    }
  }
}

}  // namespace

struct OpenVdbPeer::Grids {
  openvdb::Int32Tree colors{0};
  openvdb::FloatGrid::Ptr level_set;
};

OpenVdbPeer::OpenVdbPeer(const Snapshot& world) : grids_(std::make_unique<Grids>()) {
  openvdb::initialize();
  const GridView view = world.view();
  const Box bounds = must(view.bounds());
  openvdb::tree::ValueAccessor<openvdb::Int32Tree> colors(grids_->colors);
  openvdb::FloatGrid solid;
  auto cells = solid.getAccessor();
  for (int x = bounds.min.x; x <= bounds.max.x; ++x) {
    for (int z = bounds.min.z; z <= bounds.max.z; ++z) {
      must(view.for_each_run(x, z, [&](Run run) {
        for (int y = run.bottom; y <= run.top; ++y) {
          const Color color = must(view.stored_color({x, y, z})).value_or(Color{});
          colors.setValue({x, y, z}, color.r << 16 | color.g << 8 | color.b);
          cells.setValueOn({x, y, z});
        }
      }));
    }
  }
  grids_->colors.prune();
  grids_->level_set = openvdb::tools::topologyToLevelSet(solid, kHalfBand, 1, 0, 0,
                                                         static_cast<openvdb::util::NullInterrupter*>(nullptr));
}

OpenVdbPeer::~OpenVdbPeer() = default;

void OpenVdbPeer::sculpt(Vec3i center, int radius, bool add) {
  const glm::vec3 at(center);
  const auto sphere = openvdb::tools::createLevelSetSphere<openvdb::FloatGrid>(
      static_cast<float>(radius), {at.x, at.y, at.z}, 1.0f, static_cast<float>(kHalfBand));
  // Skip pruning, which would walk the whole grid.
  add ? openvdb::tools::csgUnion(*grids_->level_set, *sphere, false)
      : openvdb::tools::csgDifference(*grids_->level_set, *sphere, false);
}

void OpenVdbPeer::fill(Vec3i center, int radius, bool add) {
  openvdb::tree::ValueAccessor<openvdb::Int32Tree> colors(grids_->colors);
  const auto squared = [](Vec3i way) { return way.x * way.x + way.y * way.y + way.z * way.z; };
  const Vec3i first = (center - radius) & ~7;
  for (int x = first.x; x <= center.x + radius; x += 8) {
    for (int y = first.y; y <= center.y + radius; y += 8) {
      for (int z = first.z; z <= center.z + radius; z += 8) {
        const Vec3i low = Vec3i(x, y, z) - center;
        if (squared(glm::clamp(Vec3i(0), low, low + 7)) > radius * radius) continue;
        if (!add && colors.probeLeaf({x, y, z}) == nullptr && !colors.isValueOn({x, y, z})) continue;
        if (squared(glm::max(-low, low + 7)) <= radius * radius) {
          colors.addTile(1, {x, y, z}, add ? kPeerInk : 0, add);
          colors.clear();  // The accessor may have cached the leaf that the tile replaced.
        } else {
          fill_leaf(*colors.touchLeaf({x, y, z}), {center.x, center.y, center.z}, radius, add);
        }
      }
    }
  }
}

std::uint64_t OpenVdbPeer::voxel_count() const { return grids_->colors.activeVoxelCount(); }

PeerVolume openvdb_mesh_to_volume(const TriangleMesh& mesh) {
  namespace tools = openvdb::tools;
  openvdb::initialize();
  std::vector<openvdb::Vec3s> points;
  points.reserve(mesh.positions.size());
  for (const glm::vec3 position : mesh.positions) points.emplace_back(position.x, position.y, position.z);
  std::vector<openvdb::Vec3I> triangles;
  triangles.reserve(mesh.triangles.size());
  for (const auto& [corners, material] : mesh.triangles) triangles.emplace_back(corners[0], corners[1], corners[2]);
  const tools::QuadAndTriangleDataAdapter<openvdb::Vec3s, openvdb::Vec3I> adapter(points, triangles);
  const auto transform = openvdb::math::Transform::createLinearTransform();
  constexpr int kFlags = tools::UNSIGNED_DISTANCE_FIELD | tools::DISABLE_INTERSECTING_VOXEL_REMOVAL |
                         tools::DISABLE_RENORMALIZATION | tools::DISABLE_NARROW_BAND_TRIMMING;
  openvdb::FloatGrid::Ptr grid;
  const double milliseconds =
      time_of([&] { grid = tools::meshToVolume<openvdb::FloatGrid>(adapter, *transform, 1.0f, 1.0f, kFlags); });
  return {milliseconds, grid->activeVoxelCount()};
}

}  // namespace cairn::bench
