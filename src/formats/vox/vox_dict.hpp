#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "formats/common/append.hpp"
#include "formats/common/cursor.hpp"
#include "platform/numbers.hpp"

namespace cairn {

/// The keys and values, all text, that many MagicaVoxel chunks hold. It borrows the file's bytes.
class VoxDict {
 public:
  explicit VoxDict(Cursor& input) {
    const auto text = [&] { return as_text(input.take(input.read<std::uint32_t>())); };
    for (auto count = input.read<std::uint32_t>(); count != 0 && !input.overran(); --count) {
      entries_.push_back({text(), text()});
    }
  }

  std::optional<std::string_view> find(std::string_view key) const {
    for (const auto& entry : entries_) {
      if (entry[0] == key) return entry[1];
    }
    return std::nullopt;
  }

  /// Parses numbers with spaces between them. Returns nothing if the key is absent, or its value is anything else.
  template <typename T, std::size_t Count = 1>
  std::optional<std::array<T, Count>> numbers(std::string_view key) const {
    std::string_view text = find(key).value_or("");
    const auto skip_spaces = [&] { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); };
    std::array<T, Count> values{};
    for (T& value : values) {
      skip_spaces();
      const auto [rest, error] = read_number(text, value);
      if (error != std::errc{}) return std::nullopt;
      text = rest;
    }
    skip_spaces();
    return text.empty() ? std::optional(values) : std::nullopt;
  }

  /// One finite number, or else `fallback`.
  double number(std::string_view key, double fallback) const {
    const auto found = numbers<double>(key);
    return found && std::isfinite(found->front()) ? found->front() : fallback;
  }

  /// Each is a key and its value.
  const std::vector<std::array<std::string_view, 2>>& entries() const { return entries_; }

 private:
  std::vector<std::array<std::string_view, 2>> entries_;
};

/// The keys and values of a dictionary to be written.
using VoxProperties = std::vector<std::array<std::string, 2>>;

inline std::string encode_vox_dict(const VoxProperties& properties) {
  std::string out;
  append(out, static_cast<std::uint32_t>(properties.size()));
  for (const auto& entry : properties) {
    for (const std::string& text : entry) {
      append(out, static_cast<std::uint32_t>(text.size()));
      out += text;
    }
  }
  return out;
}

}  // namespace cairn
