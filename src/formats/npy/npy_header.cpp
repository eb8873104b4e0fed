#include "formats/npy/npy_header.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <optional>

#include "formats/common/cursor.hpp"

namespace cairn {
namespace {

constexpr std::string_view kNpySpace = " \t\r\n";
constexpr std::string_view kNpyWanted =
    "Cairn reads booleans or labels of shape (X, Y, Z), and RGB or RGBA of shape (X, Y, Z, 3) or (X, Y, Z, 4)";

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

/// Reads the header's text for a type, such as '<f4'.
void parse_npy_type(std::string_view text, NpyHeader& header) {
  using Kind = NpyHeader::Kind;
  header.type_name = text.starts_with('[') ? "records" : "values that are not numbers";
  text = without_leading(text, "'\"");
  header.big_endian = text.starts_with('>');
  text = without_leading(text, "<>|=");
  if (text.starts_with('B') || text.starts_with("uint8")) text = "u1";
  if (text.starts_with('?')) text = "b1";
  if (!text.empty()) std::from_chars(text.data() + 1, text.data() + text.size(), header.item_bytes);
  const int bytes = header.item_bytes;
  for (const auto& [name, kind] : {std::pair("bool", Kind::boolean),
                                   {"uint", Kind::unsigned_integer},
                                   {"int", Kind::signed_integer},
                                   {"float", Kind::real},
                                   {"complex", Kind::other}}) {
    if (!text.starts_with(name[0])) continue;
    header.type_name = fmt::format("{}{}", name, std::int64_t{8} * bytes);
    const bool is_usual = bytes >= (kind == Kind::real ? 2 : 1) && bytes <= (kind == Kind::boolean ? 1 : 8) &&
                          std::has_single_bit(static_cast<unsigned>(bytes));
    if (is_usual) header.kind = kind;
  }
}

}  // namespace

Result<NpyHeader> NpyHeader::parse(Bytes file) {
  Cursor input(file);
  if (as_text(input.take(kNpySignature.size())) != kNpySignature)
    return fail(ErrorCode::unsupported, "this is no NumPy file");
  const auto [major, minor] = input.read<std::array<std::uint8_t, 2>>();
  const std::string_view text =
      as_text(input.take(major == 1 ? input.read<std::uint16_t>() : input.read<std::uint32_t>()));
  if (input.overran()) return ends_inside("its NumPy header", input);
  if (major < 1 || major > 3) {
    return fail(ErrorCode::unsupported, "this is a NumPy file of version {}.{}; Cairn reads 1 to 3", major, minor);
  }
  const std::string_view type = npy_value(text, "descr");
  const std::string_view order = npy_value(text, "fortran_order");
  const auto shape = parse_npy_shape(npy_value(text, "shape"));
  if (type.empty() || !shape || !(order.starts_with("True") || order.starts_with("False"))) {
    return fail(ErrorCode::damaged, "the NumPy header does not give a type, an order and a shape that fits 32 bits");
  }
  NpyHeader header{.fortran_order = order.starts_with("True"), .shape = *shape, .data_offset = input.offset()};
  parse_npy_type(type, header);
  return header;
}

double NpyHeader::file_bytes() const {
  double bytes = std::max(item_bytes, 0);
  for (const int length : shape) bytes = std::min(bytes * length, 0x1p100);
  return bytes + static_cast<double>(data_offset);
}

std::string NpyHeader::shape_text() const { return fmt::format("({})", fmt::join(shape, ", ")); }

Result<NpyLayout> NpyHeader::voxel_layout() const {
  if (kind == Kind::other) return fail(ErrorCode::unsupported, "the array holds {}; {}", type_name, kNpyWanted);
  struct Axis {
    int length;
    std::uint64_t stride;  // It overflows only for a shape that no file can hold.
  };
  std::vector<Axis> axes(shape.size());
  std::uint64_t stride = item_bytes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = fortran_order ? i : axes.size() - 1 - i;
    axes[axis] = {shape[axis], std::exchange(stride, stride * shape[axis])};
  }

  // Machine learning frameworks put a batch axis of length 1 first, and often the channels too.
  while (axes.size() > 4 && axes.front().length == 1) axes.erase(axes.begin());
  const auto is_channels = [](const Axis& axis) { return axis.length == 1 || axis.length == 3 || axis.length == 4; };
  if (axes.size() == 4 && !is_channels(axes.back())) std::ranges::rotate(axes, axes.begin() + 1);
  if (axes.size() == 3) axes.push_back({1, 0});
  if (axes.size() != 4 || !is_channels(axes.back()))
    return fail(ErrorCode::unsupported, "the array's shape is {}; {}", shape_text(), kNpyWanted);
  return NpyLayout{{axes[0].length, axes[1].length, axes[2].length},
                   Vec3l(axes[0].stride, axes[1].stride, axes[2].stride),
                   axes[3].length,
                   static_cast<std::int64_t>(axes[3].stride)};
}

}  // namespace cairn
