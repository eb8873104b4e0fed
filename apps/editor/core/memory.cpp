#include "core/memory.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cairn/blocks.hpp"
#include "common/values.hpp"
#include "kit/errors.hpp"
#include "work/aim.hpp"

namespace cairn::editor {
namespace {

using nlohmann::json;

json json_of(const Camera& camera) {
  const auto vector = [](Vec3d v) { return json{v.x, v.y, v.z}; };
  return {{"eye", vector(camera.eye)}, {"target", vector(camera.target)}, {"fov", camera.fov_degrees}};
}

Camera camera_of(const json& given) {
  const auto vector = [](const json& v) {
    return Vec3d(v.at(0).get<double>(), v.at(1).get<double>(), v.at(2).get<double>());
  };
  return {.eye = vector(given.at("eye")), .target = vector(given.at("target")), .fov_degrees = given.at("fov")};
}

Result<Ink> ink_of(const std::string& text) {
  const auto as_ink = [](const auto& value) -> Result<Ink> { return Ink(value); };
  return text.starts_with('#') ? cli::color_value().parse(text).and_then(as_ink)
                               : block_material(text).and_then(as_ink);
}

/// A path need not be UTF-8.
std::string text_of(const json& value) { return value.dump(2, ' ', false, json::error_handler_t::replace) + '\n'; }

}  // namespace

std::string ink_text(const Ink& ink) {
  const Material* material = std::get_if<Material>(&ink);
  if (material != nullptr && !material->block.empty()) return material->block;
  const Color color = color_of(ink);
  return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

Session Session::fresh(const Snapshot& world) {
  constexpr std::array<const char*, kSlots> kColors{"#d9483b", "#f09a36", "#f4d84b", "#5da546", "#3d84d6",
                                                    "#8f5bc4", "#8a6242", "#8d9096", "#f4f1ea"};
  constexpr std::array<const char*, kSlots> kBlocks{"stone_bricks", "cobblestone", "oak_planks", "bricks",   "glass",
                                                    "grass_block",  "sand",        "white_wool", "glowstone"};
  const bool of_blocks =
      std::ranges::any_of(world.materials(), [](const Material& each) { return !each.block.empty(); });
  Session session;
  std::ranges::transform(of_blocks ? kBlocks : kColors, session.slots.begin(),
                         [](const char* text) { return ink_of(text).value(); });
  return session;
}

Result<void> Session::read(const Path& path) {
  CAIRN_ASSIGN(auto file, read_json(path));
  try {
    if (file.contains("camera")) camera = camera_of(file["camera"]);
    for (const json& each : file["saved"]) saved.push_back({each.at("name"), camera_of(each)});
    for (std::size_t slot = 0; slot < std::min(slots.size(), file["slots"].size()); ++slot) {
      slots[slot] = ink_of(file["slots"][slot]).value_or(slots[slot]);
    }
  } catch (const json::exception& error) {
    return failure(ErrorCode::damaged, "{}: {}", path.string(), error.what());
  }
  return {};
}

std::string Session::text() const {
  json file = json::object();
  if (camera) file["camera"] = json_of(*camera);
  for (const SavedCamera& each : saved) file["saved"].emplace_back(json_of(each.camera))["name"] = each.name;
  for (const Ink& ink : slots) file["slots"].push_back(ink_text(ink));
  return text_of(file);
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
  return write_text(folders.data / "recent.json", text_of(list));
}

}  // namespace cairn::editor
