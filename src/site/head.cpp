#include "site/head.hpp"

#include <set>

#include "scene/scene_data.hpp"
#include "store/state_codec.hpp"

namespace cairn::published {
namespace {

// A head's first link is to its materials. Its records are the world's state and the scene.
constexpr std::size_t kHeadRecords = 2;

Index with_root_node(const Index& index, Node node, std::shared_ptr<ChunkSource> source, int tier) {
  return {{std::make_shared<const Node>(std::move(node)), index.root().level, index.root().origin},
          std::move(source),
          tier};
}

void put_lights(Blob& out, std::span<const Light> lights) {
  put_varint(out, lights.size());
  for (const Light& light : lights) {
    put(out, std::array{light.position, light.direction});
    put(out, light.color);
    put(out, std::array{light.intensity, light.cone_degrees, light.softness});
  }
}

std::vector<Light> read_lights(Cursor& input) {
  std::vector<Light> lights;
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    const auto [position, direction] = input.read<std::array<Vec3d, 2>>();
    const auto color = input.read<Color>();
    const auto [intensity, cone, softness] = input.read<std::array<double, 3>>();
    lights.push_back({position, color, intensity, direction, cone, softness});
  }
  return lights;
}

/// Each object has a name, a transform and a count of levels. With no levels, its model's link follows.
Result<Blob> encode_scene(const SceneData& scene, Links& links, const ModelWriter& write_model) {
  Blob out;
  put_lights(out, scene.lights);
  const auto put_model = [&](const std::optional<Snapshot>& model) -> Result<void> {
    CAIRN_ASSIGN(const PackName name, write_model(model.value_or(Snapshot())));
    put_varint(out, links.add(name));
    return {};
  };
  for (const SceneObject& object : scene.objects) {
    if (!object.alive || object.group_id) continue;
    const LodGroup* group = object.model ? nullptr : &scene.groups[scene.group_of_slot[slot_of(object.id)]];
    if (group != nullptr && group->levels.empty()) continue;
    put_text(out, object.name);
    put(out, object.transform);
    put_varint(out, group != nullptr ? group->levels.size() : 0);
    if (group == nullptr) {
      CAIRN_TRY(put_model(object.model));
      continue;
    }
    put_varint(out, group->thresholds.size());
    for (const double threshold : group->thresholds) put(out, threshold);
    for (const ObjectId level : group->levels) {
      put(out, scene.objects[slot_of(level)].transform);
      CAIRN_TRY(put_model(scene.objects[slot_of(level)].model));
    }
  }
  return out;
}

Result<void> read_object(Cursor& input, const std::map<std::uint64_t, Snapshot>& models, Scene& scene) {
  const auto read_model = [&]() -> Result<Snapshot> {
    const auto found = models.find(read_varint(input));
    if (found == models.end() || input.overran()) return malformed_pack();
    return found->second;
  };
  std::string name = read_text(input);
  const auto transform = input.read<Transform>();
  const std::uint64_t levels = read_varint(input);
  if (levels == 0) {
    CAIRN_ASSIGN(Snapshot model, read_model());
    CAIRN_TRY(scene.add_object(std::move(model), transform, std::move(name)));
    return {};
  }
  std::vector<double> thresholds;
  for (Cursor listed(input.take(read_varint(input), sizeof(double))); listed.remaining() != 0;)
    thresholds.push_back(listed.read<double>());
  CAIRN_ASSIGN(const ObjectId group, scene.add_group(std::move(thresholds), transform, std::move(name)));
  for (std::uint64_t level = 0; level < levels; ++level) {
    const auto own = input.read<Transform>();
    CAIRN_ASSIGN(Snapshot model, read_model());
    CAIRN_TRY(scene.add_level(group, std::move(model), own));
  }
  return {};
}

Result<PackContent> content_of_head(PackSource& source, const PackName& head) {
  CAIRN_ASSIGN(PackContent content, source.content(head));
  if (content.links.empty() || content.records.size() != kHeadRecords) return malformed_pack();
  return content;
}

Result<Snapshot> open_world(const std::shared_ptr<PackSource>& source, const PackName& head) {
  CAIRN_ASSIGN(std::vector<Material> materials, materials_of_head(*source, head));
  source->use_materials(std::make_shared<const MaterialList>(std::move(materials)));
  CAIRN_ASSIGN(WorldState state, world_of_head(source, head));
  return Internals::snapshot(std::move(state));
}

}  // namespace

std::uint32_t Links::add(const PackName& name) {
  const auto [entry, is_new] = by_path_.try_emplace(name.path(), static_cast<std::uint32_t>(links_.size()));
  if (is_new) links_.push_back(name);
  return entry->second;
}

Node Links::stored(Node node) {
  for (Slot& slot : node.children) {
    StoredKey* key = std::get_if<StoredKey>(&slot.content);
    if (key == nullptr) continue;
    const Address address = Address::of(*key);
    const auto [entry, is_new] = by_number_.try_emplace(address.pack);
    if (is_new) entry->second = add(source_.pack_name(address.pack));
    *key = Address{entry->second, address.record}.key(level_of(*key));
  }
  return node;
}

PackContent materials_content(std::span<const Material> materials) {
  std::set<std::string> definitions;
  for (const Material& material : materials) definitions.emplace(as_text(encode_material(material)));
  PackContent content;
  for (const std::string& definition : definitions) content.records.emplace_back(definition.begin(), definition.end());
  return content;
}

Result<PackContent> head_content(const WorldState& world, const PackName& materials, const PackSource& source,
                                 const Scene& scene, const ModelWriter& write_model) {
  Links links(source);
  links.add(materials);
  // Whatever is not named here, such as the seed's hash and the counts of what was skipped, stays unpublished.
  const Source& from = world.source;
  WorldState stored{.tiers = {},
                    .source = {.format = from.format,
                               .camera = from.camera,
                               .converted_from = from.converted_from,
                               .lighting = from.lighting,
                               .minecraft = {.dimension = from.minecraft.dimension, .spawn = from.minecraft.spawn}},
                    .lod_rule = world.lod_rule,
                    .metres_per_voxel = world.metres_per_voxel};
  for (const Index& tier : world.tiers)
    stored.tiers.push_back(with_root_node(tier, links.stored(*tier.root().node), nullptr, 0));
  CAIRN_ASSIGN(Blob objects, encode_scene(data_of(scene), links, write_model));
  return PackContent{links.take(), {encode_state(stored, source.names()), std::move(objects)}};
}

PackContent model_content(std::span<const std::pair<PackName, Blob>> packs) {
  PackContent content;
  for (const auto& [name, file] : packs) {
    Blob& record = content.records.emplace_back();
    put_pack_name(record, name);
    put_bytes(record, file);
  }
  return content;
}

Result<Snapshot> open_model(const PackContent& model) {
  constexpr std::uint64_t kMostDecodedBytes = 16 << 20;
  auto files = std::make_shared<std::map<std::string, Blob>>();
  PackName last;
  for (const Blob& record : model.records) {
    Cursor input(record);
    last = read_pack_name(input);
    const Bytes file = input.rest();
    (*files)[last.path()].assign(file.begin(), file.end());
  }
  const auto load = [files](const PackName& name) -> Result<Blob> {
    const auto found = files->find(name.path());
    if (found == files->end()) return malformed_pack();
    return found->second;
  };
  return open_world(std::make_shared<PackSource>(kMostDecodedBytes, load), last);
}

Result<std::vector<Material>> materials_of_head(PackSource& source, const PackName& head) {
  CAIRN_ASSIGN(const PackContent content, content_of_head(source, head));
  CAIRN_ASSIGN(const PackContent listed, source.content(content.links.front()));
  std::vector<Material> materials;
  for (const Blob& definition : listed.records) {
    std::optional<Material> material = decode_material(definition);
    if (!material) return malformed_pack();
    materials.push_back(std::move(*material));
  }
  return materials;
}

Result<WorldState> world_of_head(const std::shared_ptr<PackSource>& source, const PackName& head) {
  CAIRN_ASSIGN(const PackContent content, content_of_head(*source, head));
  CAIRN_ASSIGN(WorldState state, decode_state(content.records[0], source->names(), nullptr));
  if (state.endless || !state.metadata.empty()) return malformed_pack();
  for (int number = 0; Index & tier : state.tiers) {
    CAIRN_ASSIGN(Node node, source->resolved(*tier.root().node, content.links));
    tier = with_root_node(tier, std::move(node), source, number++);
  }
  return state;
}

Result<Scene> open_head(const std::shared_ptr<PackSource>& source, const PackName& head) {
  CAIRN_ASSIGN(const PackContent content, content_of_head(*source, head));
  // They are all needed soon, and can be fetched together.
  for (const PackName& link : content.links) source->want(link);
  std::map<std::uint64_t, Snapshot> models;
  for (std::size_t link = 0; link < content.links.size(); ++link) {
    if (content.links[link].kind != PackKind::model) continue;
    CAIRN_ASSIGN(models[link], source->content(content.links[link]).and_then(open_model));
  }
  CAIRN_ASSIGN(Snapshot world, open_world(source, head));
  Scene scene(std::move(world));
  Cursor input(content.records[1]);
  CAIRN_TRY(scene.set_lights(read_lights(input)));
  while (input.remaining() != 0) CAIRN_TRY(read_object(input, models, scene));
  return scene;
}

}  // namespace cairn::published
