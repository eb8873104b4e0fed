#include "common/json.hpp"

#include <nlohmann/json.hpp>

namespace cairn::cli {

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}

Json::Json(const std::string& text)
    : text_(nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) {}

Json Json::array(const std::vector<Json>& items) {
  Json json;
  json.text_ = '[';
  for (const Json& item : items) json.text_ += (&item == items.data() ? "" : ", ") + item.text_;
  json.text_ += ']';
  return json;
}

Json Json::object(const std::vector<std::pair<std::string, Json>>& fields) {
  Json json;
  json.text_ = '{';
  for (const auto& field : fields) {
    json.text_ += (&field == fields.data() ? "" : ", ") + Json(field.first).text_ + ": " + field.second.text_;
  }
  json.text_ += '}';
  return json;
}

}  // namespace cairn::cli
