#pragma once

#include "cairn/minecraft_target.hpp"
#include "common/options.hpp"

namespace cairn::cli {

/// --game-version, --block-set and --dither.
void declare_minecraft_write_options(Options& options, MinecraftWriteOptions& minecraft);

/// Returns options that have only the blocks of a built-in set, or else of a text file. The file's names are separated
/// by lines, commas, semicolons or tabs, and may be in quotes. A comment starts with # or //.
Result<MinecraftWriteOptions> read_block_set(std::string_view name_or_file);

}  // namespace cairn::cli
