#pragma once

// Converts the NBT of Bedrock's block entities and items to Java's layout.

#include "blocks/block_state.hpp"
#include "cairn/losses.hpp"
#include "nbt/nbt_value.hpp"
#include "world/metadata_builder.hpp"

namespace cairn::bedrock {

using minecraft::Nbt;
using minecraft::NbtType;
using minecraft::NbtValue;

/// The version of Java whose layout is written: 1.20.4, the last whose items have a `tag` as Bedrock's do.
inline constexpr int kConvertedDataVersion = 3700;

/// Adds the block entity of `block` to `metadata`, unless the block's state says it all. An item frame's becomes an
/// entity. One of a kind that is not converted is kept in Bedrock's layout.
void add_block_entity(const Nbt& entity, Vec3i cell, const BlockState& block, MetadataBuilder& metadata, Losses& lost);

/// Returns an item without its slot, or a value of type `end` for an empty stack or one that Java lacks.
NbtValue java_item(const Nbt& item, Losses& lost);

/// Converts a list of items with their slots. `slots` may renumber them, as in "3|0|1|2".
NbtValue java_items(const Nbt& items, Losses& lost, std::string_view slots = {});

/// Converts a banner's `Patterns`, or gives those of the ominous banner if its `Type` says so.
NbtValue java_patterns(const Nbt& banner);

/// Converts an entity's id, as in "minecraft:villager_v2".
std::string java_entity_id(std::string_view id);

/// Returns Java's name for a mob's number, which old spawners and spawn eggs have. It is empty if Java has no such mob.
std::string_view mob_of_number(std::int64_t number);

/// These make a string from UTF-8 text: as it is, and as a JSON text component. Text that is too long is cut and
/// counted.
NbtValue java_string(std::string_view text, Losses& lost);
NbtValue java_component(std::string_view text, Losses& lost);

/// Counts one loss of `kind` if a member that `known` does not match holds anything.
void count_other_members(const Nbt& compound, std::string_view known, const char* kind, Losses& lost);

inline NbtValue java_number(NbtType type, const Nbt& tag) {
  return NbtValue::of_integer(type, tag.integer().value_or(0));
}
inline NbtValue java_byte(std::int64_t value) { return NbtValue::of_integer(NbtType::int8, value); }
inline NbtValue java_int(std::int64_t value) { return NbtValue::of_integer(NbtType::int32, value); }
NbtValue java_id(std::string_view path);

}  // namespace cairn::bedrock
