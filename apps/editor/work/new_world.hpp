#pragma once

#include "cairn/store.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

struct NewWorld {
  enum class Kind : std::uint8_t { terrain, plain, empty };

  Kind kind = Kind::terrain;
  int size = 1024;
  int seed = 1;
  Path path;
};

/// Makes any missing folders, and stores a good first camera in the file.
Result<void> write_world(const NewWorld& wanted, CreateOptions options);

}  // namespace cairn::editor
