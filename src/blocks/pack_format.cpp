#include "blocks/pack_format.hpp"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace cairn {
namespace {

constexpr int kAnyMinor = std::numeric_limits<int>::max();

/// This is the format of 26.1. Packs often claim formats that no game has yet.
constexpr PackFormat kNewestKnownFormat{84, kAnyMinor};

/// The game's parser accepts line breaks and invalid UTF-8, which descriptions often have.
nlohmann::json parse_leniently(Bytes json) {
  std::string text(as_text(json));
  std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, ' ');
  constexpr bool kAllowComments = true;
  return nlohmann::json::parse(text, nullptr, true, kAllowComments);
}

int format_number(const nlohmann::json& number) {
  return static_cast<int>(std::clamp<double>(number.get<double>(), 0, kAnyMinor));
}

/// Parses a number, or a list of the major and the minor number.
PackFormat one_format(const nlohmann::json& value, int minor) {
  if (!value.is_array()) return {format_number(value), minor};
  return {format_number(value.at(0)), value.size() > 1 ? format_number(value[1]) : minor};
}

/// Before 1.21.9 a range is under `key`: a number, a list of two, or an object.
PackFormats format_range(const nlohmann::json& owner, const char* key) {
  if (owner.contains("min_format") && owner.contains("max_format")) {
    return {one_format(owner["min_format"], 0), one_format(owner["max_format"], kAnyMinor)};
  }
  const nlohmann::json& range = owner.at(key);
  const auto end = [&](int place, const char* name) {
    if (range.is_object()) return format_number(range.at(name));
    return format_number(range.is_array() ? range.at(place) : range);
  };
  return {{end(0, "min_inclusive"), 0}, {end(1, "max_inclusive"), kAnyMinor}};
}

}  // namespace

Result<PackMeta> PackMeta::parse(Bytes json) {
  PackMeta meta;
  try {
    const nlohmann::json root = parse_leniently(json);
    const nlohmann::json& pack = root.at("pack");
    meta.formats = format_range(pack, pack.contains("supported_formats") ? "supported_formats" : "pack_format");
    if (!root.contains("overlays")) return meta;
    for (const nlohmann::json& entry : root["overlays"].at("entries")) {
      meta.overlays.push_back({entry.at("directory").get<std::string>(), format_range(entry, "formats")});
    }
  } catch (const nlohmann::json::exception& error) {
    if (as_text(json).find("\"overlays\"") == std::string_view::npos) return meta;
    return fail(ErrorCode::damaged, "its overlays cannot be read: {}", error.what());
  }
  return meta;
}

std::vector<std::string> PackMeta::overlays_for(std::optional<PackFormat> game) const {
  const PackFormat format = game.value_or(std::max(formats.oldest, std::min(formats.newest, kNewestKnownFormat)));
  std::vector<std::string> folders;
  for (const auto& [folder, range] : overlays) {
    // A game's minor number is known only from its jar.
    const bool is_too_new = game ? format > range.newest : format.major > range.newest.major;
    if (format >= range.oldest && !is_too_new) folders.push_back(folder);
  }
  return folders;
}

std::optional<PackFormat> parse_game_format(Bytes json) {
  try {
    const nlohmann::json root = parse_leniently(json);
    const nlohmann::json& version = root.at("pack_version");
    if (!version.is_object()) return PackFormat{format_number(version)};
    if (version.contains("resource")) return PackFormat{format_number(version["resource"])};
    return PackFormat{format_number(version.at("resource_major")), format_number(version.at("resource_minor"))};
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace cairn
