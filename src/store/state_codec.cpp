#include "store/state_codec.hpp"

#include <cmath>

#include "base/error.hpp"
#include "store/node_codec.hpp"
#include "world/generation.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxTiers = 32;

tl::unexpected<Error> malformed_state() { return fail(ErrorCode::damaged, "its content breaks the format's rules"); }

void put_camera(Blob& out, const std::optional<Camera>& camera) {
  out.push_back(camera ? 1 + static_cast<std::uint8_t>(camera->projection) : 0);
  if (!camera) return;
  put(out, std::array{camera->eye, camera->target, camera->up});
  put(out, std::array{camera->fov_degrees, camera->height});
}

bool read_camera(Cursor& input, std::optional<Camera>& camera) {
  const auto kind = input.read<std::uint8_t>();
  if (kind == 0) return true;
  const auto n = input.read<std::array<double, 11>>();
  camera = {.eye = {n[0], n[1], n[2]},
            .target = {n[3], n[4], n[5]},
            .up = {n[6], n[7], n[8]},
            .projection = kind == 1 ? Projection::perspective : Projection::orthographic,
            .fov_degrees = n[9],
            .height = n[10]};
  return kind <= 2;
}

/// How a step's tiers were made.
enum class StoredRule : std::uint8_t { outdated_silhouette, majority, silhouette };

StoredRule stored_rule(const WorldState& state) {
  if (state.lod_rule == LodRule::majority) return StoredRule::majority;
  return state.has_outdated_tiers ? StoredRule::outdated_silhouette : StoredRule::silhouette;
}

/// The tags of the fields that follow a state's tiers.
enum class StateField : std::uint8_t { minecraft_source = 1, metadata_tree, generator, lighting };

void put_field(Blob& out, StateField tag, const Blob& content) {
  put_varint(out, static_cast<std::uint64_t>(tag));
  put_text(out, as_text(content));
}

void put_root(Blob& out, const Index& index, const MaterialNames& names) {
  out.push_back(static_cast<std::uint8_t>(index.root().level));
  put(out, index.root().origin);
  encode_node(*index.root().node, names, out);
}

template <typename T>
void put_optional(Blob& out, const std::optional<T>& value) {
  out.push_back(value ? 1 : 0);
  if (value) put(out, *value);
}

template <typename T>
std::optional<T> read_optional(Cursor& input) {
  return input.read<std::uint8_t>() != 0 ? std::optional(input.read<T>()) : std::nullopt;
}

Blob encode_minecraft_source(const MinecraftSource& source) {
  Blob out;
  put(out, source.data_version);
  put(out, source.extent);
  put_text(out, source.dimension);
  out.push_back(source.is_save ? 1 : 0);
  put(out, source.seed_hash);
  for (const auto& point : {source.spawn, source.anchor, source.copied_from}) put_optional(out, point);
  return out;
}

MinecraftSource read_minecraft_source(Cursor& input) {
  MinecraftSource source{.data_version = input.read<int>(), .extent = input.read<Box>(), .dimension = read_text(input)};
  source.is_save = input.read<std::uint8_t>() != 0;
  source.seed_hash = input.read<std::uint32_t>();
  for (auto* point : {&source.spawn, &source.anchor, &source.copied_from}) *point = read_optional<Vec3i>(input);
  return source;
}

Blob encode_lighting(const StoredLighting& lighting) {
  const Sky& sky = lighting.sky;
  Blob out;
  put(out, sky.kind);
  put(out, std::array{sky.color, sky.sun_color});
  put(out, lighting.sun);
  put(out, std::array{sky.strength, sky.sun_degrees, lighting.haze, lighting.exposure, lighting.bloom});
  put_optional(out, sky.hour);
  put_optional(out, sky.sun_strength);
  put_optional(out, lighting.background);
  put_optional(out, lighting.ground ? std::optional(lighting.ground->color) : std::nullopt);
  if (lighting.ground) put_optional(out, lighting.ground->height);
  return out;
}

/// The renderer checks the ranges of the numbers.
std::optional<StoredLighting> read_lighting(Cursor& input) {
  StoredLighting lighting;
  Sky& sky = lighting.sky;
  sky.kind = input.read<SkyKind>();
  for (Color* color : {&sky.color, &sky.sun_color}) *color = input.read<Color>();
  bool is_valid = sky.kind <= SkyKind::end && sky.kind != SkyKind::map;
  for (double* value : {&lighting.sun.x, &lighting.sun.y, &lighting.sun.z, &sky.strength, &sky.sun_degrees,
                        &lighting.haze, &lighting.exposure, &lighting.bloom}) {
    *value = input.read<double>();
    is_valid = is_valid && std::isfinite(*value);
  }
  sky.hour = read_optional<double>(input);
  sky.sun_strength = read_optional<double>(input);
  lighting.background = read_optional<Color>(input);
  if (const auto color = read_optional<Color>(input)) lighting.ground = Ground{*color, read_optional<double>(input)};
  return is_valid ? std::optional(lighting) : std::nullopt;
}

Result<Index::Root> read_root(Cursor& input, int tier, const MaterialNames& names) {
  const int level = input.read<std::uint8_t>();
  const auto origin = input.read<Vec3i>();
  if (level > kMaxLevel) return malformed_state();
  const Box cells = kAllChunks.at_tier(std::min(tier + 2 * level, 31));
  if (!Box{kAllChunks.min - 3, kAllChunks.max}.contains(origin)) return malformed_state();
  CAIRN_ASSIGN(Node node, decode_node(input, level, names));
  bool inside = true;
  for_each_bit(node.occupied, [&](int number) { inside = inside && cells.contains(origin + child_position(number)); });
  if (!inside) return malformed_state();
  return Index::Root{std::make_shared<const Node>(std::move(node)), level, origin};
}

Result<void> read_field(Cursor& input, const MaterialNames& names, const std::shared_ptr<ChunkSource>& source,
                        WorldState& state) {
  const std::uint64_t tag = read_varint(input);
  Cursor content(input.take(read_varint(input)));
  if (tag == static_cast<std::uint64_t>(StateField::minecraft_source)) {
    state.source.minecraft = read_minecraft_source(content);
  } else if (tag == static_cast<std::uint64_t>(StateField::metadata_tree)) {
    const auto kind = content.read<Metadata>();
    if (kind > Metadata::listed_cells) return malformed_state();
    CAIRN_ASSIGN(Index::Root root, read_root(content, 0, names));
    state.set_tree(kind, Index(std::move(root), source, kMetadataTier));
    if (state.tree(kind).is_endless()) return malformed_state();
  } else if (tag == static_cast<std::uint64_t>(StateField::generator)) {
    state.endless = Endless{.generator = read_text(content), .bounds = content.read<Box>()};
    if (!check_endless(*state.endless)) return malformed_state();
  } else if (tag == static_cast<std::uint64_t>(StateField::lighting)) {
    state.source.lighting = read_lighting(content);
    if (!state.source.lighting) return malformed_state();
  } else {
    return malformed_state();
  }
  return used_up(content) ? Result<void>() : malformed_state();
}

}  // namespace

void put_counts(Blob& out, const TierCounts* counts, const MaterialNames& names) {
  out.push_back(counts != nullptr ? 1 : 0);
  if (counts == nullptr) return;
  std::map<MaterialName, std::uint64_t> named;
  for (const auto& [id, cells] : counts->materials) named[names.name(id)] += cells;
  std::erase_if(named, [](const auto& entry) { return entry.second == 0; });
  put_varint(out, counts->exposed_faces);
  put_varint(out, named.size());
  for (const auto& [name, cells] : named) {
    put(out, name);
    put_varint(out, cells);
  }
}

std::optional<TierCounts> read_counts(Cursor& input, const MaterialNames& names) {
  if (input.read<std::uint8_t>() == 0) return std::nullopt;
  TierCounts counts{.exposed_faces = read_varint(input)};
  bool known = true;
  std::map<std::uint32_t, std::uint64_t> by_id;
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    const auto material = names.voxel(input.read<MaterialName>());
    const std::uint64_t cells = read_varint(input);
    if (material) by_id[material->material_id()] = cells;
    known = known && material.has_value();
  }
  for (const auto& [id, cells] : by_id) counts.materials[id] = cells;
  return known ? std::optional(std::move(counts)) : std::nullopt;
}

Result<void> check_metres_per_voxel(double metres) {
  if (std::isfinite(metres) && metres > 0) return {};
  return fail(ErrorCode::invalid_argument, "a voxel cannot be {} metres wide", metres);
}

Blob encode_state(const WorldState& state, const MaterialNames& names) {
  Blob out;
  put(out, stored_rule(state));
  put(out, state.metres_per_voxel);
  put_text(out, state.source.format == "cairn" ? state.source.converted_from : state.source.format);
  put_camera(out, state.source.camera);
  put_varint(out, state.source.skipped.size());
  for (const auto& [reason, count] : state.source.skipped) {
    put_text(out, reason);
    put_varint(out, count);
  }
  put_varint(out, state.tiers.size());
  for (const Index& index : state.tiers) {
    put_root(out, index, names);
    put_counts(out, index.counts(), names);
  }
  if (state.source.minecraft != MinecraftSource{})
    put_field(out, StateField::minecraft_source, encode_minecraft_source(state.source.minecraft));
  if (state.endless) {
    Blob generator;
    put_text(generator, state.endless->generator);
    put(generator, state.endless->bounds);
    put_field(out, StateField::generator, generator);
  }
  if (state.source.lighting) put_field(out, StateField::lighting, encode_lighting(*state.source.lighting));
  for (const auto& [kind, index] : state.metadata) {
    Blob tree{static_cast<std::uint8_t>(kind)};
    put_root(tree, index, names);
    put_field(out, StateField::metadata_tree, tree);
  }
  return out;
}

Result<WorldState> decode_state(Bytes bytes, const MaterialNames& names, const std::shared_ptr<ChunkSource>& source) {
  Cursor input(bytes);
  WorldState state{.tiers = {}, .material_table = names.table()};
  const auto rule = input.read<StoredRule>();
  state.lod_rule = rule == StoredRule::majority ? LodRule::majority : LodRule::silhouette;
  state.has_outdated_tiers = rule == StoredRule::outdated_silhouette;
  state.metres_per_voxel = input.read<double>();
  state.source = {.format = "cairn", .converted_from = read_text(input)};
  if (rule > StoredRule::silhouette || !check_metres_per_voxel(state.metres_per_voxel) ||
      !read_camera(input, state.source.camera)) {
    return malformed_state();
  }
  for (std::uint64_t left = read_varint(input); left != 0 && !input.overran(); --left) {
    const std::string reason = read_text(input);
    state.source.skipped[reason] = read_varint(input);
  }
  const std::uint64_t tiers = read_varint(input);
  if (tiers == 0 || tiers > kMaxTiers) return malformed_state();
  for (int tier = 0; std::cmp_less(tier, tiers); ++tier) {
    CAIRN_ASSIGN(Index::Root root, read_root(input, tier, names));
    Index index(std::move(root), source, tier);
    if (auto counts = read_counts(input, names)) index = index.with_counts(std::move(*counts));
    state.tiers.push_back(std::move(index));
  }
  while (input.remaining() != 0) CAIRN_TRY(read_field(input, names, source, state));
  if (!used_up(input) || (!state.endless && std::ranges::any_of(state.tiers, &Index::is_endless)))
    return malformed_state();
  return state;
}

}  // namespace cairn
