#include "core/memory.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "cairn/blocks.hpp"
#include "common/text.hpp"
#include "common/values.hpp"
#include "core/palette.hpp"
#include "kit/errors.hpp"
#include "kit/json_fields.hpp"
#include "work/aim.hpp"

namespace cairn::editor {
namespace {

using nlohmann::json;

json json_of(Vec3d v) { return {v.x, v.y, v.z}; }
Vec3d vector_of(const json& v) { return {v.at(0).get<double>(), v.at(1).get<double>(), v.at(2).get<double>()}; }

json json_of(const Camera& camera) {
  json made{{"eye", json_of(camera.eye)}, {"target", json_of(camera.target)}, {"fov", camera.fov_degrees}};
  if (camera.projection == Projection::orthographic) made["height"] = camera.height;
  return made;
}

Camera camera_of(const json& given) {
  Camera camera{
      .eye = vector_of(given.at("eye")), .target = vector_of(given.at("target")), .fov_degrees = given.at("fov")};
  if (given.contains("height")) camera.projection = Projection::orthographic;
  camera.height = given.value("height", camera.height);
  return camera;
}

Result<Ink> ink_of(const std::string& text) {
  const auto as_ink = [](const auto& value) -> Result<Ink> { return Ink(value); };
  return text.starts_with('#') ? cli::color_value().parse(text).and_then(as_ink)
                               : block_material(text).and_then(as_ink);
}

constexpr std::array<std::pair<const char*, float Material::*>, 8> kFinishFields{
    {{"opacity", &Material::opacity},
     {"emission", &Material::emission},
     {"roughness", &Material::roughness},
     {"metalness", &Material::metalness},
     {"ior", &Material::ior},
     {"absorption", &Material::absorption},
     {"scattering", &Material::scattering},
     {"anisotropy", &Material::anisotropy}}};

/// A colour or a block is text, and any other material is an object.
json json_of(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  if (material == nullptr || !material->block.empty()) return ink_text(ink);
  json made{{"color", ink_text(ink)}};
  for (const auto& [name, field] : kFinishFields) {
    if (material->*field != Material{}.*field) made[name] = material->*field;
  }
  write_optional(made, "index", material->palette_index);
  if (material->user_data != 0) made["user_data"] = material->user_data;
  return made;
}

Result<Ink> stored_ink(const json& given) {
  if (!given.is_object()) return ink_of(given);
  Material material{.user_data = given.value("user_data", std::int64_t{0})};
  CAIRN_ASSIGN(material.color, cli::color_value().parse(given.value("color", "")));
  for (const auto& [name, field] : kFinishFields) material.*field = given.value(name, material.*field);
  read_optional(given, "index", material.palette_index);
  CAIRN_TRY(validate(Add{Box{}, material}));
  return Ink(material);
}

json json_of(const Lighting& lighting) {
  json made{{"exposure", lighting.exposure},
            {"aperture", lighting.aperture},
            {"focus", lighting.focus},
            {"samples", lighting.samples}};
  write_optional(made, "minute", lighting.minute);
  write_optional(made, "ground", lighting.ground);
  if (lighting.sky == Lighting::SkyChoice::even) made["sky"] = ink_text(lighting.sky_color);
  return made;
}

Lighting lighting_of(const json& given) {
  Lighting lighting;
  lighting.exposure = std::clamp(given.value("exposure", lighting.exposure), -16.0, 16.0);
  lighting.aperture = std::max(given.value("aperture", lighting.aperture), 0.0);
  lighting.focus = std::max(given.value("focus", lighting.focus), 0.1);
  lighting.samples = std::clamp(given.value("samples", lighting.samples), 1, kMaxPathSamples);
  if (given.contains("minute")) lighting.minute = std::clamp(given["minute"].get<int>(), 0, 24 * 60);
  read_optional(given, "ground", lighting.ground);
  if (const auto color = cli::color_value().parse(given.value("sky", ""))) {
    lighting.sky = Lighting::SkyChoice::even;
    lighting.sky_color = *color;
  }
  return lighting;
}

void read_inks(json& file, Session& session) {
  for (std::size_t slot = 0; slot < std::min(session.slots.size(), file["slots"].size()); ++slot)
    session.slots[slot] = stored_ink(file["slots"][slot]).value_or(session.slots[slot]);
  std::vector<Material> palette;
  for (const json& each : file["palette"]) {
    if (const Result<Ink> ink = stored_ink(each)) palette.push_back(entry_of_ink(*ink));
  }
  if (!palette.empty()) session.palette = std::move(palette);
}

}  // namespace

std::string ink_text(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  if (material != nullptr && !material->block.empty()) return material->block;
  return fmt::format("#{}", cli::color_text(color_of(ink)));
}

bool has_blocks(const Snapshot& world) {
  return std::ranges::any_of(world.materials(), [](const Material& each) { return !each.block.empty(); });
}

Session Session::fresh(const Snapshot& world) {
  constexpr std::array<const char*, kSlots> kColors{"#d9483b", "#f09a36", "#f4d84b", "#5da546", "#3d84d6",
                                                    "#8f5bc4", "#8a6242", "#8d9096", "#f4f1ea"};
  constexpr std::array<const char*, kSlots> kBlocks{"stone_bricks", "cobblestone", "oak_planks", "bricks",   "glass",
                                                    "grass_block",  "sand",        "white_wool", "glowstone"};
  constexpr double kWidestOnGrid = 64;
  const Box bounds = bounds_of(world);
  const Vec3d size = size_of(bounds);
  Session session{.floor = bounds.empty() ? 0 : bounds.min.y,
                  .has_grid = is_model(world) && std::max(size.x, size.z) <= kWidestOnGrid,
                  .symmetry = {.centre = middle_of(bounds)}};
  session.walker_height = std::clamp(session.walker_height / world.metres_per_voxel(), kShortestWalker, kTallestWalker);
  std::ranges::transform(has_blocks(world) ? kBlocks : kColors, session.slots.begin(),
                         [](const char* text) { return ink_of(text).value(); });
  return session;
}

Result<void> Session::read(const Path& path) {
  CAIRN_ASSIGN(auto file, read_json(path));
  try {
    if (file.contains("camera")) camera = camera_of(file["camera"]);
    for (const json& each : file["saved"]) saved.push_back({each.at("name"), camera_of(each)});
    read_inks(file, *this);
    floor = file.value("floor", floor);
    has_grid = file.value("grid", has_grid);
    if (file.contains("mirror")) symmetry = {vector_of(file["mirror"]), vector_of(file.at("mirror_centre"))};
    walker_height = std::clamp(file.value("walker_height", walker_height), kShortestWalker, kTallestWalker);
    if (file.contains("light")) lighting = lighting_of(file["light"]);
    if (file.contains("picture")) picture_size = Size{file["picture"].at(0), file["picture"].at(1)};
    turntable_frames = std::clamp(file.value("turntable_frames", turntable_frames), 2, kMostTurntableFrames);
  } catch (const json::exception& error) {
    return failure(ErrorCode::damaged, "{}: {}", path.string(), error.what());
  }
  return {};
}

std::string Session::text() const {
  json file{{"floor", floor},
            {"grid", has_grid},
            {"mirror", json_of(Vec3d(symmetry.axes))},
            {"mirror_centre", json_of(symmetry.centre)},
            {"walker_height", walker_height},
            {"light", json_of(lighting)},
            {"turntable_frames", turntable_frames}};
  if (picture_size) file["picture"] = {picture_size->width, picture_size->height};
  for (const Material& entry : palette.value_or(std::vector<Material>()))
    file["palette"].push_back(json_of(ink_of_entry(entry)));
  if (camera) file["camera"] = json_of(*camera);
  for (const SavedCamera& each : saved) file["saved"].emplace_back(json_of(each.camera))["name"] = each.name;
  for (const Ink& ink : slots) file["slots"].push_back(json_of(ink));
  return json_file_text(file);
}

std::vector<Path> read_recent(const Folders& folders) {
  std::vector<Path> recent;
  for (const json& each : read_json(folders.data / "recent.json").value_or(json())) {
    if (each.is_string()) recent.emplace_back(each.get<std::string>());
  }
  return recent;
}

Result<void> add_recent(const Folders& folders, const Path& input) {
  constexpr std::size_t kMost = 12;
  json list{input.string()};
  for (const Path& other : read_recent(folders)) {
    if (other != input && list.size() < kMost) list.push_back(other.string());
  }
  return write_text(folders.data / "recent.json", json_file_text(list));
}

}  // namespace cairn::editor
