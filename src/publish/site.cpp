// The folder that `publish` writes: the viewer's files, and the packs in a folder that is named after their content.

#include <xxhash.h>

#include <fstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/losses.hpp"
#include "base/staging_folder.hpp"
#include "base/text.hpp"
#include "cairn/io.hpp"
#include "cairn/publish.hpp"
#include "formats/common/metadata_losses.hpp"
#include "publish/pack_writer.hpp"
#include "store/streamed_ladder.hpp"
#include "world/from_tier.hpp"

namespace cairn {
namespace published {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMaxViewerFileBytes = 64 << 20;
constexpr std::string_view kPage = "index.html";
constexpr std::string_view kPlainTitle = "<title>Cairn</title>";
constexpr std::string_view kWorldTag = R"(<meta name="cairn-world" content=")";
constexpr std::string_view kWorldPrefix = "world-";

std::string as_html(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      default: html += letter;
    }
  }
  return html;
}

/// Removes each folder of packs that no page beside it refers to: the previous world, and any that a killed run left.
void remove_unshown_worlds(const fs::path& folder) {
  std::string pages;
  const std::vector<fs::path> entries = entries_of(folder);
  for (const fs::path& path : entries) {
    if (lower_case(path.extension().string()).starts_with(".htm")) pages += as_text(peek_file(path, 1 << 16));
  }
  for (const fs::path& path : entries) {
    const std::string name = path.filename().string();
    if (has_hex_digits_between(name, kWorldPrefix, 16, "") && pages.find(name) == std::string::npos)
      fs::remove_all(path);
  }
}

/// The site under construction, in a staging folder.
class Draft {
 public:
  explicit Draft(StagingFolder folder) : folder_(std::move(folder)), path_(folder_.path()) {}

  const fs::path& path() const { return path_; }
  const Publication& totals() const { return totals_; }

  /// Files are not synced, because that would take longer than all the rest.
  void write(const fs::path& name, Bytes bytes) {
    std::ofstream file(path_ / name, std::ios::binary);
    file << as_text(bytes);
    file.close();
    if (!file) throw fs::filesystem_error("write", std::error_code(errno, std::generic_category()));
    ++totals_.files;
    totals_.bytes += bytes.size();
  }

  /// Writes the packs, and returns the name of their folder. The name is a content hash, so no cache can mix versions.
  Result<std::string> write_world(const WorldState& world, const ProgressCallback& progress) {
    fs::create_directory(path_ / kWorldPrefix);
    std::uint64_t hash = 0;
    const auto sink = [&](std::uint32_t number, Bytes file) -> Result<void> {
      hash = XXH3_64bits_withSeed(file.data(), file.size(), hash);
      write(fs::path(kWorldPrefix) / fmt::format("{}.bin", number), file);
      return {};
    };
    CAIRN_TRY(write_packs(world, sink, progress));
    std::string name = fmt::format("{}{:016x}", kWorldPrefix, hash);
    fs::rename(path_ / kWorldPrefix, path_ / name);
    return name;
  }

 private:
  StagingFolder folder_;
  fs::path path_;
  Publication totals_;
};

using ViewerFiles = std::map<fs::path, std::string>;

Result<ViewerFiles> read_viewer(const fs::path& folder) {
  ViewerFiles files;
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(folder, missing)) {
    CAIRN_ASSIGN(const Buffer bytes, read_file(path, kMaxViewerFileBytes));
    files[path.filename()] = as_text(bytes);
  }
  if (files[kPage].find(kPlainTitle) != std::string::npos) return files;
  return fail(ErrorCode::invalid_argument, "{}: this folder does not hold Cairn's viewer", folder.string());
}

/// The page comes last, so that it never names a world that is not there.
void move_into(const fs::path& folder, const Draft& draft, const ViewerFiles& viewer, const std::string& world) {
  // A folder of that name has the same content, unless it has been damaged.
  if (fs::exists(folder / world)) fs::rename(folder / world, draft.path() / kWorldPrefix);
  fs::rename(draft.path() / world, folder / world);
  for (const auto& [name, content] : viewer) {
    if (name != kPage) fs::rename(draft.path() / name, folder / name);
  }
  fs::rename(draft.path() / kPage, folder / kPage);
  remove_unshown_worlds(folder);
}

/// The coarser tiers of a crop would show a little of what lies around it, so they are rebuilt.
Result<WorldState> with_own_tiers(WorldState world) {
  if (!world.has_cropped_tiers) return world;
  CAIRN_ASSIGN(const std::shared_ptr<NewWorld> file,
               NewWorld::create_temporary(world.material_table, world.memory_cap));
  CAIRN_ASSIGN(Index full_detail, file->add_tier(world.tiers[0], 0));
  world.tiers = {std::move(full_detail)};
  CAIRN_ASSIGN(world, with_ladder(*file, std::move(world), {ProgressCallback(), ""}));
  return keeping_open(file, std::move(world));
}

Result<Publication> write_site(const WorldState& world, const fs::path& given, const PublishOptions& options) {
  CAIRN_ASSIGN(ViewerFiles viewer, read_viewer(options.viewer));
  fs::path folder = fs::weakly_canonical(fs::current_path() / given);
  if (!folder.has_filename()) folder = folder.parent_path();
  const bool is_new = !fs::exists(folder);
  if (!is_new && !fs::is_directory(folder))
    return fail(ErrorCode::invalid_argument, "{}: this is a file, not a folder", given.string());
  for (const auto& [name, content] : viewer) {
    if (!options.overwrite && fs::exists(folder / name))
      return fail(ErrorCode::already_exists, "{}: the file already exists", (given / name).string());
  }

  const NewFolders parents(folder.parent_path());
  StagingFolder::sweep(folder.parent_path());
  Result<StagingFolder> staging = StagingFolder::create(is_new ? folder.parent_path() : folder);
  if (!staging) return fail(ErrorCode::io, "{}: {}", given.string(), staging.error().message);
  Draft draft(std::move(*staging));
  CAIRN_ASSIGN(const std::string name, draft.write_world(world, options.progress));
  std::string& page = viewer[kPage];
  page.replace(page.find(kPlainTitle), kPlainTitle.size(),
               fmt::format("{}{}\">\n    <title>{}</title>", kWorldTag, name, as_html(options.title)));
  for (const auto& [file, content] : viewer) draft.write(file, as_bytes(content));
  is_new ? fs::rename(draft.path(), folder) : move_into(folder, draft, viewer, name);
  return draft.totals();
}

}  // namespace
}  // namespace published

Result<Publication> publish(const Snapshot& world, const std::filesystem::path& folder, const PublishOptions& options) {
  return publish(Scene(world), folder, options);
}

Result<Publication> publish(const Scene& scene, const std::filesystem::path& folder, const PublishOptions& options) {
  WorldState state = Internals::state(scene.world());
  CAIRN_TRY(state.tier(options.tier));
  if (state.endless) return fail(ErrorCode::too_large, "this world is endless; give a region to publish");
  Losses lost = lost_in_reading(scene.world());
  add_loss(lost, "objects", scene.object_count());
  add_loss(lost, "lights", scene.lights().size());
  CAIRN_ASSIGN(const Losses metadata, metadata_losses(state, Box::everywhere()));
  add_losses(lost, metadata);
  // The contents of chests, and what was there before an edit, are never published.
  state.metadata.clear();
  state.source.minecraft = {};
  if (options.strict && !lost.empty()) return refuse_losses(lost, folder);
  try {
    CAIRN_ASSIGN(const WorldState shown, published::with_own_tiers(from_tier(state, options.tier)));
    CAIRN_ASSIGN(Publication done, published::write_site(shown, folder, options));
    done.lost = std::move(lost);
    return done;
  } catch (const std::filesystem::filesystem_error& error) {
    return fail(ErrorCode::io, "{}: cannot write it: {}", folder.string(), error.code().message());
  }
}

}  // namespace cairn
