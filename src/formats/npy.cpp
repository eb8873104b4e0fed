// NumPy arrays of uint8 with shape (X, Y, Z, 4).

#include <fmt/format.h>

#include <charconv>

#include "base/error.hpp"
#include "base/file.hpp"
#include "formats/cursor.hpp"
#include "formats/dense.hpp"
#include "formats/written_part.hpp"

namespace cairn {
namespace {

constexpr std::string_view kNpySignature = "\x93NUMPY";
constexpr std::string_view kNpyWanted = "Cairn reads uint8 arrays of shape (X, Y, Z, 4): red, green, blue and alpha";
constexpr std::string_view kNpySpace = " \t\r\n";
constexpr int kMaxNpyGibibytes = 4;

std::string_view without_leading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The header is a Python dict of three entries. This gives its text from the start of one value on, or nothing.
std::string_view npy_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? std::string_view{} : without_leading(header.substr(colon + 1), kNpySpace);
}

std::optional<std::vector<int>> parse_npy_shape(std::string_view text) {
  if (!text.starts_with('(')) return std::nullopt;
  std::vector<int> shape;
  // Python 2 wrote an L after long integers.
  for (text.remove_prefix(1); !(text = without_leading(text, ", L")).starts_with(')');) {
    int length = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
    if (error != std::errc{} || length < 0 || shape.size() == 64) return std::nullopt;
    shape.push_back(length);
    text.remove_prefix(end - text.data());
  }
  return shape;
}

/// NumPy's name for a type, from the header's text for it, such as '<f4'.
std::string npy_type_name(std::string_view text) {
  if (text.starts_with('[')) return "records";
  text = without_leading(text, "'\"<>|=");
  if (text.starts_with('B') || text.starts_with("uint8")) return "uint8";
  if (text.starts_with('b')) return "bool";
  int bytes = 0;
  if (!text.empty()) std::from_chars(text.data() + 1, text.data() + text.size(), bytes);
  for (const std::string_view kind : {"uint", "int", "float", "complex"}) {
    if (text.starts_with(kind[0])) return fmt::format("{}{}", kind, std::int64_t{8} * bytes);
  }
  return "values that are not numbers";
}

Result<WorldState> read_npy(Bytes bytes, const Reading& reading) {
  Cursor input(bytes);
  input.skip(kNpySignature.size());
  const auto [major, minor] = input.read<std::array<std::uint8_t, 2>>();
  const std::string_view header =
      as_text(input.take(major == 1 ? input.read<std::uint16_t>() : input.read<std::uint32_t>()));
  if (input.overran()) return ends_inside("its NumPy header", input);
  if (major < 1 || major > 3) {
    return fail(ErrorCode::unsupported, "this is a NumPy file of version {}.{}; Cairn reads 1 to 3", major, minor);
  }

  const std::string_view type = npy_value(header, "descr");
  const std::string_view order = npy_value(header, "fortran_order");
  const auto shape = parse_npy_shape(npy_value(header, "shape"));
  if (type.empty() || !shape || !(order.starts_with("True") || order.starts_with("False"))) {
    return fail(ErrorCode::damaged, "the NumPy header does not give a type, an order and a shape that fits 32 bits");
  }
  if (const std::string name = npy_type_name(type); name != "uint8") {
    return fail(ErrorCode::unsupported, "the array holds {}; {}", name, kNpyWanted);
  }
  if (shape->size() != 4 || shape->back() != 4) {
    return fail(ErrorCode::unsupported, "the array's shape is ({}); {}", fmt::join(*shape, ", "), kNpyWanted);
  }

  const Vec3i size((*shape)[0], (*shape)[1], (*shape)[2]);
  const Bytes rgba = input.rest();
  const std::string array = fmt::format("its array of shape ({})", fmt::join(*shape, ", "));
  if (dense_bytes(size) > static_cast<double>(rgba.size())) return ends_inside(array, input);
  if (dense_bytes(size) < static_cast<double>(rgba.size())) {
    return fail(ErrorCode::damaged, "the file goes on past the end of {}", array);
  }
  return read_dense(rgba, size, {0, 0, 0}, order.starts_with("True") ? ArrayOrder::fortran : ArrayOrder::c,
                    reading.allowance);
}

/// Version 1.0, padded as NumPy pads it so that the array starts at byte 128.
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
    return fail(
        ErrorCode::too_large,
        "{}: {} x {} x {} voxels would pass the limit of {} GiB for a .npy; choose a smaller part with --region",
        path.string(), size.x, size.y, size.z, kMaxNpyGibibytes);
  }
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_TRY(file.write(npy_header(size)));
  CAIRN_TRY(part.count_losses());
  CAIRN_TRY(write_dense(part.index, part.materials, box, [&](Bytes piece) { return file.write(piece); }));
  return part.commit(file, path, options);
}

}  // namespace

Format npy_format() {
  return {.name = "npy",
          .recognize = [](Bytes bytes) { return as_text(bytes).starts_with(kNpySignature); },
          .read = read_npy,
          .extension = ".npy",
          .write = write_npy};
}

}  // namespace cairn
