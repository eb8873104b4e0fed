#include "marker_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "common/text_file.hpp"
#include "common/values.hpp"

namespace cairn::cli {
namespace {

/// One marker's fields as text, and where in the file it is.
struct MarkerRow {
  std::string place;
  std::map<std::string, std::string> fields{};

  void set(std::string key, std::string_view value) {
    for (char& letter : key) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    if (!trimmed(value).empty()) fields[std::string(trimmed(key))] = trimmed(value);
  }
};

/// Turns a decimal comma into a point. One before exactly three digits may group thousands, so it stays and is refused.
std::string with_decimal_point(std::string number) {
  const std::size_t comma = number.find(',');
  if (comma != std::string::npos && number.size() - comma != 4) number[comma] = '.';
  return number;
}

/// Takes the marker's own fields out of `row`.
Result<Marker> marker_of(MarkerRow& row) {
  const auto take = [&](const char* key) {
    auto field = row.fields.extract(key);
    return field ? std::move(field.mapped()) : std::string();
  };
  const auto refuse = [&](std::string_view why) { return usage_error(fmt::format("{}: {}", row.place, why)); };
  Marker marker{.name = take("name"), .description = take("description"), .dimension = take("dimension")};
  std::string position = take("position");
  const std::string numbers = fmt::format("{},{},{}", with_decimal_point(take("x")), with_decimal_point(take("y")),
                                          with_decimal_point(take("z")));
  if (position.empty()) position = numbers;
  std::string color = take("color");
  if (color.empty()) color = take("colour");
  // Leaving out a dimension that stands under another heading would put the marker in the overworld.
  for (const auto& [key, value] : row.fields) {
    const auto dimension =
        word_value({"nether", "the_nether", "minecraft:the_nether", "end", "the_end", "minecraft:the_end"});
    if (marker.dimension.empty() && dimension.parse(value))
      return refuse(fmt::format(R"("{}" holds a dimension; name it "dimension")", key));
  }
  if (marker.name.empty()) return refuse("the marker has no name");
  const Result<Vec3d> point = point_value().parse(position);
  if (!point)
    return refuse(fmt::format("the marker needs a position of three numbers, x, y and z, not \"{:.60}\"", position));
  marker.position = *point;
  if (color.empty()) return marker;
  const Result<Color> parsed = color_value().parse(color);
  if (!parsed) return refuse(fmt::format("color: {}", parsed.error().message));
  marker.color = *parsed;
  return marker;
}

std::string text_of_field(const nlohmann::json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_array()) return value.is_primitive() && !value.is_null() ? value.dump() : "";
  std::string text;
  for (const nlohmann::json& item : value)
    text +=
        fmt::format("{}{}", text.empty() ? "" : ",", item.is_number() || item.is_string() ? text_of_field(item) : "?");
  return text;
}

Result<std::vector<MarkerRow>> rows_of_json(const std::vector<Line>& lines) {
  std::string text;
  for (std::size_t number = 1; const Line& line : lines)
    text.append(line.number - std::exchange(number, line.number), '\n').append(line.text);
  nlohmann::json root;
  try {
    root = nlohmann::json::parse(text, nullptr, true, true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    return usage_error(fmt::format("it is not JSON: {}", what.substr(what.find(' ') + 1)));
  }
  const nlohmann::json& list = root.contains("markers") ? root["markers"] : root;
  if (!list.is_array()) return usage_error(R"(it must be a list, as in [{"name": "Spawn", "position": [0, 64, 0]}])");
  std::vector<MarkerRow> rows;
  for (const nlohmann::json& item : list) {
    rows.push_back({fmt::format("marker {}", rows.size() + 1)});
    if (!item.is_object()) continue;
    for (const auto& field : item.items()) rows.back().set(field.key(), text_of_field(field.value()));
  }
  return rows;
}

/// Splits a row as RFC 4180 says. Returns nothing if it ends within quotes.
std::optional<std::vector<std::string>> cells_of_row(std::string_view row, char separator) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < row.size(); ++at) {
    if (is_quoted && row.substr(at, 2) == "\"\"") {
      cells.back() += row[at++];
    } else if (row[at] == '"' && (is_quoted || trimmed(cells.back()).empty())) {
      is_quoted = !is_quoted;
    } else if (row[at] == separator && !is_quoted) {
      cells.emplace_back();
    } else {
      cells.back() += row[at];
    }
  }
  return is_quoted ? std::nullopt : std::optional(std::move(cells));
}

char separator_in(std::string_view heading) {
  const std::size_t first = heading.find_first_of(",;\t");
  return first != std::string::npos ? heading[first] : ',';
}

std::vector<std::string> keys_in(std::string_view heading) {
  return cells_of_row(heading, separator_in(heading)).value_or(std::vector<std::string>());
}

bool is_heading(const Line& line) {
  MarkerRow named;
  for (const std::string& key : keys_in(line.text)) named.set(key, key);
  return named.fields.contains("name");
}

/// Titles may stand above the heading.
Result<std::vector<MarkerRow>> rows_of_table(const std::vector<Line>& lines) {
  const auto heading = std::ranges::find_if(lines, is_heading);
  if (heading == lines.end()) return usage_error("a line must name the columns, as in name,x,y,z");
  const char separator = separator_in(heading->text);
  const std::vector<std::string> keys = keys_in(heading->text);
  std::vector<MarkerRow> rows;
  for (auto line = heading + 1; line != lines.end(); ++line) {
    MarkerRow row{fmt::format("line {}", line->number)};
    std::string text = line->text;
    // A quoted cell may span lines.
    for (int more = 0; more < 100 && line + 1 != lines.end() && !cells_of_row(text, separator); ++more)
      text.append(1, '\n').append((++line)->text);
    const auto cells = cells_of_row(text, separator);
    if (!cells) return usage_error(fmt::format("{}: a quotation mark is not closed", row.place));
    for (std::size_t i = 0; i < cells->size(); ++i) {
      if (i < keys.size()) {
        row.set(keys[i], (*cells)[i]);
      } else if (!trimmed((*cells)[i]).empty()) {
        return usage_error(
            fmt::format("{}: it has more cells than the heading; put quotation marks around one that holds a \"{}\"",
                        row.place, separator));
      }
    }
    if (!row.fields.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

Result<MarkerFile> markers_in(const std::vector<Line>& lines) {
  MarkerFile file;
  if (lines.empty()) return file;
  const bool is_json = lines.front().text.find_first_of("[{/") == 0;
  CAIRN_ASSIGN(std::vector<MarkerRow> rows, is_json ? rows_of_json(lines) : rows_of_table(lines));
  for (MarkerRow& row : rows) {
    CAIRN_ASSIGN(file.markers.emplace_back(), marker_of(row));
    for (const auto& field : row.fields) file.other_fields.insert(field.first);
  }
  return file;
}

}  // namespace

Result<MarkerFile> read_markers(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const std::vector<Line> lines, read_lines(path));
  Result<MarkerFile> markers = markers_in(lines);
  if (!markers) markers.error().message = fmt::format("{}: {}", path.string(), markers.error().message);
  return markers;
}

}  // namespace cairn::cli
