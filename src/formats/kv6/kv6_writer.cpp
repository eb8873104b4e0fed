#include <glm/geometric.hpp>
#include <numbers>

#include "base/error.hpp"
#include "formats/common/shell.hpp"
#include "formats/common/shell_columns.hpp"
#include "formats/kv6/kv6.hpp"
#include "formats/vxl/slabs.hpp"

namespace cairn {
namespace {

/// This many voxels take 4 GiB, so Cairn can read the file back.
constexpr std::uint64_t kMaxKv6Voxels = 1 << 29;

/// Converts a mask with a bit for each `Face` to the file's face bits.
std::uint8_t kv6_faces(unsigned open) {
  return static_cast<std::uint8_t>((open & 3) | (open >> 2 & 12) | (open << 1 & 16) | (open << 3 & 32));
}

/// For each set of face bits, the nearest of the engine's 255 normals. They lie on a spiral, and point into the model.
std::array<std::uint8_t, 64> kv6_normals() {
  constexpr int kNormals = 255;
  std::array<std::uint8_t, 64> nearest{};
  for (int faces = 0; faces < 64; ++faces) {
    const auto inward = [&](int axis) { return (faces >> (2 * axis) & 1) - (faces >> (2 * axis + 1) & 1); };
    double best = 0;
    nearest[faces] = kNormals;  // This index means no direction.
    for (int number = 0; number < kNormals; ++number) {
      const double z = (2.0 * number + 1) / kNormals - 1;
      const double angle = number * 2 * std::numbers::pi * (2 - std::numbers::phi);
      const double along =
          std::sqrt(1 - z * z) * (std::cos(angle) * inward(0) + std::sin(angle) * inward(1)) + z * inward(2);
      if (along <= best) continue;
      best = along;
      nearest[faces] = static_cast<std::uint8_t>(number);
    }
  }
  return nearest;
}

}  // namespace

Result<Losses> write_kv6(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options) {
  // Few programs accept a larger model. So a margin is kept only within this size, or if the source had it.
  constexpr int kUsualSide = 256;
  const int in_place = came_from(state, "kv6") || came_from(state, "kvx") ? Shell::kMaxSide : kUsualSide;
  CAIRN_ASSIGN(WrittenPart part, WrittenPart::of(state, options, {}));
  CAIRN_ASSIGN(const Vec3i origin, part.place(Vec3i(Shell::kMaxSide), Vec3i(in_place), "a .kv6 model", path));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_TRY(part.count_losses());

  const Box box{origin, part.index.bounds().empty() ? origin : part.index.bounds().max};
  const Vec3i size = box.max - origin + 1;
  const auto normals = kv6_normals();
  std::vector<std::uint16_t> lengths(static_cast<std::size_t>(size.x) * size.z);
  const auto encode = [&](const ShellColumn& column, std::string& out) {
    lengths[static_cast<std::size_t>(column.x) * size.z + column.z] = static_cast<std::uint16_t>(column.cells.size());
    for (const auto& [y, color, open] : column.cells) {
      append(out, color.b, color.g, color.r, kNeutralShade, static_cast<std::uint16_t>(size.y - 1 - y), kv6_faces(open),
             normals[kv6_faces(open)]);
    }
  };
  // The header holds the count of the records, so they are encoded twice and not held in memory.
  const ShellLayout layout{.box = box, .row_axis = 2};
  CAIRN_TRY(write_shell_columns(part, layout, encode, nullptr));
  std::vector<std::uint32_t> planes(size.x);
  std::uint64_t count = 0;
  for (std::size_t column = 0; column < lengths.size(); ++column) {
    planes[column / size.z] += lengths[column];
    count += lengths[column];
  }
  if (count > kMaxKv6Voxels) {
    return fail(ErrorCode::too_large,
                "{}: {} voxels with colours pass the limit of {} for a .kv6; choose a part with SaveOptions::region",
                path.string(), count, kMaxKv6Voxels);
  }

  std::string header(kKv6Signature);
  const Vec3i stored(size.x, size.z, size.y);
  append(header, stored, glm::vec3(stored) / 2.0f, static_cast<std::uint32_t>(count));
  CAIRN_TRY(file.write(header));
  CAIRN_TRY(write_shell_columns(part, layout, encode, [&](std::string_view rows) { return file.write(rows); }));
  CAIRN_TRY(file.write(bytes_of(planes)));
  CAIRN_TRY(file.write(bytes_of(lengths)));
  return part.commit(file, path, options);
}

}  // namespace cairn
