#pragma once

// Block entities and entities for tests.

#include "minecraft/made_saves.hpp"

namespace cairn::made {

inline Members chest_with(const std::string& item) {
  return {{"id", text("minecraft:chest")},
          {"Items", list({compound({{"Slot", byte(0)}, {"id", text("minecraft:" + item)}, {"count", integer(3)}})})}};
}

inline std::string snbt_of_chest_with(const std::string& item) {
  return R"({id:"minecraft:chest",Items:[{Slot:0b,id:"minecraft:)" + item + R"(",count:3}]})";
}

/// Returns one field of what `cairn get` says of a cell.
nlohmann::json field_at(const TempDir& dir, const std::string& input, Vec3i cell, const char* field);

inline nlohmann::json data_at(const TempDir& dir, const std::string& input, Vec3i cell) {
  return field_at(dir, input, cell, "data");
}

/// Runs a command that must succeed, and returns its JSON.
nlohmann::json must_run(const TempDir& dir, const std::string& line);

}  // namespace cairn::made
