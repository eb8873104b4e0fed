#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cairn/result.hpp"

namespace cairn {

/// A block's name and properties.
struct BlockState {
  std::string name;                                             ///< With its namespace.
  std::vector<std::pair<std::string, std::string>> properties;  ///< Sorted, each key once.

  /// Parses "name[key=value,...]", in any letter case and with any spaces between the parts. It adds the namespace if
  /// there is none. It does not add defaults or update the name: see block_list.hpp.
  static Result<BlockState> parse(std::string_view text);

  /// Returns the canonical text, as in "minecraft:oak_slab[type=top,waterlogged=false]".
  std::string text() const;

  /// The name without its namespace.
  std::string_view path() const { return std::string_view(name).substr(name.find(':') + 1); }
  bool is_vanilla() const { return name.starts_with("minecraft:"); }
  bool is_air() const;

  /// Returns an empty string if there is no such property.
  std::string_view get(std::string_view key) const;
  bool is(std::string_view key) const { return get(key) == "true"; }
  /// Returns a property clamped to the limits, or `min` if it is missing or not a number.
  int number(std::string_view key, int min, int max) const;

  void set(std::string_view key, std::string_view value);
  void erase(std::string_view key);

  friend bool operator==(const BlockState&, const BlockState&) = default;
};

/// The name in a state's canonical text.
constexpr std::string_view block_name(std::string_view text) { return text.substr(0, text.find('[')); }

/// An id without "minecraft:". Any other namespace stays.
constexpr std::string_view bare_id(std::string_view id) {
  return id.starts_with("minecraft:") ? id.substr(id.find(':') + 1) : id;
}

/// Removes and returns the text before the first `separator`, which is also removed. With no separator it takes all.
constexpr std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

/// Whether `path` fits one of `patterns`, which have spaces between them. A pattern may start or end with *, or both.
bool matches(std::string_view patterns, std::string_view path);

/// The first rule whose `names` match, or null.
template <typename Rules>
auto first_match(const Rules& rules, std::string_view path) -> decltype(&*std::begin(rules)) {
  for (const auto& rule : rules) {
    if (matches(rule.names, path)) return &rule;
  }
  return nullptr;
}

}  // namespace cairn
