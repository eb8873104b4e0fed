// Reads and writes NumPy arrays.

#include <fmt/format.h>

#include "base/error.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/dense.hpp"
#include "formats/common/written_part.hpp"
#include "formats/npy/npy_values.hpp"

namespace cairn {
namespace {

constexpr int kMaxNpyGibibytes = 4;

Result<WorldState> read_npy(Bytes bytes, const Reading& reading) {
  CAIRN_ASSIGN(const NpyHeader header, NpyHeader::parse(bytes));
  CAIRN_ASSIGN(const NpyLayout layout, header.voxel_layout());
  const std::string array = "its array of shape " + header.shape_text();
  if (header.file_bytes() > static_cast<double>(bytes.size())) return ends_inside(array, Cursor(bytes));
  if (header.file_bytes() < static_cast<double>(bytes.size())) {
    return fail(ErrorCode::damaged, "the file goes on past the end of {}", array);
  }
  if (bytes.size() == header.data_offset) return WorldState{};
  return read_npy_values(bytes.subspan(header.data_offset), header, layout, reading);
}

/// Returns a header of version 1.0, padded as NumPy pads it so that the array starts at byte 128.
std::string npy_header(Vec3l size) {
  const std::string dict =
      fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}, {}, 4), }}", size.x, size.y, size.z);
  return fmt::format("{}{:c}{:c}{:c}{:c}{:117}\n", kNpySignature, 1, 0, 118, 0, dict);
}

Result<Losses> write_npy(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_ASSIGN(WrittenPart part, WrittenPart::of(state, options, {.opacity = true}));
  const Box box = part.region.value_or(part.index.bounds());
  const Vec3l size = size_of(box);
  if (dense_bytes(size) > kMaxNpyGibibytes * 0x1p30) {
    return fail(ErrorCode::too_large,
                "{}: {} x {} x {} voxels would pass the limit of {} GiB for a .npy; choose a smaller part with "
                "SaveOptions::region",
                path.string(), size.x, size.y, size.z, kMaxNpyGibibytes);
  }
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_TRY(file.write(npy_header(size)));
  CAIRN_TRY(part.count_losses());
  if (!part.region && !box.empty() && box.min != Vec3i(0)) add_loss(part.losses, "position");
  double written = 0;
  const auto write = [&](Bytes piece) {
    written += static_cast<double>(piece.size());
    return file.write(piece).and_then([&] { return part.report(written, dense_bytes(size)); });
  };
  const auto piece_cells = static_cast<std::int64_t>(std::min<std::uint64_t>(state.memory_cap / 16, 1 << 23));
  CAIRN_TRY(write_dense(part.index, part.materials, box, write, piece_cells));
  return part.commit(file, path, options);
}

/// An .npz often has a few numbers beside its voxels, such as a voxel's size.
bool holds_no_voxels(Bytes start) {
  const auto header = NpyHeader::parse(start);
  return header && !header->voxel_layout();
}

std::uint64_t npy_size_limit(Bytes start) {
  constexpr double kMaxArrayBytes = 0x1p36;
  const auto header = NpyHeader::parse(start);
  if (!header) return kMaxFileBytes;
  return static_cast<std::uint64_t>(std::min(header->file_bytes() + kMaxBytesWithoutSignature, kMaxArrayBytes));
}

}  // namespace

Format npy_format() {
  return {.name = "npy",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(kNpySignature); },
          .read = read_npy,
          .extension = ".npy",
          .write = write_npy,
          .zipped_extensions = ".npy",
          .is_incidental = holds_no_voxels,
          .size_limit = npy_size_limit};
}

}  // namespace cairn
