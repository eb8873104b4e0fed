#include "kit/json_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cairn::editor {

std::size_t JsonText::past_blanks(std::size_t at) const {
  while (true) {
    at = std::min(text_.find_first_not_of(" \t\r\n", at), text_.size());
    if (text_[at] != '/') return at;
    at = text_[at + 1] == '*' ? text_.find("*/", at + 2) + 2 : text_.find_first_of("\r\n", at);
  }
}

std::size_t JsonText::past_value(std::size_t at) const {
  for (int depth = 0;; at = past_blanks(at)) {
    const char first = text_[at++];
    if (first == '"') {
      while (text_[at] != '"') at += text_[at] == '\\' ? 2 : 1;
      ++at;
    } else if (first == '[' || first == '{') {
      ++depth;
    } else if (first == ']' || first == '}') {
      --depth;
    } else if (first != ',' && first != ':') {
      at = std::min(text_.find_first_of(" \t\r\n,]}/", at), text_.size());
    }
    if (depth == 0) return at;
  }
}

JsonText::Place JsonText::root() const {
  const std::size_t start = past_blanks(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  return {start, past_value(start), start};
}

std::vector<JsonText::Place> JsonText::items(Place parent) const {
  std::vector<Place> found;
  const bool named = text_[parent.start] == '{';
  if (!named && text_[parent.start] != '[') return found;
  for (std::size_t at = past_blanks(parent.start + 1); text_[at] != ']' && text_[at] != '}';) {
    const std::size_t start = named ? past_blanks(past_blanks(past_value(at)) + 1) : at;
    found.push_back({start, past_value(start), at});
    at = past_blanks(found.back().end);
    if (text_[at] == ',') at = past_blanks(at + 1);
  }
  return found;
}

std::optional<JsonText::Place> JsonText::member(Place object, std::string_view name) const {
  for (const Place& item : items(object)) {
    if (nlohmann::json::parse(at({item.key, past_value(item.key)})).get<std::string>() == name) return item;
  }
  return std::nullopt;
}

void JsonText::set(Place object, std::string_view name, std::string_view value) {
  if (const auto old = member(object, name)) {
    text_.replace(old->start, old->end - old->start, value);
  } else {
    append(object, fmt::format(R"("{}": {})", name, value));
  }
}

void JsonText::append(Place parent, std::string_view item) {
  const std::vector<Place> all = items(parent);
  const std::size_t close = past_value(parent.start) - 1;
  // Insert after any comment on the last item, and on a new line if that item has its own.
  const std::size_t gap = text_.find_last_not_of(" \t\r\n", close - 1) + 1;
  std::string lead = all.empty() ? "" : " ";
  if (const std::size_t line = text_.find_first_of("\r\n", gap); line < close) {
    const std::size_t like = all.empty() ? close : all.back().key;
    const std::size_t margin = text_.find_last_of("\r\n", like) + 1;
    lead = text_.substr(line, text_.compare(line, 2, "\r\n") == 0 ? 2 : 1) +
           text_.substr(margin, text_.find_first_not_of(" \t", margin) - margin) + (all.empty() ? "  " : "");
  }
  text_.insert(gap, lead + std::string(item));
  if (!all.empty()) text_.insert(all.back().end, ",");
}

void JsonText::erase(Place list, std::size_t number) {
  const std::vector<Place> all = items(list);
  const Place item = all[number];
  const bool last = number + 1 == all.size();
  if (!last) text_.erase(past_blanks(item.end), 1);
  // Remove the item's line too, unless a comment would then run on into what follows.
  const std::size_t after = text_.find_first_not_of(" \t", item.end);
  const bool ends_line = text_[after] == '\r' || text_[after] == '\n';
  const std::size_t from = ends_line ? text_.find_last_not_of(" \t\r\n", item.key - 1) + 1 : item.key;
  text_.erase(from, after - from);
  if (last && number > 0) text_.erase(past_blanks(all[number - 1].end), 1);
}

}  // namespace cairn::editor
