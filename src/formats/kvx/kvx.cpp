// The Build engine's sprites: a shell of palette indices, then smaller copies of it, then the palette.

#include "formats/common/cursor.hpp"
#include "formats/common/shell.hpp"
#include "formats/formats.hpp"

namespace cairn {
namespace {

constexpr std::size_t kKvxPaletteBytes = 768;

/// This follows a mip level's length. The tables of offsets come next, and offsets are relative to their start.
struct KvxHeader {
  Vec3i size;
  Vec3i pivot;
};

/// There is no signature, but the first offset must point just past the tables.
bool is_kvx(Bytes bytes) {
  Cursor input(bytes);
  input.skip(sizeof(std::uint32_t));
  const Vec3l size = input.read<KvxHeader>().size;
  const auto first_offset = input.read<std::int32_t>();
  const auto plausible = [](std::int64_t side) { return side > 0 && side <= 0xFFFF; };
  return plausible(size.x) && plausible(size.y) && first_offset == 4 * (size.x + 1) + 2 * size.x * (size.y + 1);
}

Result<std::vector<Material>> read_kvx_palette(Cursor input) {
  std::vector<Material> materials;
  while (input.remaining() != 0) {
    const auto rgb = input.read<std::array<std::uint8_t, 3>>();
    if (std::ranges::max(rgb) > 63) {
      return fail(ErrorCode::damaged, "the last 768 bytes are not a palette of 0 to 63; the file may be cut short");
    }
    const auto widen = [](int value) { return static_cast<std::uint8_t>(value << 2 | value >> 4); };
    materials.push_back({.color = {widen(rgb[0]), widen(rgb[1]), widen(rgb[2])},
                         .palette_index = static_cast<std::uint8_t>(materials.size())});
  }
  return materials;
}

/// Returns false if a slab runs past the column's end.
Result<bool> read_kvx_column(Cursor slabs, std::span<const Material> materials, Shell& shell) {
  while (slabs.remaining() != 0) {
    const auto [top, length, faces] = slabs.read<std::array<std::uint8_t, 3>>();
    int depth = top;
    for (const std::uint8_t index : slabs.take(length)) {
      CAIRN_TRY(shell.add(depth++, Voxel::of_material(index, materials[index])));
    }
  }
  shell.end_column();
  return !slabs.overran();
}

Result<Shell> read_kvx_level(const Reading& reading, Cursor level, std::span<const Material> materials) {
  const Vec3i size = level.read<KvxHeader>().size;
  CAIRN_ASSIGN(Shell shell, Shell::create(size, reading.options));
  Cursor data(level.rest());
  Cursor planes(data.take(size.x + 1, sizeof(std::uint32_t)));
  Cursor columns(data.take(static_cast<std::uint64_t>(size.x) * (size.y + 1), sizeof(std::uint16_t)));
  if (level.overran() || data.overran()) return fail(ErrorCode::damaged, "the model is shorter than its own tables");

  for (int x = 0; x < size.x; ++x) {
    // The cursor only goes forward, so columns cannot share their slabs: a step back overruns.
    const std::uint64_t plane = planes.read<std::uint32_t>();
    data.skip(plane + columns.read<std::uint16_t>() - data.offset());
    for (int y = 0; y < size.y; ++y) {
      const Cursor slabs(data.take(plane + columns.read<std::uint16_t>() - data.offset()));
      CAIRN_ASSIGN(const bool whole, read_kvx_column(slabs, materials, shell));
      if (!whole || data.overran()) {
        return fail(ErrorCode::damaged, "the offsets of column ({}, {}) do not match its slabs", x, y);
      }
    }
  }
  return shell;
}

Result<WorldState> read_kvx(Bytes bytes, const Reading& reading) {
  Cursor input(bytes);
  const Cursor level(input.take(input.read<std::uint32_t>()));
  while (input.remaining() > kKvxPaletteBytes) input.skip(input.read<std::uint32_t>());
  if (input.overran()) return ends_inside("one of its KVX levels", input);
  const Cursor palette(input.take(kKvxPaletteBytes));
  if (input.overran()) return ends_inside("a KVX level or the palette", input);

  CAIRN_ASSIGN(std::vector<Material> materials, read_kvx_palette(palette));
  CAIRN_ASSIGN(Shell shell, read_kvx_level(reading, level, materials));
  CAIRN_TRY(shell.finish());
  shell.flood();
  return shell.build(Vec3d(Cursor(level).read<KvxHeader>().pivot) / 256.0, std::move(materials), reading);
}

}  // namespace

Format kvx_format() { return {.name = "kvx", .recognize = is_kvx, .read = read_kvx, .zipped_extensions = ".kvx"}; }

}  // namespace cairn
