#include "formats/minecraft/save_writer/entity_removal.hpp"

#include "base/error.hpp"
#include "blocks/entity_data.hpp"

namespace cairn::minecraft {
namespace {

/// A UUID is two longs before 1.16, and four integers from then on. Both forms give the same identity.
std::string identity_of_entity(const NbtValue& entity) {
  if (const std::vector<std::int64_t>& parts = entity["UUID"].elements; parts.size() == 4) {
    const auto half = [&](std::size_t first) { return parts[first] << 32 | (parts[first + 1] & 0xFFFFFFFF); };
    return fmt::format("{} {}", half(0), half(2));
  }
  if (entity["UUID"].exists()) return entity["UUID"].snbt();
  if (entity["UUIDMost"].exists()) return fmt::format("{} {}", entity["UUIDMost"].integer, entity["UUIDLeast"].integer);
  return entity["id"].text + entity["Pos"].snbt();
}

/// Most of an entity's tags change as the game runs, so only what it holds is compared.
bool holds_same_items(const NbtValue& a, const NbtValue& b) {
  return std::ranges::all_of(std::array{"Item", "Items", "ArmorItems", "HandItems", "equipment"},
                             [&](const char* key) { return a[key] == b[key]; });
}

}  // namespace

Result<bool> erase_entities(NbtValue& owner, std::span<const Entity> removed, int data_version, PatchTotals& totals) {
  NbtValue* list = owner.find(owner["entities"].exists() ? "entities" : "Entities");
  if (list == nullptr || removed.empty()) return false;
  std::map<std::string, std::pair<const Entity*, NbtValue>> wanted;
  for (const Entity& each : removed) {
    CAIRN_ASSIGN(NbtValue nbt, NbtValue::parse(each.nbt));
    place_entity(nbt, each.position);
    std::string identity = identity_of_entity(nbt);
    wanted.try_emplace(std::move(identity), &each, std::move(nbt));
  }
  const auto is_removed = [&](const NbtValue& stored) {
    const auto found = wanted.find(identity_of_entity(stored));
    if (found == wanted.end()) return false;
    const auto& [entity, imported] = found->second;
    // An upgrade changes the layout of items, so they cannot be compared across one.
    if (entity->data_version == data_version && !holds_same_items(imported, stored) && totals.conflicts++ == 0) {
      const Vec3i cell = entity->cell().value_or(Vec3i(0));
      totals.first_conflict = fmt::format("the items of the {} at {},{},{}", stored["id"].text, cell.x, cell.y, cell.z);
    }
    return true;
  };
  return std::erase_if(list->children, is_removed) != 0;
}

}  // namespace cairn::minecraft
