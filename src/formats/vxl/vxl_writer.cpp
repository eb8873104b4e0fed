#include <atomic>
#include <glm/geometric.hpp>

#include "base/error.hpp"
#include "formats/common/shell_columns.hpp"
#include "formats/vxl/slabs.hpp"

namespace cairn {
namespace {

constexpr int kVoxlapSide = 1024;
constexpr int kMaxVoxlapSide = 1 << 14;
constexpr Color kFloorWater{38, 84, 128};

/// A column's last run has no end, so the lowest layer is always solid. In Ace of Spades it is the water.
bool add_floor(ShellColumn& column) {
  if (!column.runs.empty() && column.runs.back().bottom == 0) return false;
  if (column.runs.empty() || column.runs.back().bottom > 1) column.runs.push_back({0, 0});
  column.runs.back().bottom = 0;
  column.cells.push_back({0, kFloorWater, 0});
  return true;
}

/// A span is air, colours, buried cells and colours again. A run that needs more takes several, with no air between.
void append_spans(const ShellColumn& column, int height, std::string& out) {
  // Its length in words, with its header, has to fit a byte.
  constexpr std::size_t kMostColors = 254;
  std::span<const ShellColumn::Cell> cells = column.cells;
  const auto colored_from = [&](std::size_t first, int y, std::size_t most) {
    std::size_t count = 0;
    while (count < most && first + count < cells.size() && cells[first + count].y == y - static_cast<int>(count))
      ++count;
    return count;
  };
  int air = 0;
  for (const Run run : column.runs) {
    for (int y = run.top; y >= run.bottom; air = height - 1 - y) {
      const std::size_t top = colored_from(0, y, kMostColors);
      const int next_color = top < cells.size() ? std::max(cells[top].y, run.bottom - 1) : run.bottom - 1;
      const bool is_last = next_color < 0;
      // Bottom colours are the ceiling of the air below. Any others start the next span.
      std::size_t bottom = colored_from(top, next_color, kMostColors - top);
      if (run.bottom == 0 || next_color + 1 - static_cast<int>(bottom) != run.bottom) bottom = 0;

      const int depth = height - 1 - y;
      append(out, glm::vec<4, std::uint8_t>(is_last ? 0 : 1 + top + bottom, depth, depth + top - 1, air));
      for (const ShellColumn::Cell& cell : cells.first(top + bottom)) {
        append(out, std::array{cell.color.b, cell.color.g, cell.color.r, kNeutralShade});
      }
      cells = cells.subspan(top + bottom);
      y = next_color - static_cast<int>(bottom);
    }
  }
}

std::string voxlap_header_of(Vec3i size, const Camera& camera) {
  std::string header;
  append(header, kVoxlapSignature, size.x, size.z);
  const Vec3d forward = glm::normalize(camera.target - camera.eye);
  const Vec3d side = glm::cross(forward, camera.up);
  const Vec3d right = glm::length(side) > 1e-9 ? glm::normalize(side) : Vec3d(1, 0, 0);
  for (const Vec3d v : {camera.eye - Vec3d(0, size.y, 0), right, glm::cross(forward, right), forward}) {
    append(header, v.x, v.z, -v.y);
  }
  return header;
}

/// The world's own camera, or one above the middle of the map.
Camera voxlap_camera(const WorldState& state, int tier, Vec3i origin, Vec3i size) {
  if (!state.source.camera) {
    const Vec3d eye(size.x / 2.0, size.y, size.z / 2.0);
    return {.eye = eye, .target = eye + Vec3d(0, -0.5, -1)};
  }
  Camera camera = *state.source.camera;
  for (Vec3d* point : {&camera.eye, &camera.target}) *point = *point / std::ldexp(1.0, tier) - Vec3d(origin);
  return camera;
}

}  // namespace

Result<Losses> write_vxl(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options) {
  const bool from_voxlap = came_from(state, "voxlap-vxl");
  const bool voxlap = options.dialect ? options.dialect == VxlDialect::voxlap : from_voxlap;
  CAIRN_ASSIGN(WrittenPart part, WrittenPart::of(state, options, {.camera = voxlap}));

  Vec3i size = voxlap ? Vec3i(kVoxlapSide, kVoxlapHeight, kVoxlapSide)
                      : Vec3i(SlabSize{}.width, SlabSize{}.height, SlabSize{}.depth);
  // A whole Voxlap map keeps its own size.
  const Box& bounds = part.index.bounds();
  if (voxlap && from_voxlap && !options.region && bounds.min == Vec3i(0) &&
      std::max(bounds.max.x, bounds.max.z) < kMaxVoxlapSide) {
    size = {bounds.max.x + 1, size.y, bounds.max.z + 1};
  }
  CAIRN_ASSIGN(const Vec3i origin, part.place(size, size, voxlap ? "a Voxlap map" : "an Ace of Spades map", path));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_TRY(part.count_losses());

  if (voxlap) CAIRN_TRY(file.write(voxlap_header_of(size, voxlap_camera(state, options.tier, origin, size))));
  std::atomic<std::uint64_t> filled = 0;
  const auto encode = [&](ShellColumn& column, std::string& out) {
    if (add_floor(column)) filled.fetch_add(1, std::memory_order_relaxed);
    append_spans(column, size.y, out);
  };
  CAIRN_TRY(write_shell_columns(part, {.box = {origin, origin + (size - 1)}, .keep_buried = true, .walled = true},
                                encode, [&](std::string_view rows) { return file.write(rows); }));
  add_loss(part.losses, "air_in_lowest_layer", filled);
  return part.commit(file, path, options);
}

}  // namespace cairn
