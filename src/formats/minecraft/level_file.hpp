#pragma once

#include "cairn/geometry.hpp"
#include "formats/minecraft/save_folder.hpp"
#include "nbt/nbt.hpp"

namespace cairn::minecraft {

/// A save's level.dat. It is empty if the save has none.
class LevelFile {
 public:
  /// Takes the game's own backup if the file itself is damaged.
  static Result<LevelFile> read(const SaveFolder& home);

  const Nbt& operator[](std::string_view key) const { return (*root_)[key]; }

  /// Returns 0 before 1.9.
  int data_version() const;

  /// Returns none unless the spawn is in that dimension.
  std::optional<Vec3i> spawn(std::string_view dimension) const;

  /// Returns `MinecraftSource::seed_hash`. `home` is the folder that this was read from.
  std::uint32_t seed_hash(const SaveFolder& home) const;

 private:
  struct Content {
    Buffer bytes;
    NbtTree tags;
  };

  static Result<LevelFile> parse(Buffer bytes);

  std::shared_ptr<const Content> content_;
  const Nbt* root_ = &Nbt::missing();
};

}  // namespace cairn::minecraft
