#include "formats/quake/game_files.hpp"

#include <fstream>

#include "base/cursor.hpp"
#include "base/error.hpp"
#include "base/image_decoder.hpp"
#include "base/text.hpp"
#include "formats/quake/bsp_file.hpp"

namespace cairn::quake {
namespace {

constexpr std::int64_t kMaxTexturePixels = 1 << 24;

/// Returns nothing unless the file has the whole range.
std::optional<Buffer> read_part(const std::filesystem::path& path, std::uint64_t offset, std::uint32_t length) {
  std::error_code error;
  if (offset + length > file_size(path, error) || error) return std::nullopt;
  Buffer bytes(length);
  std::ifstream file(path, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset)).read(reinterpret_cast<char*>(bytes.data()), length);
  return file.good() ? std::optional(std::move(bytes)) : std::nullopt;
}

/// Reads the palette from the last 768 bytes of a PCX image.
std::optional<std::array<Pixel, 256>> palette_in(Bytes pcx) {
  if (pcx.size() < 768) return std::nullopt;
  std::array<Pixel, 256> palette;
  Cursor input(pcx.last(768));
  for (Pixel& color : palette)
    color = {input.read<std::uint8_t>(), input.read<std::uint8_t>(), input.read<std::uint8_t>()};
  palette.back().a = 0;
  return palette;
}

struct WalHeader {
  std::array<char, 32> name;
  std::int32_t width;
  std::int32_t height;
  std::uint32_t offset;
};

}  // namespace

Result<GameFiles> GameFiles::open(std::span<const std::filesystem::path> paths, ResourceBudget& budget,
                                  std::optional<Folder> own) {
  GameFiles files(budget);
  if (own) files.places_.push_back({.folder = std::move(*own)});
  for (const std::filesystem::path& path : paths) {
    std::error_code error;
    if (is_regular_file(path, error)) {
      CAIRN_TRY(files.add_archive(path));
      continue;
    }
    if (!is_directory(path, error)) return fail(ErrorCode::io, "the game's folder {} was not found", path.string());
    Folder folder(path, budget);
    CAIRN_TRY(files.add_folder(folder));
    // Also accept the folder that the game is installed in.
    if (const auto base = folder.entries().find("baseq2"); base != folder.entries().end())
      CAIRN_TRY(files.add_folder(Folder(base->second, budget)));
  }
  std::size_t places = files.places_.size();
  if (const auto pcx = files.read("pics/colormap.pcx", places)) files.palette_ = palette_in(*pcx);
  return files;
}

Result<void> GameFiles::add_archive(const std::filesystem::path& path) {
  if (is_zip(read_part(path, 0, 12).value_or(Buffer()))) return add_zip(path);
  return add_pak(path, places_.emplace_back(Place{.folder = Folder({}, *budget_)}));
}

Result<void> GameFiles::add_zip(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const std::shared_ptr<const FileTree> zip, FileTree::open(path));
  zips_.push_back(zip);
  // A download has the game's files at its top, or in a folder of the mod's name.
  places_.push_back({.folder = Folder(*zip, "", *budget_)});
  for (const FileTree::Entry& entry : zip->list("")) {
    Folder inner(*zip, entry.name, *budget_);
    if (entry.is_folder && inner.entries().contains("textures")) places_.push_back({.folder = std::move(inner)});
  }
  return {};
}

Result<void> GameFiles::add_folder(Folder folder) {
  Place& place = places_.emplace_back(Place{.folder = std::move(folder)});
  std::vector<std::pair<std::string, std::filesystem::path>> paks;
  std::vector<std::filesystem::path> zips;
  for (const auto& [name, path] : place.folder.entries()) {
    std::error_code error;
    if ((name.ends_with(".pk3") || name.ends_with(".pkz")) && is_regular_file(path, error))
      zips.insert(zips.begin(), path);
    if (name.ends_with(".pak") && is_regular_file(path, error)) paks.emplace_back(name, path);
  }
  // The game's own paks sort by number, so that pak10 follows pak9. Any others follow by name.
  std::ranges::stable_sort(paks, {}, [](const auto& pak) {
    return pak.first.starts_with("pak") ? pak.first.size() : std::numeric_limits<std::size_t>::max();
  });
  for (const auto& [name, path] : paks) CAIRN_TRY(add_pak(path, place));
  for (const std::filesystem::path& path : zips) {
    // The browser opens no zips. The map then warns of any textures that it lacks.
    if (Result<void> added = add_zip(path); !added && added.error().code != ErrorCode::unsupported) return added;
  }
  return {};
}

Result<void> GameFiles::add_pak(const std::filesystem::path& path, Place& place) {
  const Buffer start = read_part(path, 0, 12).value_or(Buffer());
  Cursor header(start);
  const bool is_pak = as_text(header.take(4)) == "PACK";
  const auto offset = header.read<std::uint32_t>();
  const auto directory = is_pak ? read_part(path, offset, header.read<std::uint32_t>()) : std::nullopt;
  if (!directory) return fail(ErrorCode::damaged, "{} is not a Quake .pak archive, or is cut short", path.string());
  for (Cursor input(*directory); input.remaining() >= 64;) {
    std::string name = lower_case(std::string(up_to_zero(as_text(input.take(56)))));
    std::ranges::replace(name, '\\', '/');
    place.packed[name] = {path, input.read<std::uint32_t>(), input.read<std::uint32_t>()};
  }
  return {};
}

std::optional<Buffer> GameFiles::read(const std::string& name, std::size_t& places) {
  for (std::size_t i = 0; i < places; ++i) {
    std::optional<Buffer> file;
    Folder& folder = places_[i].folder;
    if (Result<Buffer> loose = folder.find(name).and_then([&](const auto& path) { return folder.read(path); })) {
      file = std::move(*loose);
    } else if (const auto packed = places_[i].packed.find(name); packed != places_[i].packed.end()) {
      if (budget_->work(packed->second.length / 4))
        file = read_part(packed->second.pak, packed->second.offset, packed->second.length);
    }
    if (!file) continue;
    places = i + 1;
    return file;
  }
  return std::nullopt;
}

Result<Image> GameFiles::decode_wal(Bytes file) const {
  if (!palette_) return fail(ErrorCode::io, "a .wal needs the palette in pics/colormap.pcx");
  const auto header = Cursor(file).read<WalHeader>();
  const std::int64_t count = std::int64_t{header.width} * header.height;
  Cursor input(file);
  input.skip(header.offset);
  const Bytes indices = input.take(count);
  if (input.overran() || header.width < 1 || header.height < 1 || count > kMaxTexturePixels)
    return fail(ErrorCode::damaged, "the .wal is damaged");
  CAIRN_TRY(budget_texture(count, *budget_));
  Image image{.size = {header.width, header.height}};
  image.pixels.reserve(indices.size());
  for (const std::uint8_t index : indices) image.pixels.push_back((*palette_)[index]);
  return image;
}

Result<GameImage> GameFiles::texture(std::string name) {
  // Not every file system allows the * in the names of Quake 1's liquids, so tools write it as #.
  std::size_t places = places_.size();
  std::optional<Buffer> wal = read("textures/" + name + ".wal", places);
  if (!wal && name.find('*') != std::string::npos) {
    std::ranges::replace(name, '*', '#');
    wal = read("textures/" + name + ".wal", places);
  }
  // The game's replacement image must not override a mod's .wal.
  std::optional<Buffer> replacement;
  for (const char* extension : {".png", ".tga", ".jpg", ".jpeg"}) {
    std::size_t earlier = replacement ? places - 1 : places;
    auto file = read("textures/" + name + extension, earlier);
    if (!file) continue;
    replacement = std::move(file);
    places = earlier;
  }
  GameImage loaded;
  if (replacement) {
    CAIRN_ASSIGN(loaded.image, decode_image(*replacement, kMaxTexturePixels, *budget_));
  } else if (wal) {
    CAIRN_ASSIGN(loaded.image, decode_wal(*wal));
  } else {
    return fail(ErrorCode::io, "no such file");
  }
  const WalHeader header = wal ? Cursor(*wal).read<WalHeader>() : WalHeader{};
  loaded.size = header.width > 0 && header.height > 0 ? glm::dvec2(header.width, header.height)
                                                      : glm::dvec2(loaded.image.size.width, loaded.image.size.height);
  return loaded;
}

}  // namespace cairn::quake
