#pragma once

// A small compiler of Quake 2 maps whose brushes are boxes.

#include <functional>
#include <string>
#include <vector>

#include "cairn/geometry.hpp"

namespace cairn {

struct MadeBrush {
  Vec3i low;
  Vec3i high;
  std::string texture = "e1u1/wall";
  std::uint32_t contents = 1;
  std::uint32_t flags = 0;
};

struct MadeMap {
  /// A room from (0, 0, 0) to (256, 256, 128), whose walls are 16 thick. Its ceiling is the first brush.
  static MadeMap room();

  std::string file() const;

  /// The first model is the world, outside which all is solid. Of two solid brushes in one place, the earlier has the
  /// face.
  std::vector<std::vector<MadeBrush>> models;
  std::string entities = R"({"classname" "worldspawn" "message" "a } b"}
                            {"classname" "info_player_start" "origin" "40 200 24" "angle" "90"})";
  std::function<int(Vec3i)> light;  ///< Gives the light at a point. If unset, there are no lightmaps.
  bool decoupled = false;           ///< Whether the lightmaps have a sample every 8 units, by DECOUPLED_LM.
  bool shifted = false;             ///< The same spacing, by LMSHIFT.
};

}  // namespace cairn
