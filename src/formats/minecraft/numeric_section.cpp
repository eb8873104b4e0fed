#include "formats/minecraft/numeric_section.hpp"

#include "base/error.hpp"

namespace cairn::minecraft {
namespace {

using SectionNumbers = std::array<std::uint32_t, kSectionCells>;

/// An array that holds some bits of each cell's id or data value.
struct BitPlane {
  std::string_view key;
  std::size_t bits = 0;  ///< 4 with the even cell in the low nibble, 8, or 16 in big-endian order.
  int shift = 0;
};

// In each list, the first plane replaces all the others if it is present. Otherwise the second is required.
constexpr auto kIdPlanes = std::to_array<BitPlane>({{"Blocks16", 16, 0},
                                                    {"Blocks", 8, 0},
                                                    {"Add", 4, 8},
                                                    {"Add2", 4, 12},
                                                    {"BlocksB2Hi", 4, 12},
                                                    {"BlocksB3", 8, 16}});
constexpr auto kDataPlanes =
    std::to_array<BitPlane>({{"Data16", 16, 0}, {"Data", 4, 0}, {"Data1High", 4, 4}, {"Data2", 8, 8}});

void add_plane(const BitPlane& plane, const std::uint8_t* __restrict bytes, SectionNumbers& numbers) {
  const int shift = plane.shift;
  if (plane.bits == 4) {
    for (std::size_t i = 0; i < kSectionCells / 2; ++i) {
      numbers[2 * i] |= (bytes[i] & 15u) << shift;
      numbers[2 * i + 1] |= std::uint32_t{bytes[i]} >> 4 << shift;
    }
  } else if (plane.bits == 8) {
    for (std::size_t i = 0; i < kSectionCells; ++i) numbers[i] |= std::uint32_t{bytes[i]} << shift;
  } else {
    for (std::size_t i = 0; i < kSectionCells; ++i) numbers[i] = big_endian<std::uint16_t>(&bytes[2 * i]);
  }
}

Result<void> read_planes(const Nbt& section, std::span<const BitPlane> planes, SectionNumbers& numbers) {
  numbers.fill(0);
  planes = section[planes[0].key].exists() ? planes.first(1) : planes.subspan(1);
  for (const BitPlane& plane : planes) {
    const Bytes bytes = section[plane.key].array(NbtType::byte_array);
    if (bytes.empty() && &plane != planes.data()) continue;
    if (8 * bytes.size() != plane.bits * kSectionCells) {
      return fail(ErrorCode::damaged, "a section's array {} has the wrong length", plane.key);
    }
    add_plane(plane, bytes.data(), numbers);
  }
  return {};
}

/// A fast path for a section with only the game's own two arrays, as nearly all have. Returns false for any other.
bool unpack_plain(const Nbt& section, SectionBlocks& blocks) {
  for (const Nbt& member : section) {
    if (!matches("Y Blocks Data SkyLight BlockLight", member.name())) return false;
  }
  const Bytes ids = section["Blocks"].array(NbtType::byte_array);
  const Bytes data = section["Data"].array(NbtType::byte_array);
  if (ids.size() != kSectionCells || data.size() != kSectionCells / 2) return false;
  for (std::size_t i = 0; i < kSectionCells / 2; ++i) {
    const LegacyBlock even = ids[2 * i] << 4 | (data[i] & 15);
    const LegacyBlock odd = ids[2 * i + 1] << 4 | data[i] >> 4;
    blocks[2 * i] = even;
    blocks[2 * i + 1] = odd;
  }
  return true;
}

}  // namespace

bool is_numeric_section(const Nbt& section) { return section["Blocks"].exists() || section["Blocks16"].exists(); }

Result<void> unpack_numeric_section(const Nbt& section, LegacyBlocks& known, SectionBlocks& blocks) {
  if (known.has_games_ids() && unpack_plain(section, blocks)) return {};
  SectionNumbers data;
  CAIRN_TRY(read_planes(section, kIdPlanes, blocks));
  CAIRN_TRY(read_planes(section, kDataPlanes, data));
  // With JustEnoughIDs the two arrays index a palette, whose entries are 16 times an id plus a data value.
  if (const Nbt& palette = section["Palette"]; palette.exists()) {
    for (std::size_t i = 0; i < kSectionCells; ++i) {
      const std::size_t place = blocks[i] << 4 | data[i];
      if (place >= palette.integer_count()) {
        return fail(ErrorCode::damaged, "a section uses entry {} of a palette of {}", place, palette.integer_count());
      }
      const auto state = static_cast<std::uint32_t>(palette.integer_at(place));
      blocks[i] = known.block(state >> 4, state & 15);
    }
    return {};
  }
  for (std::size_t i = 0; i < kSectionCells; ++i) blocks[i] = known.block(blocks[i], data[i]);
  return {};
}

}  // namespace cairn::minecraft
