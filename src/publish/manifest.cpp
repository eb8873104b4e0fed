#include "publish/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cairn::published {
namespace {

using ManifestJson = nlohmann::json;

ManifestJson json_of_box(const Box& box) { return {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z}; }

/// The library's own conversion is undefined for a number that does not fit.
int int_of_json(const ManifestJson& json) {
  return static_cast<int>(std::clamp(json.get<double>(), -0x1p31, 0x1p31 - 1));
}

Box box_of_json(const ManifestJson& json) {
  const auto at = [&](std::size_t i) { return int_of_json(json.at(i)); };
  return {{at(0), at(1), at(2)}, {at(3), at(4), at(5)}};
}

PackName name_of_json(const ManifestJson& json) {
  return PackName::of_path(json.get<std::string>()).value_or(PackName{});
}

ManifestJson json_of_marker(const Marker& marker) {
  ManifestJson json{{"name", marker.name},
                    {"position", {marker.position.x, marker.position.y, marker.position.z}},
                    {"dimension", marker.dimension}};
  if (!marker.description.empty()) json["description"] = marker.description;
  if (const auto color = marker.color) json["color"] = fmt::format("#{:02x}{:02x}{:02x}", color->r, color->g, color->b);
  return json;
}

ManifestJson json_of_version(const SiteVersion& version) {
  ManifestJson json{{"worlds", ManifestJson::array()}, {"tier", version.tier}, {"keepHidden", version.keep_hidden}};
  for (const SiteWorld& world : version.worlds)
    json["worlds"].push_back(
        {{"dimension", world.dimension}, {"head", world.head.path()}, {"bounds", json_of_box(world.bounds)}});
  if (version.textures) json["textures"] = version.textures->path();
  if (version.region) json["region"] = json_of_box(*version.region);
  if (version.until != 0) json["until"] = version.until;
  return json;
}

SiteVersion version_of_json(const ManifestJson& json) {
  SiteVersion version{.tier = int_of_json(json.at("tier")),
                      .keep_hidden = json.at("keepHidden"),
                      .until = static_cast<std::int64_t>(std::clamp(json.value("until", 0.0), -0x1p53, 0x1p53))};
  for (const ManifestJson& world : json.at("worlds"))
    version.worlds.push_back({world.at("dimension"), name_of_json(world.at("head")), box_of_json(world.at("bounds"))});
  if (json.contains("textures")) version.textures = name_of_json(json.at("textures"));
  if (json.contains("region")) version.region = box_of_json(json.at("region"));
  return version;
}

}  // namespace

std::string manifest_text(const Manifest& manifest) {
  ManifestJson json{{"viewer", manifest.viewer}, {"title", manifest.title}, {"markers", ManifestJson::array()}};
  for (const Marker& marker : manifest.markers) json["markers"].push_back(json_of_marker(marker));
  for (const SiteVersion& version : manifest.versions) json["versions"].push_back(json_of_version(version));
  return json.dump(-1, ' ', false, ManifestJson::error_handler_t::replace) + '\n';
}

std::vector<SiteVersion> versions_in(std::string_view manifest) try {
  const ManifestJson json = ManifestJson::parse(manifest);
  std::vector<SiteVersion> versions;
  for (const ManifestJson& version : json.at("versions")) versions.push_back(version_of_json(version));
  return versions;
} catch (const ManifestJson::exception&) {
  return {};
}

}  // namespace cairn::published
