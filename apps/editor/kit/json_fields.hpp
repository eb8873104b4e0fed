#pragma once

// Helps to keep the editor's state as JSON. Reading throws `nlohmann::json::exception` for a value of the wrong type.

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace cairn::editor {

template <typename T>
void read_optional(const nlohmann::json& object, const char* key, std::optional<T>& value) {
  if (object.contains(key)) value = object[key].get<T>();
}

template <typename T>
void write_optional(nlohmann::json& object, const char* key, const std::optional<T>& value) {
  if (value) object[key] = *value;
}

/// A path in it need not be UTF-8.
inline std::string json_file_text(const nlohmann::json& value) {
  return value.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace cairn::editor
