#pragma once

// One version's block states and occlusion shapes, from a JSON file.

#include <filesystem>
#include <map>

#include "blocks/block_traits.hpp"

namespace cairn {

struct TableBlock {
  struct Property {
    std::string name;
    std::vector<std::string> values;
  };

  std::string name;
  std::uint32_t first_state = 0;
  std::uint32_t default_state = 0;
  std::vector<Property> properties;  ///< State ids enumerate their values, the last property fastest.
  FaceFamily family = FaceFamily::never;
  bool bars_tag = false;
};

class BlockTable {
 public:
  struct State {
    std::uint32_t block = 0;
    std::uint32_t shape = 0;
    Fluid fluid = Fluid::none;
  };

  /// Errors start with the file's name.
  static Result<BlockTable> read(const std::filesystem::path& path);

  /// Properties that are left out have their defaults.
  Result<std::uint32_t> id_of(const BlockState& state) const;
  BlockState state_of(std::uint32_t id) const;

  std::vector<BlockBoxes> shapes;
  std::vector<TableBlock> blocks;
  std::vector<State> states;  ///< Indexed by id.
  std::map<std::string, std::uint32_t> blocks_by_name;
};

}  // namespace cairn
