// Voxlap's sprites: a shell of true colours, whose face bits say which of its gaps are solid.

#include "formats/kv6/kv6.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/shell.hpp"

namespace cairn {
namespace {

struct Kv6Record {
  std::uint8_t blue;
  std::uint8_t green;
  std::uint8_t red;
  std::uint8_t unused;
  std::uint16_t depth;
  std::uint8_t faces;
  std::uint8_t normal;

  bool air_above() const { return (faces & 16) != 0; }
  bool air_below() const { return (faces & 32) != 0; }
};

/// Returns whether the column's face bits agree with each other and with its voxels.
Result<bool> read_kv6_column(Cursor records, Shell& shell) {
  bool consistent = true;
  bool in_run = false;
  for (int touching = -1; records.remaining() != 0;) {
    const auto record = records.read<Kv6Record>();
    CAIRN_TRY(shell.add(record.depth, Voxel::colored({record.red, record.green, record.blue}), in_run));
    if (record.air_above() == in_run || (record.air_above() && record.depth == touching)) consistent = false;
    in_run = !record.air_below();
    touching = record.depth + 1;
  }
  shell.end_column();
  return consistent && !in_run;
}

/// The editor's palette may follow the model. It is not needed, but a partial one shows that the file is truncated.
bool is_cut_palette(std::string_view rest) {
  constexpr std::string_view kTag = "SPal";
  return !rest.empty() && rest.size() < kTag.size() + 768 && kTag.starts_with(rest.substr(0, kTag.size()));
}

Result<WorldState> read_kv6(Bytes bytes, const Reading& reading) {
  Cursor input(bytes);
  input.skip(kKv6Signature.size());
  const auto size = input.read<Vec3i>();
  const auto pivot = input.read<glm::vec3>();
  const auto count = input.read<std::uint32_t>();
  if (input.overran()) return ends_inside("its KV6 header", input);
  CAIRN_ASSIGN(Shell shell, Shell::create(size, reading.options));

  Cursor records(input.take(count, sizeof(Kv6Record)));
  if (input.overran()) return ends_inside(fmt::format("its {} voxels", with_commas(count)), input);
  input.skip(size.x, sizeof(std::uint32_t));  // Skip each plane's count, which its columns repeat.
  Cursor lengths(input.take(static_cast<std::uint64_t>(size.x) * size.y, sizeof(std::uint16_t)));
  if (input.overran()) return ends_inside("its table of columns", input);
  if (is_cut_palette(as_text(input.rest()))) return ends_inside("its palette", input);

  bool consistent = true;
  for (int columns = 1; lengths.remaining() != 0; ++columns) {
    if (columns % 1024 == 0) reading.drop_pages();
    const Cursor column(records.take(lengths.read<std::uint16_t>(), sizeof(Kv6Record)));
    CAIRN_ASSIGN(const bool agrees, read_kv6_column(column, shell));
    consistent = consistent && agrees;
  }
  if (records.overran() || records.remaining() != 0) {
    return fail(ErrorCode::damaged, "the columns do not add up to the header's {} voxels", with_commas(count));
  }
  CAIRN_TRY(shell.finish());
  if (!consistent) shell.flood();
  return shell.build(pivot, {}, reading);
}

}  // namespace

Format kv6_format() {
  return {.name = "kv6",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(kKv6Signature); },
          .read = read_kv6,
          .extension = ".kv6",
          .write = write_kv6,
          .zipped_extensions = ".kv6"};
}

}  // namespace cairn
