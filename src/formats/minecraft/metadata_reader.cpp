#include "formats/minecraft/metadata_reader.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/losses.hpp"
#include "formats/minecraft/legacy_entities.hpp"
#include "nbt/nbt_writer.hpp"

namespace cairn::minecraft {
namespace {

/// `members` is `entity` itself, or the nested compound in which Sponge's version 3 keeps its members.
bool has_own_data(const Nbt& entity, const Nbt& members) {
  return std::ranges::any_of(members, [&](const Nbt& member) {
    const std::string_view key = member.name();
    if (key == "x" || key == "y" || key == "z" || key == "id" || key == "Id" || key == "Pos") return false;
    if (key == "Data" && member.type() == NbtType::compound) return has_own_data(entity, member);
    return member.holds_anything() && !matches("keepPacked ContentVersion", key) && !is_entity_state(entity, member);
  });
}

/// Copies a block entity or an entity without its position. Sponge's `Id` becomes the game's `id`, and the members that
/// Sponge's version 3 and structure files keep in a compound of their own are brought up.
Blob without_position(const Nbt& item) {
  const bool is_sponges = item["Id"].exists() && item["Pos"].exists();
  const Nbt& inner = item[is_sponges ? "Data" : "nbt"];
  const Nbt& members = inner.type() == NbtType::compound && (is_sponges || item["blockPos"].exists()) ? inner : item;
  NbtWriter out;
  out.open_compound("");
  if (is_sponges && !members["id"].exists()) out.copy("id", item["Id"]);
  for (const Nbt& member : members) {
    const std::string_view key = member.name();
    const bool is_position = key == "x" || key == "y" || key == "z" || key == "Pos";
    if (!is_position && !(is_sponges && (key == "Id" || key == "ContentVersion"))) out.copy(key, member);
  }
  out.close();
  return std::move(out.bytes());
}

std::optional<Vec3d> position_of(const Nbt& entity) {
  const Nbt& listed = entity[entity["Pos"].exists() ? "Pos" : "pos"];
  const auto z = listed.number_at(2);
  if (!z) return std::nullopt;
  return Vec3d(listed.number_at(0).value_or(0), listed.number_at(1).value_or(0), *z);
}

}  // namespace

std::optional<Vec3l> cell_of(const Nbt& tag) {
  constexpr double kFarthest = 0x1p40;
  const Nbt& listed = tag.type() != NbtType::compound ? tag : tag[tag["Pos"].exists() ? "Pos" : "pos"];
  Vec3l cell{};
  for (int axis = 0; axis < 3; ++axis) {
    std::optional<double> part = listed.number_at(axis);
    if (const auto named = tag[std::array{"x", "y", "z"}[axis]].integer()) part = static_cast<double>(*named);
    if (!part || !(std::abs(*part) < kFarthest)) return std::nullopt;
    cell[axis] = static_cast<std::int64_t>(std::floor(*part));
  }
  return cell;
}

BlockEntity block_entity_of(const Nbt& entity, Vec3i cell, int data_version) {
  return {cell, data_version, !has_own_data(entity, entity), without_position(entity)};
}

std::optional<Vec3i> MetadataReader::placed(Vec3l cell) const {
  cell += Vec3l(origin_);
  return Vec3l(Vec3i(cell)) == cell && bounds_.contains(Vec3i(cell)) ? std::optional(Vec3i(cell)) : std::nullopt;
}

bool MetadataReader::is_wanted(Vec3l cell) const {
  const std::optional<Vec3i> at = placed(cell);
  if (!at) return true;
  const auto holds = [&](const Box& box) { return box.contains(*at); };
  return holds(crop_) && (regions_.empty() || std::ranges::any_of(regions_, holds));
}

void MetadataReader::count(const char* kind, std::optional<Vec3l> cell, std::uint64_t amount) {
  if (!cell || is_wanted(*cell)) add_loss(*counts_, kind, amount);
}

void MetadataReader::count_ticks(const Nbt& list) {
  for (const Nbt& tick : list) count("scheduled_ticks", cell_of(tick));
}

void MetadataReader::add_block_entity(const Nbt& entity, std::optional<Vec3l> cell) {
  if (entity.type() != NbtType::compound) return;
  const std::optional<Vec3i> at = cell ? placed(*cell) : std::nullopt;
  if (!at && has_own_data(entity, entity)) count("block_entities");
  if (at && crop_.contains(*at)) kept.add(block_entity_of(entity, *at, data_version));
}

void MetadataReader::add_block_entities(const Nbt& list) {
  for (const Nbt& entity : list) add_block_entity(entity, cell_of(entity));
}

void MetadataReader::add_entity(const Nbt& entity, std::optional<Vec3d> position) {
  const std::optional<Vec3i> cell = position ? Entity{*position}.cell() : std::nullopt;
  if (!position || !cell) {
    count("entities");
  } else if (crop_.contains(*cell)) {
    kept.add(Entity{*position, data_version, without_position(entity)});
  }
}

void MetadataReader::add_entities(const Nbt& list) {
  const auto is_near = [&](Vec3d point) {
    constexpr double kMargin = 2;
    return glm::clamp(point, Vec3d(bounds_.min) - kMargin, Vec3d(bounds_.max) + 1.0 + kMargin) == point;
  };
  for (const Nbt& entity : list) {
    std::optional<Vec3d> position = position_of(entity);
    if (position && (is_near(*position + Vec3d(origin_)) || !is_near(*position))) *position += Vec3d(origin_);
    add_entity(entity, position);
  }
}

void MetadataReader::add_chunk_entities(const Nbt& list) {
  for (const Nbt& entity : list) {
    const std::optional<Vec3l> cell = cell_of(entity);
    const std::optional<Vec3d> position = position_of(entity);
    add_entity(entity, cell && position && placed(*cell) ? std::optional(*position + Vec3d(origin_)) : std::nullopt);
  }
}

void MetadataReader::place_chunk(const ChunkNbt& chunk, ChunkPos stated, ChunkPos place) {
  // A chunk that was moved keeps the old positions of what it holds.
  const glm::uvec2 step = 16u * (glm::uvec2(place) - glm::uvec2(stated));
  this->place({step.x, 0, step.y}, blocks_of(place));
  data_version = chunk.data_version();
}

/// A chunk that has not been loaded since its upgrade has a list for each section, with four bits for each of X, Y and
/// Z.
void MetadataReader::count_packed_ticks(const Nbt& sections, ChunkPos stated) {
  Vec3l corner(16 * stated.x, 0, 16 * stated.y);
  for (const Nbt& section : sections) {
    for (std::size_t i = 0; i < section.integer_count(); ++i) {
      const std::int64_t bits = section.integer_at(i);
      count("scheduled_ticks", corner + Vec3l(bits & 15, bits >> 4 & 15, bits >> 8 & 15));
    }
    corner.y += 16;
  }
}

void MetadataReader::add_chunk(const ChunkNbt& chunk, ChunkPos place) {
  const ChunkPos stated = chunk.position().value_or(place);
  place_chunk(chunk, stated, place);
  for (const Nbt& entity : chunk.block_entities()) {
    // Like the game, take only the low bits of X and Z.
    std::optional<Vec3l> cell = cell_of(entity);
    if (cell)
      cell = Vec3l(std::int64_t{16} * stated.x + (cell->x & 15), cell->y, std::int64_t{16} * stated.y + (cell->z & 15));
    add_block_entity(entity, cell);
  }
  for (const char* key : {"entities", "Entities"}) add_chunk_entities(chunk[key]);
  for (const char* key : {"block_ticks", "fluid_ticks", "TileTicks", "LiquidTicks"}) count_ticks(chunk[key]);
  for (const char* key : {"ToBeTicked", "LiquidsToBeTicked"}) count_packed_ticks(chunk[key], stated);
  // The game's record of a village is no part of a house that is cut out of it.
  const auto holds_chunk = [&](const Box& box) { return biome_leaves_of(box).contains(biome_leaves_of(bounds_)); };
  if (!holds_chunk(crop_) || !(regions_.empty() || std::ranges::any_of(regions_, holds_chunk))) return;
  for (const Nbt& start :
       chunk["structures"].exists() ? chunk["structures"]["starts"] : chunk["Structures"]["Starts"]) {
    if (start["id"].text() != "INVALID") count("structure_starts");
  }
}

void MetadataReader::add_entity_chunk(const ChunkNbt& chunk, ChunkPos place) {
  const Nbt& stated = chunk["Position"];
  place_chunk(chunk, stated.integer_count() == 2 ? ChunkPos(stated.integer_at(0), stated.integer_at(1)) : place, place);
  add_chunk_entities(chunk["Entities"]);
}

}  // namespace cairn::minecraft
