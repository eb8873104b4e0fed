#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cairn/geometry.hpp"
#include "cairn/material.hpp"

namespace cairn::cli {

/// A JSON value, kept as its text so that only json.cpp needs the JSON library.
class Json {
 public:
  /// The default value is null.
  Json() = default;

  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  Json(double number);

  /// Bytes that are not UTF-8, as in some files' names, become U+FFFD.
  Json(const std::string& text);
  Json(const char* text) : Json(std::string(text)) {}

  template <typename T>
  Json(glm::vec<3, T> v) : Json(std::vector{v.x, v.y, v.z}) {}
  Json(Color color) : Json(Vec3i(color.r, color.g, color.b)) {}
  Json(const std::map<std::string, std::uint64_t>& counts) : Json(object({counts.begin(), counts.end()})) {}

  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <typename T>
  Json(const std::vector<T>& items) : Json(array(std::vector<Json>(items.begin(), items.end()))) {}

  static Json array(const std::vector<Json>& items);
  static Json object(const std::vector<std::pair<std::string, Json>>& fields);

  const std::string& text() const { return text_; }

 private:
  std::string text_ = "null";
};

}  // namespace cairn::cli
