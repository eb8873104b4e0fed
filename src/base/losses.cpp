#include "base/losses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/error.hpp"

namespace cairn {
namespace {

/// Explains the kinds of loss whose names do not say enough.
constexpr auto kLossMeanings = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"air_in_lowest_layer", "it became solid"},
    {"baked_light", "the game's own shading"},
    {"biome_layers", "columns that keep only their highest biome"},
    {"block_directions", "blocks that have no turned form, such as a door on its side"},
    {"block_entities", "the contents of chests, the text of signs and the like"},
    {"block_entity_data",
     "parts that have no counterpart in the other version of the game, such as the back of a sign"},
    {"block_properties", "blocks with a property that this version of the game lacks"},
    {"block_states", "each block became a cube of its colour"},
    {"blocks_out_of_height", "above or below what the dimension holds"},
    {"colors", "voxels that took the nearest colour that the format has"},
    {"entities", "such as animals, item frames and paintings"},
    {"entity_data", "parts that have no counterpart in the other version of the game"},
    {"invisible_voxels", "they became air"},
    {"item_data", "parts that have no counterpart in the other version of the game"},
    {"items", "stacks of items that this version of the game lacks"},
    {"label_numbers", "labels outside 1 to 255 keep only a colour of their own"},
    {"largest_color_error", "out of 255"},
    {"later_frames", "only one frame of an animation is kept"},
    {"listed_air", "placing the structure does not clear these cells"},
    {"media", "absorption or scattering inside translucent voxels"},
    {"newer_blocks", "this version of the game lacks them, so they became similar blocks"},
    {"objects", "only a mesh can hold a scene's objects"},
    {"other_textures", "maps of normals, roughness and the like"},
    {"palette_order", "the order of the swatches in MagicaVoxel"},
    {"position", "the voxels had to move"},
    {"refraction", "an index of refraction"},
    {"second_layer_blocks", "Bedrock Edition can put two blocks in one cell"},
    {"sky_faces", "VoxelizeOptions::keep_sky makes them a wall"},
    {"surface_finish", "roughness or metalness"},
    {"unknown_blocks", "they keep their names, but Java Edition will take them for air"},
    {"waterlogging", "water in blocks that cannot hold it in Java Edition"},
});

}  // namespace

std::string describe_loss(std::string_view kind, std::uint64_t count) {
  std::string text = fmt::format("{}: {}", kind, fmt::group_digits(count));
  std::ranges::replace(text, '_', ' ');
  const std::span known(kLossMeanings);
  const auto found = std::ranges::find(known, kind, &std::pair<std::string_view, std::string_view>::first);
  return found != known.end() ? fmt::format("{} ({})", text, found->second) : text;
}

tl::unexpected<Error> refuse_losses(const Losses& losses, const std::filesystem::path& output) {
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : losses) kinds.push_back(fmt::format("{}: {}", kind, count));
  return fail(ErrorCode::unsupported,
              "{}: it cannot hold all of the input ({}), so with SaveOptions::strict it is not written",
              output.string(), fmt::join(kinds, "; "));
}

}  // namespace cairn
