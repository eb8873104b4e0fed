// NBT as text: the game's SNBT, and Java's encoding of strings.

#include <fmt/format.h>

#include "nbt/nbt_value.hpp"

namespace cairn::minecraft {
namespace {

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  for (const char letter : from_modified_utf8(text)) {
    if (letter == '"' || letter == '\\') out += '\\';
    if (static_cast<unsigned char>(letter) >= ' ') {
      out += letter;
    } else {
      out += letter == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<int>(letter));
    }
  }
  out += '"';
}

void append_key(std::string& out, std::string_view key) {
  constexpr std::string_view kBare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.+";
  if (!key.empty() && key.find_first_not_of(kBare) == std::string_view::npos) {
    out += key;
  } else {
    append_quoted(out, key);
  }
  out += ':';
}

void append_array(std::string& out, char kind, const char* suffix, std::span<const std::int64_t> elements) {
  out +=
      fmt::format("[{};{}{}]", kind, fmt::join(elements, fmt::format("{},", suffix)), elements.empty() ? "" : suffix);
}

void append_snbt(std::string& out, const NbtValue& value) {
  switch (value.type) {
    case NbtType::end: break;
    case NbtType::int8: out += fmt::format("{}b", value.integer); break;
    case NbtType::int16: out += fmt::format("{}s", value.integer); break;
    case NbtType::int32: out += fmt::format("{}", value.integer); break;
    case NbtType::int64: out += fmt::format("{}L", value.integer); break;
    case NbtType::float32: out += fmt::format("{}f", static_cast<float>(value.real)); break;
    case NbtType::float64: out += fmt::format("{}d", value.real); break;
    case NbtType::string: append_quoted(out, value.text); break;
    case NbtType::byte_array: append_array(out, 'B', "b", value.elements); break;
    case NbtType::int_array: append_array(out, 'I', "", value.elements); break;
    case NbtType::long_array: append_array(out, 'L', "L", value.elements); break;
    case NbtType::list:
    case NbtType::compound:
      out += value.type == NbtType::list ? '[' : '{';
      for (const NbtValue& child : value.children) {
        if (&child != value.children.data()) out += ',';
        if (value.type == NbtType::compound) append_key(out, child.name);
        append_snbt(out, child);
      }
      out += value.type == NbtType::list ? ']' : '}';
  }
}

std::uint32_t byte_of(std::string_view text, std::size_t at) {
  return at < text.size() ? static_cast<unsigned char>(text[at]) : 0;
}

/// Appends a UTF-8 sequence of `length` bytes.
void append_sequence(std::string& out, std::uint32_t code, int length) {
  out += static_cast<char>(0xFF00 >> length | code >> 6 * (length - 1));
  for (int rest = length - 2; rest >= 0; --rest) out += static_cast<char>(0x80 | (code >> 6 * rest & 63));
}

}  // namespace

std::string NbtValue::snbt() const {
  std::string out;
  append_snbt(out, *this);
  return out;
}

std::string from_modified_utf8(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = [&](std::size_t ahead) { return byte_of(text, at + ahead); };
    if (byte(0) == 0xC0 && byte(1) == 0x80) {
      out += '\0';
      at += 1;
    } else if (byte(0) == 0xED && byte(1) >> 4 == 0xA && byte(3) == 0xED && byte(4) >> 4 == 0xB) {
      const std::uint32_t bits = (byte(1) & 15) << 16 | (byte(2) & 63) << 10 | (byte(4) & 15) << 6 | (byte(5) & 63);
      append_sequence(out, 0x10000 + bits, 4);
      at += 5;
    } else {
      out += text[at];
    }
  }
  return out;
}

std::string to_modified_utf8(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = [&](std::size_t ahead) { return byte_of(text, at + ahead); };
    if (byte(0) == 0) {
      append_sequence(out, 0, 2);
    } else if (byte(0) >> 3 == 0x1E && at + 3 < text.size()) {
      const std::uint32_t bits =
          ((byte(0) & 7) << 18 | (byte(1) & 63) << 12 | (byte(2) & 63) << 6 | (byte(3) & 63)) - 0x10000;
      append_sequence(out, 0xD800 | (bits >> 10 & 0x3FF), 3);
      append_sequence(out, 0xDC00 | (bits & 0x3FF), 3);
      at += 3;
    } else {
      out += text[at];
    }
  }
  return out;
}

}  // namespace cairn::minecraft
