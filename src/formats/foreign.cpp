#include "formats/foreign.hpp"

#include <algorithm>
#include <array>

#include "cairn/geometry.hpp"
#include "formats/common/cursor.hpp"

namespace cairn {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kReadable =
    "Cairn reads .cairn, .vxl, .vox, .kv6, .kvx and .npy voxel files, Minecraft saves and schematics, glTF, OBJ and "
    "Quake 2 maps";
constexpr std::string_view kQuake2Only = "Cairn reads Quake 2's maps, of version 38";
constexpr std::string_view kUnpack = "unpack it first";

struct Foreign {
  std::string_view signature;
  std::string_view what;
  std::string_view advice = kReadable;
};

/// The first match wins.
constexpr auto kForeignFormats = std::to_array<Foreign>({
    {"Voxel Animation\0"sv, "a Command & Conquer voxel model", "Cairn reads Voxlap and Ace of Spades .vxl maps"},
    {"IBSP\x2e\0\0\0"sv, "a Quake 3 BSP map", kQuake2Only},
    {"IBSP\x2f\0\0\0"sv, "a Wolfenstein or Quake Live BSP map", kQuake2Only},
    {"IBSP\x4e\0\0\0"sv, "a UFO: Alien Invasion BSP map", kQuake2Only},
    {"IBSP\x4f\0\0\0"sv, "a UFO: Alien Invasion BSP map", kQuake2Only},
    {"IBSP", "a BSP map of an unknown version", kQuake2Only},
    {"QBSP", "a Qbism map, which is a Quake 2 BSP with widened records", kQuake2Only},
    {"\x1d\0\0\0"sv, "a Quake 1 BSP map", kQuake2Only},
    {"\x1e\0\0\0"sv, "a Half-Life BSP map", kQuake2Only},
    {"BSP2", "a Quake 1 BSP map with widened records (BSP2)", kQuake2Only},
    {"VBSP", "a Source engine BSP map", kQuake2Only},
    {"version https://git-lfs", "a Git LFS pointer, not the data", "fetch the real file with 'git lfs pull'"},
    {"PK\3\4", "a zip archive within a zip archive", kUnpack},
    {"7z\xbc\xaf", "a 7-Zip archive", kUnpack},
    {"Rar!", "a RAR archive", kUnpack},
    {"BZh", "bzip2 data", kUnpack},
    {"\3757zXZ", "xz data", kUnpack},
    {"\x28\xb5\x2f\xfd", "Zstandard data", kUnpack},
    {"\xff\xfe", "UTF-16 text", "if it is a scene, save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text", "if it is a scene, save it as UTF-8"},
    {"\x89PNG", "a PNG image"},
    {"\xff\xd8\xff", "a JPEG image"},
});

/// A SLAB6 VOX file has no signature. It is three sizes, a byte for each cell, and a palette.
bool is_slab6_vox(Bytes bytes) {
  Cursor input(bytes);
  const Vec3d size = input.read<Vec3i>();
  return std::min({size.x, size.y, size.z}) > 0 &&
         size.x * size.y * size.z + 768 == static_cast<double>(input.remaining());
}

bool is_text(std::string_view start) {
  return std::ranges::all_of(start, [](unsigned char byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); });
}

}  // namespace

bool starts_as_json(Bytes bytes) {
  const std::string_view start = as_text(bytes).substr(0, 1024);
  const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
  return is_text(start) && first != std::string_view::npos && (start[first] == '{' || start[first] == '/');
}

bool has_json_member(Bytes bytes, std::string_view name, std::string_view first) {
  const std::string quoted = fmt::format("\"{}\"", name);
  std::string_view text = as_text(bytes);
  const auto take = [&](std::string_view mark) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with(mark)) return false;
    text.remove_prefix(mark.size());
    return true;
  };
  for (std::size_t at = text.find(quoted); at != std::string_view::npos; at = text.find(quoted)) {
    text.remove_prefix(at + quoted.size());
    if (take(":") && take(first)) return true;
  }
  return false;
}

bool is_scene(Bytes bytes) { return starts_as_json(bytes) && !has_json_member(bytes, "asset", "{"); }

std::string describe_foreign(Bytes bytes) {
  constexpr std::size_t kShortestHeader = 32;
  const auto name = [](std::string_view what, std::string_view advice) {
    return fmt::format("this is {}; {}", what, advice);
  };
  const std::string_view start = as_text(bytes).substr(0, 1024);
  const auto holds = [&](std::string_view words) { return start.find(words) != std::string_view::npos; };

  if (bytes.empty()) return "the file is empty";
  // Test this before the table, because a model 29 or 30 wide starts like a Quake or Half-Life map.
  if (is_slab6_vox(bytes))
    return name("a SLAB6 VOX model, not a MagicaVoxel one", "save it from SLAB6 as .kv6 or .kvx");
  for (const Foreign& format : kForeignFormats) {
    if (start.starts_with(format.signature)) return name(format.what, format.advice);
  }
  if (is_text(start)) {
    if (holds("<html") || holds("<!DOCTYPE html")) return name("a web page", "download the raw file that it shows");
    if (is_scene(bytes)) return "this is a scene, where a single world or model is needed";
    if (starts_as_json(bytes)) return name("a 3D Tiles tileset", "open one of the .glb files that it lists");
    return name("a text file", kReadable);
  }
  if (bytes.size() < kShortestHeader) {
    return fmt::format("the file ends at byte {}, too soon to tell its format; it may be an unfinished download",
                       bytes.size());
  }
  return fmt::format("the file's format is not known; {}", kReadable);
}

}  // namespace cairn
