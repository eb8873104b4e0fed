#include "formats/minecraft/unread_data.hpp"

#include <algorithm>
#include <cmath>

#include "base/losses.hpp"
#include "formats/minecraft/legacy_entities.hpp"
#include "formats/minecraft/section_biomes.hpp"

namespace cairn::minecraft {
namespace {

/// Whether a tag is other than 0, empty, or a compound of such.
bool has_value(const Nbt& tag) {
  if (tag.type() == NbtType::compound) return std::ranges::any_of(tag, has_value);
  // An empty list may still state a type, in its first byte.
  return tag.raw().find_first_not_of('\0', tag.type() == NbtType::list ? 1 : 0) != std::string_view::npos;
}

/// `members` is `entity` itself, or the nested compound in which Sponge's version 3 keeps its members.
bool has_own_data(const Nbt& entity, const Nbt& members) {
  return std::ranges::any_of(members, [&](const Nbt& member) {
    const std::string_view key = member.name();
    if (key == "x" || key == "y" || key == "z" || key == "id" || key == "Id" || key == "Pos") return false;
    if (key == "Data" && member.type() == NbtType::compound) return has_own_data(entity, member);
    return has_value(member) && !matches("keepPacked ContentVersion", key) && !is_entity_state(entity, member);
  });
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

bool UnreadData::is_wanted(Vec3l cell) const {
  cell += Vec3l(origin_);
  if (Vec3l(Vec3i(cell)) != cell || !bounds_.contains(Vec3i(cell))) return true;
  const auto holds = [&](const Box& box) { return box.contains(Vec3i(cell)); };
  return holds(crop_) && (regions_.empty() || std::ranges::any_of(regions_, holds));
}

void UnreadData::add(const char* kind, std::optional<Vec3l> cell, std::uint64_t count) {
  if (count != 0 && (!cell || is_wanted(*cell))) add_loss(*counts_, kind, count);
}

void UnreadData::add_block_entity(const Nbt& entity, std::optional<Vec3l> cell) {
  if (has_own_data(entity, entity)) add("block_entities", cell);
}

void UnreadData::add_block_entities(const Nbt& list) {
  for (const Nbt& entity : list) add_block_entity(entity, cell_of(entity));
}

void UnreadData::add_entities(const Nbt& list) {
  for (const Nbt& entity : list) add("entities", cell_of(entity));
}

void UnreadData::add_ticks(const Nbt& list) {
  for (const Nbt& tick : list) add("scheduled_ticks", cell_of(tick));
}

void UnreadData::place_chunk(ChunkPos stated, ChunkPos place) {
  // A chunk that was moved keeps the old positions of its contents. A wrong origin only makes those count everywhere.
  const glm::uvec2 step = 16u * (glm::uvec2(place) - glm::uvec2(stated));
  this->place({step.x, 0, step.y}, blocks_of(place));
}

/// A chunk that has not been loaded since its upgrade has a list for each section, of four bits for each of X, Y and Z.
void UnreadData::add_packed_ticks(const Nbt& sections, ChunkPos stated) {
  Vec3l corner(16 * stated.x, 0, 16 * stated.y);
  for (const Nbt& section : sections) {
    for (std::size_t i = 0; i < section.integer_count(); ++i) {
      const std::int64_t bits = section.integer_at(i);
      add("scheduled_ticks", corner + Vec3l(bits & 15, bits >> 4 & 15, bits >> 8 & 15));
    }
    corner.y += 16;
  }
}

void UnreadData::add_chunk(const ChunkNbt& chunk, ChunkPos place) {
  const ChunkPos stated = chunk.position().value_or(place);
  place_chunk(stated, place);
  for (const char* key : {"block_entities", "TileEntities"}) add_block_entities(chunk[key]);
  for (const char* key : {"entities", "Entities"}) add_entities(chunk[key]);
  for (const char* key : {"block_ticks", "fluid_ticks", "TileTicks", "LiquidTicks"}) add_ticks(chunk[key]);
  for (const char* key : {"ToBeTicked", "LiquidsToBeTicked"}) add_packed_ticks(chunk[key], stated);
  for (const Nbt& start :
       chunk["structures"].exists() ? chunk["structures"]["starts"] : chunk["Structures"]["Starts"]) {
    if (start["id"].text() != "INVALID") add("structure_starts");
  }
  if (has_own_biomes(chunk)) add("biomes");
}

void UnreadData::add_entity_chunk(const ChunkNbt& chunk, ChunkPos place) {
  const Nbt& stated = chunk["Position"];
  place_chunk(stated.integer_count() == 2 ? ChunkPos(stated.integer_at(0), stated.integer_at(1)) : place, place);
  add_entities(chunk["Entities"]);
}

}  // namespace cairn::minecraft
