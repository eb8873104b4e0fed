#include "formats/gltf/gltf_losses.hpp"

#include <fmt/core.h>

#include <set>

#include "base/losses.hpp"

namespace cairn::gltf {
namespace {

/// Whether Cairn reads the extension, or can ignore it and count what it adds as lost.
bool is_known_extension(std::string_view name) {
  constexpr auto kRead = std::to_array<std::string_view>({"EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
                                                          "KHR_draco_mesh_compression", "KHR_mesh_quantization",
                                                          "KHR_node_visibility", "KHR_texture_transform", "MSFT_lod"});
  return std::ranges::count(kRead, name) != 0 || name.starts_with("KHR_materials_") ||
         name.find("_lights_") != std::string_view::npos;
}

/// Whether `owner` has extras other than those that describe something which is read or counted.
bool has_custom_properties(const Json& owner) {
  const Json& extras = member(owner, "extras");
  return extras.size() > extras.count("MSFT_screencoverage") + extras.count("targetNames");
}

std::uint64_t lights_of(const Json& owner) {
  std::uint64_t lights = 0;
  for (const auto& item : member(owner, "extensions").items()) {
    if (item.key().find("_lights_") != std::string::npos) ++lights;
  }
  return lights;
}

void count_in_mesh(const Json& mesh, Losses& skipped) {
  std::set<std::string> attributes;
  std::size_t targets = 0;
  for (const Json& primitive : member(mesh, "primitives")) {
    targets = std::max(targets, member(primitive, "targets").size());
    for (const auto& item : member(primitive, "attributes").items()) {
      const std::string& name = item.key();
      if (name.starts_with('_') || (name.starts_with("COLOR_") && name != "COLOR_0")) attributes.insert(name);
    }
  }
  add_loss(skipped, "morph_targets", targets);
  add_loss(skipped, "vertex_attributes", attributes.size());
  if (has_custom_properties(mesh)) add_loss(skipped, "custom_properties");
}

/// Adds the meshes of the coarser levels of detail below `nodes`. They only repeat the finest, and so are no loss.
void add_coarser_meshes(const Asset& asset, std::vector<const Json*> nodes, std::set<const Json*>& meshes) {
  std::set<const Json*> seen(nodes.begin(), nodes.end());
  while (!nodes.empty()) {
    const Json& node = *nodes.back();
    nodes.pop_back();
    if (node.contains("mesh")) meshes.insert(&asset.item("meshes", member(node, "mesh")));
    for (const Json* list : {&member(node, "children"), &member(extension(node, "MSFT_lod"), "ids")}) {
      for (const Json& index : *list) {
        if (const Json* next = &asset.item("nodes", index); seen.insert(next).second) nodes.push_back(next);
      }
    }
  }
}

}  // namespace

void check_readable(const Json& root) {
  const auto version = root.at("asset").at("version").get<std::string>();
  if (!version.starts_with("2."))
    throw Refusal(fmt::format("this is glTF {}; Cairn reads version 2", quotable(version)), ErrorCode::unsupported);
  for (const Json& required : member(root, "extensionsRequired")) {
    const auto name = required.get<std::string>();
    if (is_known_extension(name)) continue;
    throw Refusal(
        fmt::format("it requires the extension {}, which Cairn lacks; export it without that", quotable(name)),
        ErrorCode::unsupported);
  }
}

void count_unread(const Asset& asset, std::span<const Json* const> placed, Losses& skipped) {
  const Json& root = asset.root();
  std::set<const Json*> meshes;
  for (const Json* node : placed) {
    if (node->contains("camera")) add_loss(skipped, "cameras");
    if (has_custom_properties(*node)) add_loss(skipped, "custom_properties");
    add_loss(skipped, "lights", lights_of(*node));
    if (node->contains("mesh")) meshes.insert(&asset.item("meshes", member(*node, "mesh")));
  }
  for (const Json* mesh : meshes) count_in_mesh(*mesh, skipped);
  add_coarser_meshes(asset, {placed.begin(), placed.end()}, meshes);
  add_loss(skipped, "unused_models", member(root, "meshes").size() - meshes.size());

  for (std::uint64_t number = 0; const Json& scene : member(root, "scenes")) {
    if (number++ == whole(root, "scene", 0)) {
      add_loss(skipped, "lights", lights_of(scene));
    } else if (!member(scene, "nodes").empty()) {
      add_loss(skipped, "other_scenes");
    }
  }
  add_loss(skipped, "animations", member(root, "animations").size());
  add_loss(skipped, "skins", member(root, "skins").size());
  add_loss(skipped, "material_variants", member(extension(root, "KHR_materials_variants"), "variants").size());
  for (const Json& name : member(root, "extensionsUsed")) {
    if (!is_known_extension(name.get<std::string>())) add_loss(skipped, "unknown_extensions");
  }
}

}  // namespace cairn::gltf
