#pragma once

#include "cairn/store.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

struct NewWorld {
  enum class Kind : std::uint8_t { terrain, endless, plain, empty };

  Kind kind = Kind::terrain;
  int size = 1024;
  int seed = 1;
  Path path;
};

/// Adds the extension .cairn to a name that lacks it.
inline Path as_world(Path path) { return lower_cased(path.extension().string()) == ".cairn" ? path : path += ".cairn"; }

/// Makes any missing folders, and stores a good first camera in the file.
Result<void> write_world(const NewWorld& wanted, CreateOptions options);

}  // namespace cairn::editor
