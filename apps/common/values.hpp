#pragma once

// The kinds of value that options take.

#include <filesystem>
#include <functional>
#include <glm/vec2.hpp>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/lod.hpp"
#include "cairn/material.hpp"
#include "cairn/result.hpp"
#include "cairn/shard.hpp"

namespace cairn::cli {

template <typename T>
struct Value {
  std::string name;                                  ///< For the help, as in "X,Y,Z".
  std::function<Result<T>(std::string_view)> parse;  ///< An error says what was expected.

  /// Returns a value that parses the same text, and passes the result through `make`.
  template <typename Make, typename Made = std::invoke_result_t<Make, T>>
  Value<Made> map(Make make) const {
    return {name, [parse = parse, make](std::string_view text) {
              return parse(text).and_then([&](const T& value) -> Result<Made> { return make(value); });
            }};
  }
};

/// Removes the spaces at both ends.
std::string_view trimmed(std::string_view text);

/// An error in what the user typed.
Error usage_error(std::string message);

/// Accepts any text as it is.
Value<std::string> text_value(std::string name);

Value<std::filesystem::path> path_value(std::string name = "FILE");

/// Both limits are inclusive.
Value<int> int_value(int min, int max = std::numeric_limits<int>::max());

/// Any whole number of 64 bits, signed or not.
Value<std::uint64_t> seed_value();

/// Accepts only finite numbers.
Value<double> real_value(std::string name, double min = std::numeric_limits<double>::lowest(),
                         double max = std::numeric_limits<double>::max());

/// A finite number for each part of a name such as "X,Y,Z,R".
Value<std::vector<double>> reals_value(const std::string& name);

Value<Vec3i> cell_value();
Value<Vec3d> point_value();
Value<Box> box_value();
Value<Color> color_value();
Value<LodRule> lod_rule_value();
Value<Shard> shard_value();

/// Parses WxH, each from 1 to `max`.
Value<glm::ivec2> size_value(int max = std::numeric_limits<int>::max());

/// Parses one of `words`, in any letter case, and gives its index.
Value<std::size_t> word_value(std::vector<std::string> words);

/// As in `choice_value<Shading>({{"lit", Shading::lit}, {"flat", Shading::flat}})`.
template <typename T>
Value<T> choice_value(const std::vector<std::pair<std::string, T>>& choices) {
  std::vector<std::string> words;
  words.reserve(choices.size());
  for (const auto& choice : choices) words.push_back(choice.first);
  return word_value(std::move(words)).map([=](std::size_t place) { return choices[place].second; });
}

}  // namespace cairn::cli
