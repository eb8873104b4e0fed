#include "formats/minecraft/level_file.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "formats/common/gzip.hpp"
#include "formats/minecraft/save_layout.hpp"

namespace cairn::minecraft {
namespace {

constexpr std::uint64_t kMaxLevelBytes = 64 << 20;
constexpr std::size_t kMaxLevelTags = std::size_t{1} << 22;

}  // namespace

Result<LevelFile> LevelFile::parse(Buffer bytes) {
  const auto content = std::make_shared<Content>();
  content->bytes = std::move(bytes);
  if (is_gzip(content->bytes)) {
    CAIRN_ASSIGN(std::optional<Buffer> plain, gunzip(content->bytes, kMaxLevelBytes));
    if (!plain) return fail(ErrorCode::too_large, "it inflates past the limit of {} MiB", kMaxLevelBytes >> 20);
    content->bytes = std::move(*plain);
  }
  LevelFile level;
  CAIRN_ASSIGN(level.root_, content->tags.parse(content->bytes, kMaxLevelTags));
  level.content_ = content;
  return level;
}

Result<LevelFile> LevelFile::read(const SaveFolder& home) {
  Result<LevelFile> first = LevelFile();
  for (const FileTree::Entry& file : home.files("level.dat level.dat_old")) {
    if (file.size == 0) continue;
    Result<Buffer> bytes = home.tree->read(file.name, kMaxLevelBytes);
    Result<LevelFile> level = bytes ? parse(std::move(*bytes)) : bytes.error();
    if (level) return level;
    if (bytes) level.error().message = fmt::format("{}: {}", home.tree->path_of(file.name), level.error().message);
    if (first) first = std::move(level);
  }
  return first;
}

int LevelFile::data_version() const { return static_cast<int>((*this)["Data"]["DataVersion"].integer().value_or(0)); }

std::uint32_t LevelFile::seed_hash(const SaveFolder& home) const {
  const Nbt& data = (*this)["Data"];
  std::optional<std::int64_t> seed = data["WorldGenSettings"]["seed"].integer();
  if (!seed) seed = data["RandomSeed"].integer();
  if (!seed) {
    // From 26.1 it is in a file of its own.
    const Result<LevelFile> settings =
        home.tree->read(child_name(home.name, "data/minecraft/world_gen_settings.dat"), kMaxLevelBytes).and_then(parse);
    if (settings) seed = (*settings)["data"]["seed"].integer();
  }
  return seed ? static_cast<std::uint32_t>(XXH3_64bits(&*seed, sizeof *seed)) | 1 : 0;
}

std::optional<Vec3i> LevelFile::spawn(std::string_view dimension) const {
  const Nbt& data = (*this)["Data"];
  // From 1.21.9 the spawn is a compound, and may be in any dimension.
  if (const Nbt& place = data["spawn"]["pos"]; place.integer_count() == 3) {
    const std::string_view own = data["spawn"]["dimension"].text();
    if (dimension_id(std::string(own.empty() ? "overworld" : own)) != dimension) return std::nullopt;
    return Vec3i(place.integer_at(0), place.integer_at(1), place.integer_at(2));
  }
  const auto x = data["SpawnX"].integer();
  const auto y = data["SpawnY"].integer();
  const auto z = data["SpawnZ"].integer();
  return x && y && z && dimension == "overworld" ? std::optional(Vec3i(*x, *y, *z)) : std::nullopt;
}

}  // namespace cairn::minecraft
