#include "delta/cell_runs.hpp"

#include <unordered_map>

#include "base/error.hpp"
#include "delta/delta_format.hpp"
#include "world/chunk_draft.hpp"

namespace cairn {
namespace {

/// What a run holds. Higher numbers are further materials.
enum class RunValue : std::uint8_t { air, uncolored, derived, opaque_color, translucent_color, first_material };

class RunWriter {
 public:
  explicit RunWriter(const MaterialNames& names) : names_(&names) {}

  /// Cells must be added in order.
  void add(int first, int count, Voxel voxel) {
    if (first != end_ || voxel != voxel_) {
      close_run();
      first_ = first;
      voxel_ = voxel;
    }
    end_ = first + count;
  }

  bool fits() const { return runs_.bytes.size() <= kMaxRunBytes; }

  std::optional<CellRuns> finish() {
    close_run();
    return fits() ? std::optional(std::move(runs_)) : std::nullopt;
  }

 private:
  void close_run() {
    if (end_ == first_) return;
    const bool is_long = end_ - first_ > 1;
    put_varint(runs_.bytes, 2 * (first_ - std::exchange(written_end_, end_)) + (is_long ? 1 : 0));
    if (is_long) put_varint(runs_.bytes, end_ - first_);
    put_value();
  }

  void put_value() {
    Blob& out = runs_.bytes;
    if (voxel_.is_material()) {
      const MaterialName name = names_->name(voxel_.material_id());
      const auto [entry, is_new] = numbers_.try_emplace(name, runs_.materials.size());
      if (is_new) runs_.materials.push_back(name);
      put_varint(out, static_cast<std::uint64_t>(RunValue::first_material) + entry->second);
    } else if (const std::optional<Color> color = voxel_.color({})) {
      const RunValue kind = voxel_.in(Layer::opaque) ? RunValue::opaque_color : RunValue::translucent_color;
      put(out, voxel_.is_derived() ? RunValue::derived : kind);
      put(out, *color);
      if (kind == RunValue::translucent_color) out.push_back(voxel_.opacity({}));
    } else {
      put(out, voxel_.is_air() ? RunValue::air : RunValue::uncolored);
    }
  }

  const MaterialNames* names_;
  CellRuns runs_;
  std::unordered_map<MaterialName, std::size_t> numbers_;
  int written_end_ = 0;
  // The open run.
  int first_ = 0;
  int end_ = 0;
  Voxel voxel_;
};

std::optional<Voxel> read_run_value(Cursor& input, std::span<const Voxel> materials) {
  const std::uint64_t number = read_varint(input);
  if (constexpr auto kFirst = static_cast<std::uint64_t>(RunValue::first_material); number >= kFirst)
    return number - kFirst < materials.size() ? std::optional(materials[number - kFirst]) : std::nullopt;
  const auto kind = static_cast<RunValue>(number);
  if (kind == RunValue::air) return Voxel{};
  if (kind == RunValue::uncolored) return Voxel::uncolored();
  const auto color = input.read<Color>();
  if (kind == RunValue::derived) return Voxel::derived(color);
  return kind == RunValue::opaque_color ? Voxel::colored(color) : Voxel::colored(color, input.read<std::uint8_t>());
}

void write_run(ChunkDraft& draft, int first, int end, Voxel voxel) {
  for (int cell = first; cell < end;) {
    if (cell % kBrickCells == 0 && end - cell >= kBrickCells) {
      draft.fill(cell / kBrickCells, BrickMask::all(), voxel);
      cell += kBrickCells;
    } else {
      draft.brick(cell / kBrickCells).set(cell % kBrickCells, voxel);
      ++cell;
    }
  }
}

}  // namespace

std::optional<CellRuns> encode_runs(const Comparison& pair, const Chunk& old, const Chunk& now) {
  RunWriter writer(pair.after().names);
  if (now.is_uniform() && pair.differ(old, now)) {
    writer.add(0, kChunkCells, now.uniform());
    return writer.finish();
  }
  for (int number = 0; number < kChildren && writer.fits(); ++number) {
    const Brick brick = now.brick(number);
    const BrickMask changed = pair.changed_cells(old.brick(number), brick);
    if (changed.none()) continue;
    if (brick.is_uniform()) {
      writer.add(number * kBrickCells, kBrickCells, brick.fill());
    } else {
      changed.for_each([&](int cell) { writer.add(number * kBrickCells + cell, 1, brick.at(cell)); });
    }
  }
  return writer.finish();
}

Result<Chunk> decode_runs(Bytes runs, std::span<const Voxel> materials, const Chunk& old) {
  ChunkDraft draft(old);
  std::uint64_t end = 0;
  for (Cursor input(runs); input.remaining() != 0;) {
    const std::uint64_t head = read_varint(input);
    const std::uint64_t first = end + head / 2;
    const std::uint64_t count = head % 2 == 1 ? read_varint(input) : 1;
    const std::optional<Voxel> voxel = read_run_value(input, materials);
    if (!voxel || input.overran() || first >= kChunkCells || count > kChunkCells - first) return malformed_delta();
    end = first + count;
    write_run(draft, static_cast<int>(first), static_cast<int>(end), *voxel);
  }
  return draft.finish();
}

}  // namespace cairn
