#include "cairn/palette.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/image_decoder.hpp"
#include "base/text.hpp"
#include "blocks/block_colors.hpp"
#include "cairn/io.hpp"
#include "platform/numbers.hpp"
#include "world/tier_counts.hpp"
#include "world/world_state.hpp"

namespace cairn {
namespace {

constexpr std::size_t kVoxPaletteEntries = 255;

using PaletteEntries = std::vector<Material>;

/// MagicaVoxel pads a palette with this grey.
constexpr Color kSpareColor{75, 75, 75};

/// A .vox palette is always full. Its padding is the unused entries at its end that are alike, or one in that grey.
Result<PaletteEntries> palette_of_vox(Bytes file) {
  CAIRN_ASSIGN(const World world, from_file_bytes(file));
  const Snapshot snapshot = world.snapshot();
  PaletteEntries entries;
  for (const Material& material : snapshot.materials()) {
    if (material.palette_index.value_or(0) != 0) entries.push_back(material);
  }
  if (entries.empty()) return entries;
  CAIRN_ASSIGN(const std::vector<Material> used, materials_in_use(Internals::state(snapshot)));
  const auto is_kept = [&](Material entry) {
    if (std::ranges::count(used, entry) != 0) return true;
    entry.palette_index = entries.back().palette_index;
    return entry != entries.back();
  };
  const auto padding = std::ranges::find_if(entries.rbegin(), entries.rend(), is_kept).base();
  if (padding != entries.begin() && (entries.end() - padding > 1 || entries.back().color == kSpareColor))
    entries.erase(padding, entries.end());
  return entries;
}

Result<PaletteEntries> palette_of_image(Bytes file) {
  ResourceBudget budget;
  CAIRN_ASSIGN(const Image image, decode_image(file, std::int64_t{1} << 24, budget));
  PaletteEntries entries;
  std::set<int> seen;
  for (const Pixel pixel : image.pixels) {
    if (pixel.a != 0 && seen.insert(pixel.r << 16 | pixel.g << 8 | pixel.b).second)
      entries.push_back({.color = {pixel.r, pixel.g, pixel.b}});
    if (entries.size() > kMaxPaletteEntries) break;
  }
  return entries;
}

/// Parses three numbers from 0 to 255, which a name may follow.
std::optional<Color> decimal_color(const std::string& line) {
  std::istringstream words(line);
  std::uint32_t rgb = 0;
  for (int channel = 0, value = 0; channel < 3; ++channel) {
    if (!(words >> value) || value < 0 || value > 255) return std::nullopt;
    rgb = rgb << 8 | value;
  }
  return hex_color(rgb);
}

std::optional<Color> hexadecimal_color(std::string_view word) {
  // After a #, eight digits would have their opacity last.
  if (word.starts_with('#')) word = word.substr(1, word.size() == 9 ? 6 : word.size());
  std::uint32_t rgb = 0;
  if ((word.size() != 6 && word.size() != 8) || !read_number(word, rgb, 16).rest.empty()) return std::nullopt;
  return hex_color(rgb);
}

Result<PaletteEntries> palette_of_text(std::string_view file) {
  if (file.starts_with("\xEF\xBB\xBF")) file.remove_prefix(3);
  const std::string text = lower_case(std::string(file));
  const bool is_jasc = text.starts_with("jasc-pal");
  const bool is_decimal = is_jasc || text.starts_with("gimp palette");
  // A JASC file's header also has its version and its count.
  const int header_lines = (is_decimal ? 1 : 0) + (is_jasc ? 2 : 0);
  const char ending = text.find('\n') != std::string::npos ? '\n' : '\r';
  PaletteEntries entries;
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line, ending) && entries.size() <= kMaxPaletteEntries;) {
    std::string word;
    std::istringstream(line) >> word;
    const bool is_note = is_decimal ? word.starts_with('#') || word.find(':') != std::string::npos : word == "#";
    if (++number <= header_lines || word.empty() || word.starts_with(';') || is_note) continue;
    const std::optional<Color> color = is_decimal ? decimal_color(line) : hexadecimal_color(word);
    if (!color && !is_decimal && entries.empty())
      return fail(ErrorCode::unsupported, "this is no palette; give a .vox, .png, .gpl, .pal or .hex file");
    if (!color) {
      return fail(ErrorCode::damaged, "line {}: expected {}", number,
                  is_decimal ? "three numbers from 0 to 255" : "a colour as RRGGBB");
    }
    entries.push_back({.color = *color});
  }
  return entries;
}

Result<PaletteEntries> decode_palette(Bytes file) {
  const std::string_view text = as_text(file);
  if (text.starts_with("VOX ")) return palette_of_vox(file);
  return text.starts_with("\x89PNG") ? palette_of_image(file) : palette_of_text(text);
}

/// The file's model has one voxel for each entry. The spare entries are unused, so that a reader can drop them.
Result<Losses> write_vox_palette(std::span<const Material> entries, const std::filesystem::path& path) {
  if (entries.size() > kVoxPaletteEntries) {
    return fail(ErrorCode::too_large,
                "{}: a .vox file holds {} entries, and the palette has {}; write a .png or a .gpl", path.string(),
                kVoxPaletteEntries, entries.size());
  }
  World world;
  std::vector<CellValue> cells;
  for (std::size_t place = 0; place < kVoxPaletteEntries; ++place) {
    Material entry = place < entries.size() ? entries[place] : Material{.color = kSpareColor};
    entry.palette_index = static_cast<std::uint8_t>(place + 1);
    CAIRN_ASSIGN(const Substance value, world.add_material(entry));
    if (place < entries.size()) cells.push_back({Vec3i(place % 8, 0, place / 8), value});
  }
  CAIRN_TRY(world.write(cells));
  return save(world.snapshot(), path, {.overwrite = true});
}

Result<void> write_text_palette(std::span<const Material> entries, const std::filesystem::path& path, bool is_gimp) {
  std::string text = is_gimp ? "GIMP Palette\nName: Cairn\nColumns: 8\n#\n" : "";
  for (const Material& entry : entries) {
    const auto [r, g, b] = entry.color;
    if (is_gimp) text += fmt::format("{:3} {:3} {:3}\t", r, g, b);
    text += fmt::format("{:02x}{:02x}{:02x}\n", r, g, b);
  }
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  CAIRN_TRY(file.write(text));
  return file.commit();
}

/// MagicaVoxel takes only an image of 256 by 1, so a shorter palette ends with copies of its last entry.
Result<void> write_image_palette(std::span<const Material> entries, const std::filesystem::path& path) {
  Image image;
  for (const Material& entry : entries) image.pixels.push_back({entry.color.r, entry.color.g, entry.color.b});
  image.pixels.resize(std::max(image.pixels.size(), kVoxPaletteEntries + 1), Pixel(image.pixels.back()));
  image.size = {static_cast<int>(image.pixels.size()), 1};
  return write_png(image, path);
}

Losses lost_without_finishes(std::span<const Material> entries) {
  Losses lost;
  for (const Material& entry : entries) {
    if (entry.opacity < 1) ++lost["opacity"];
    if (entry.emission > 0) ++lost["emission"];
    if (entry.roughness < 1 || entry.metalness > 0) ++lost["surface_finish"];
  }
  return lost;
}

}  // namespace

Result<std::vector<Material>> read_palette(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const Buffer file, read_file(path, std::uint64_t{256} << 20));
  Result<PaletteEntries> entries = decode_palette(file);
  if (!entries) return fail(entries.error().code, "{}: {}", path.string(), entries.error().message);
  if (entries->empty()) return fail(ErrorCode::damaged, "{}: the palette has no colours", path.string());
  if (entries->size() > kMaxPaletteEntries)
    return fail(ErrorCode::too_large, "{}: a palette may have at most {} colours", path.string(), kMaxPaletteEntries);
  return entries;
}

Result<Losses> write_palette(std::span<const Material> entries, const std::filesystem::path& path) {
  if (entries.empty() || entries.size() > kMaxPaletteEntries)
    return fail(ErrorCode::invalid_argument, "{}: a palette has from 1 to {} colours", path.string(),
                kMaxPaletteEntries);
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".vox") return write_vox_palette(entries, path);
  if (extension != ".png" && extension != ".gpl" && extension != ".hex")
    return fail(ErrorCode::unsupported, "{}: a palette's name must end in .vox, .png, .gpl or .hex", path.string());
  CAIRN_TRY(extension == ".png" ? write_image_palette(entries, path)
                                : write_text_palette(entries, path, extension == ".gpl"));
  return lost_without_finishes(entries);
}

}  // namespace cairn
