#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cairn::cli {

/// Replaces the library's names for options and functions in a message with the command's flags and verbs.
inline std::string with_flag_names(std::string message) {
  struct Name {
    std::string_view in_library;
    std::string_view in_command;
  };
  constexpr auto kNames = std::to_array<Name>({
      {"GpuMethod::rays", "--backend gpu"},
      {"GpuOptions::memory", "--gpu-memory"},
      {"MeshExportOptions::compress", "--compress"},
      {"MeshExportOptions::lods", "--lods"},
      {"MeshExportOptions::scale", "--scale"},
      {"MinecraftOptions::dimension", "--dimension"},
      {"MinecraftOptions::strict", "--strict"},
      {"MinecraftOptions::unfinished", "--unfinished"},
      {"MinecraftWriteOptions::game_version", "--game-version"},
      {"OpenOptions::entry", "--entry"},
      {"OpenOptions::max_memory", "--max-memory"},
      {"PublishOptions::cache", "--cache"},
      {"PublishOptions::keep_hidden", "--keep-hidden"},
      {"PublishOptions::region", "--region"},
      {"SaveOptions::region", "--region"},
      {"SaveOptions::shard", "--shard"},
      {"SaveOptions::strict", "--strict"},
      {"SaveOptions::tier", "--tier"},
      {"VoxelizeOptions::game_folders", "--game"},
      {"VoxelizeOptions::keep_sky", "--keep-sky"},
      {"cairn::repair", "'cairn compact --repair'"},
      {"cairn::save", "'cairn convert'"},
  });
  for (const auto& [in_library, in_command] : kNames) {
    for (std::size_t at = 0; (at = message.find(in_library, at)) != std::string::npos; at += in_command.size())
      message.replace(at, in_library.size(), in_command);
  }
  return message;
}

}  // namespace cairn::cli
