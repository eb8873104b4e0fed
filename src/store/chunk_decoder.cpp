#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/chunk_model.hpp"
#include "world/brick_bytes.hpp"
#include "world/chunk_draft.hpp"
#include "world/looks.hpp"

namespace cairn {
namespace {

tl::unexpected<Error> malformed_chunk() { return fail(ErrorCode::damaged, "its content breaks the format's rules"); }

struct Shapes {
  std::array<BlockKind, kChildren> kinds{};  // In coding order.
  BlockMasks solid;
  BlockMasks listed;
  std::size_t values = 0;
};

bool read_shapes(Cursor& input, Shapes& shapes) {
  shapes.kinds = input.read<decltype(shapes.kinds)>();
  for (int turn = 0; turn < kChildren; ++turn) {
    const BlockKind kind = shapes.kinds[turn];
    if (kind > BlockKind::mixed) return false;
    if (kind == BlockKind::air) continue;
    shapes.solid[block_in_turn(turn)] = kind == BlockKind::all_ground ? BrickMask::all() : input.read<BrickMask>();
  }
  for (int turn = 0; turn < kChildren; ++turn) {
    const BlockKind kind = shapes.kinds[turn];
    const int number = block_in_turn(turn);
    if (kind == BlockKind::air) continue;
    BrickMask& listed = shapes.listed[number];
    if (kind == BlockKind::only_listed) listed = shapes.solid[number];
    if (kind == BlockKind::mixed) listed = toggled(input.read<BrickMask>(), open_cells(shapes.solid, number));
    if (!(listed & ~shapes.solid[number]).none()) return false;
    shapes.values += listed.count() + (kind == BlockKind::only_listed ? 0 : 1);
  }
  return !input.overran();
}

std::vector<std::uint32_t> read_differences(Cursor& input, std::size_t count) {
  const Bytes planes = input.take(count, 3);
  std::vector<std::uint32_t> payloads(planes.size() / 3);
  Color color;
  for (std::size_t i = 0; i < payloads.size(); ++i) {
    const std::uint8_t green = planes[i];
    color = {static_cast<std::uint8_t>(color.r + green + planes[count + i]), static_cast<std::uint8_t>(color.g + green),
             static_cast<std::uint8_t>(color.b + green + planes[2 * count + i])};
    payloads[i] = payload_of(color);
  }
  return payloads;
}

std::vector<MaterialName> read_material_names(Cursor& input) {
  Cursor listed(input.take(read_varint(input), sizeof(MaterialName)));
  std::vector<MaterialName> names(listed.remaining() / sizeof(MaterialName));
  for (MaterialName& name : names) name = listed.read<MaterialName>();
  return names;
}

/// Decodes a chunk's values in order.
class ValueReader {
 public:
  Result<void> read(Cursor& input, std::size_t count, const MaterialNames& names) {
    kinds_ = input.take(count);
    for (const MaterialName name : read_material_names(input)) {
      const auto material = names.voxel(name);
      if (!material) return fail(ErrorCode::damaged, "it names a material that the file does not have");
      materials_.push_back(*material);
    }

    const auto wanted = static_cast<std::size_t>(
        std::ranges::count_if(kinds_, [](std::uint8_t kind) { return kind != uncolored_kind && kind != echo_kind; }));
    const auto mode = input.read<PayloadMode>();
    if (mode == PayloadMode::differences) payloads_ = read_differences(input, wanted);
    if (mode == PayloadMode::palette) {
      const std::vector<std::uint32_t> palette = read_differences(input, read_varint(input));
      const Bytes indices = input.take(wanted);
      if (!input.overran() && are_all_materials(palette, indices)) {
        material_numbers_ = indices;
        return {};
      }
      payloads_.reserve(wanted);
      for (const std::uint8_t index : indices) {
        if (index >= palette.size()) return malformed_chunk();
        payloads_.push_back(palette[index]);
      }
    }
    if (input.overran() || payloads_.size() != wanted) return malformed_chunk();
    return {};
  }

  /// If every value is a material, returns an index below 255 for each, and `next` must not be called. Otherwise the
  /// result is empty.
  Bytes material_numbers() const { return material_numbers_; }
  std::span<const Voxel> materials() const { return materials_; }

  /// Returns air for an invalid value.
  Voxel next(Voxel before) {
    const std::uint8_t kind = kinds_[kinds_taken_++];
    if (kind == uncolored_kind) return Voxel::uncolored();
    if (kind == echo_kind) return echo_of(before);
    const std::uint32_t payload = payloads_[payloads_taken_++];
    if (kind >= Voxel::kFaintest) return Voxel::colored(color_of_payload(payload), kind);
    if (kind == derived_kind) return Voxel::derived(color_of_payload(payload));
    return kind == material_kind && payload < materials_.size() ? materials_[payload] : Voxel{};
  }

 private:
  bool are_all_materials(std::span<const std::uint32_t> palette, Bytes indices) const {
    if (palette.size() != materials_.size() || palette.size() >= kMaxPalette) return false;
    std::uint8_t other_kinds = 0;
    for (const std::uint8_t kind : kinds_) other_kinds |= static_cast<std::uint8_t>(kind ^ material_kind);
    std::uint8_t highest = 0;
    for (const std::uint8_t index : indices) highest = std::max(highest, index);
    std::uint32_t next = 0;
    return other_kinds == 0 && highest < palette.size() &&
           std::ranges::all_of(palette, [&](std::uint32_t payload) { return payload == next++; });
  }

  Bytes material_numbers_;
  Bytes kinds_;
  std::vector<Voxel> materials_;
  std::vector<std::uint32_t> payloads_;
  std::size_t kinds_taken_ = 0;
  std::size_t payloads_taken_ = 0;
};

Chunk chunk_of_materials(const Shapes& shapes, const ValueReader& values) {
  std::vector<Voxel> palette(values.materials().begin(), values.materials().end());
  const auto air = static_cast<std::uint8_t>(palette.size());
  palette.emplace_back();
  Cursor numbers(values.material_numbers());
  ChunkDraft draft;
  for (int turn = 0; turn < kChildren; ++turn) {
    if (shapes.kinds[turn] == BlockKind::air) continue;
    const int number = block_in_turn(turn);
    CellBytes places{};
    add_to_cells(places, ~shapes.solid[number], air);
    if (shapes.kinds[turn] != BlockKind::only_listed)
      add_to_cells(places, shapes.solid[number], numbers.read<std::uint8_t>());
    ByteRun run;
    std::ranges::copy(numbers.take(shapes.listed[number].count()), run.bytes.begin());
    scatter(run, shapes.listed[number], ColumnOrder::downward, places);
    draft.assign(number, places, palette);
  }
  return draft.finish();
}

Result<Chunk> read_voxels(Cursor& input, const MaterialNames& names) {
  Shapes shapes;
  if (!read_shapes(input, shapes)) return malformed_chunk();
  ValueReader values;
  CAIRN_TRY(values.read(input, shapes.values, names));
  if (!values.material_numbers().empty()) return chunk_of_materials(shapes, values);

  ChunkDraft draft;
  Echoes echoes;
  bool meaningless = false;
  const auto next = [&](Voxel before) {
    const Voxel voxel = values.next(before);
    meaningless |= voxel.is_air();
    return voxel;
  };
  for (int turn = 0; turn < kChildren; ++turn) {
    if (turn % 4 == 0) echoes = {};
    const BlockKind kind = shapes.kinds[turn];
    if (kind == BlockKind::air) continue;
    const int number = block_in_turn(turn);
    const BrickMask& listed = shapes.listed[number];
    if (kind != BlockKind::only_listed) draft.fill(number, shapes.solid[number] & ~listed, next({}));
    if (listed.none()) continue;
    BrickDraft& brick = draft.brick(number);
    for_each_downward(listed, [&](int cell) {
      Voxel& latest = echoes[cell >> 3];
      latest = next(latest);
      brick.set(cell, latest);
    });
    draft.pack(number);
  }
  if (meaningless) return malformed_chunk();
  return draft.finish();
}

}  // namespace

std::vector<MaterialName> materials_in_sections(const Sections& sections) {
  constexpr std::size_t kTables = 3;  // It follows the solid masks, the listed masks and the kinds.
  Cursor input(sections[kTables]);
  return read_material_names(input);
}

Result<std::vector<MaterialName>> materials_in_record(Bytes bytes) {
  Cursor input(bytes);
  Shapes shapes;
  if (!read_shapes(input, shapes)) return malformed_chunk();
  input.take(shapes.values);
  std::vector<MaterialName> names = read_material_names(input);
  if (input.overran()) return malformed_chunk();
  return names;
}

Result<Chunk> decode_chunk(Bytes bytes, const MaterialNames& names) {
  Cursor input(bytes);
  CAIRN_ASSIGN(const Chunk chunk, read_voxels(input, names));
  Looks looks;
  for (int last = -1; input.remaining() != 0;) {
    const int channel = input.read<std::uint8_t>();
    if (channel <= std::exchange(last, channel) || channel >= Looks::kChannels) return malformed_chunk();
    CAIRN_ASSIGN(looks.channels[channel], read_voxels(input, names));
    const auto is_wrong = [&](Voxel voxel) {
      if (voxel.is_material()) return channel >= Looks::kDrop || !(voxel.in(Layer::opaque) || voxel.is_shaped());
      return !voxel.is_air() && !(voxel.is_colored() && voxel.in(Layer::opaque));
    };
    if (!looks.channels[channel].cells_where(is_wrong).none()) return malformed_chunk();
  }
  return chunk.with_looks(looks.channels);
}

}  // namespace cairn
