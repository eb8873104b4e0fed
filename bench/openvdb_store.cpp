#include "openvdb_store.hpp"

#include <openvdb/openvdb.h>
#include <openvdb/tools/Dense.h>

namespace cairn::bench {
namespace {

openvdb::Coord coord_of(Vec3i cell) { return {cell.x, cell.y, cell.z}; }

openvdb::tools::Dense<std::int32_t> dense_over(const Box& box, std::span<Substance> values) {
  return {{coord_of(box.min), coord_of(box.max)}, reinterpret_cast<std::int32_t*>(values.data())};
}

}  // namespace

struct OpenVdbStore::Grid {
  openvdb::Int32Tree tree{0};
};

OpenVdbStore::OpenVdbStore() : grid_(std::make_unique<Grid>()) {}
OpenVdbStore::~OpenVdbStore() = default;

void OpenVdbStore::clear() { grid_->tree.clear(); }

void OpenVdbStore::write(const Box& box, std::span<Substance> values) {
  openvdb::tools::copyFromDense(dense_over(box, values), grid_->tree, 0, /*serial=*/true);
}

void OpenVdbStore::read(const Box& box, std::span<Substance> values) const {
  auto dense = dense_over(box, values);
  openvdb::tools::copyToDense(grid_->tree, dense, /*serial=*/true);
}

std::uint32_t OpenVdbStore::sum(std::span<const Vec3i> cells) const {
  const openvdb::tree::ValueAccessor<const openvdb::Int32Tree, false> values(grid_->tree);
  std::uint32_t total = 0;
  for (const Vec3i cell : cells) total += static_cast<std::uint32_t>(values.getValue(coord_of(cell)));
  return total;
}

void OpenVdbStore::set(std::span<const CellValue> cells) {
  openvdb::tree::ValueAccessor<openvdb::Int32Tree, false> values(grid_->tree);
  for (const auto& [cell, value] : cells) values.setValue(coord_of(cell), static_cast<std::int32_t>(value.bits()));
}

}  // namespace cairn::bench
