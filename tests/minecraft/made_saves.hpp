#pragma once

// Simple writers for Minecraft's files, which share no code with the library.

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "cairn/geometry.hpp"
#include "support/temp_dir.hpp"

namespace cairn::made {

struct Tag {
  char type = 0;
  std::string payload;
};
using Members = std::vector<std::pair<std::string, Tag>>;

Tag byte(int value);
Tag short_int(int value);
Tag integer(int value);
Tag text(const std::string& value);
Tag bytes(const std::string& values);
Tag integers(const std::vector<int>& values);
Tag reals(const std::vector<double>& values);
Tag list(const std::vector<Tag>& items);
Tag compound(const Members& members);
Tag packed(const std::vector<int>& values, int bits, bool spanning);

Members joined(Members first, const Members& second);

/// A compound with x, y and z.
Tag at_cell(Vec3i cell, const Members& more);

/// {Name, Properties}, from "name[key=value,...]".
Tag palette_entry(const std::string& state);

std::string nbt_file(const Members& root);
std::string deflated(const std::string& plain, bool gzip);

/// The block at a position within a chunk.
using Blocks = std::function<std::string(Vec3i)>;

enum class Era : std::uint8_t { spanning, padded, modern };

/// The sections from Y `low` to `high`.
Members chunk(int x, int z, const Blocks& blocks, Era era = Era::modern, int low = 0, int high = 0);

/// One section at Y 0, from cells that hold 16 times an id plus a data value.
Members numeric_chunk(int x, int z, const std::vector<std::pair<Vec3i, int>>& blocks, const Members& more = {});

/// Returns a chunk's record, which starts with the compression's number.
std::string record(const Members& root, int compression = 2);

/// The record of a chunk with one section of one block.
std::string solid_chunk(int x, int z, const std::string& block);

/// `records` is keyed by slot. The file's last sector is not padded.
std::string region(const std::map<int, std::string>& records);

struct StructureCell {
  Vec3i cell{};
  std::string state;
  Members entity;
};

/// Schematics with a palette entry for each block. The rows run along X.
Members structure(const std::vector<StructureCell>& cells, const Members& more);
Members sponge_row(const std::vector<std::string>& states, const Members& more);
Tag litematic_row(const std::vector<std::string>& states, Vec3i position, const Members& more);

/// Writes a file, and creates its folders.
void write_within(const TempDir& dir, const std::filesystem::path& name, const std::string& content);

nlohmann::json info_of(const TempDir& dir, std::vector<std::string> input);

/// What `cairn get` says is at each cell: a state without "minecraft:", or "air".
std::vector<std::string> blocks_at(const TempDir& dir, std::vector<std::string> input, const std::vector<Vec3i>& cells);

}  // namespace cairn::made
