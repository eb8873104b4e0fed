#pragma once

#include "formats/minecraft/save_writer/chunk_patch.hpp"

namespace cairn::minecraft {

/// Erases from a compound's list of entities those that the world has `removed`, and returns whether there were any.
/// They are known by their UUIDs, or else by id and position. One whose items have changed since the import is a
/// conflict.
Result<bool> erase_entities(NbtValue& owner, std::span<const Entity> removed, int data_version, PatchTotals& totals);

}  // namespace cairn::minecraft
