#include "publish/site_folder.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/names.hpp"

namespace cairn::published {
namespace {

namespace fs = std::filesystem;

// Programs such as rsync copy in the order of names, so the manifest arrives after the packs that it names.
constexpr std::string_view kPacksFolder = "world-packs";
constexpr std::string_view kManifestPath = "world-root/manifest.json";
constexpr std::uint64_t kMaxManifestBytes = 1 << 30;

/// Removes the worlds of sites that the first release published, unless another page there shows them.
std::uint64_t remove_unshown_worlds(const fs::path& folder) {
  std::string pages;
  const std::vector<fs::path> entries = entries_of(folder);
  for (const fs::path& path : entries) {
    if (lower_case(path.extension().string()).starts_with(".htm")) pages += as_text(peek_file(path, 1 << 16));
  }
  std::uint64_t removed = 0;
  for (const fs::path& path : entries) {
    const std::string name = path.filename().string();
    if (has_hex_digits_between(name, "world-", 16, "") && pages.find(name) == std::string::npos) {
      std::error_code error;
      removed += remove_tree(path, error) - 1;
      if (error) throw fs::filesystem_error("cannot remove it", path, error);
    }
  }
  return removed;
}

Result<void> gather_version(PackFolder& folder, const SiteVersion& version, PackSet& packs) {
  Result<void> outcome = version.textures ? folder.gather(*version.textures, packs) : Result<void>();
  for (const SiteWorld& world : version.worlds) {
    if (Result<void> gathered = folder.gather(world.head, packs); !gathered) outcome = std::move(gathered);
  }
  return outcome;
}

/// How much a world shows, roughly.
struct WorldReach {
  WorldReach(PackFolder& folder, const SiteWorld& world) {
    PackSet packs;
    std::ignore = folder.gather(world.head, packs);
    for (const auto& [path, name] : packs) {
      if (name.kind == PackKind::chunks && name.tier == 0) columns.insert({name.cell.x, 0, name.cell.z});
      if (name.kind == PackKind::model) ++models;
    }
  }

  bool includes(const WorldReach& other) const {
    return models >= other.models && std::ranges::includes(columns, other.columns, CellOrder{});
  }

  std::set<Vec3i, CellOrder> columns;  ///< Where it has packs of full detail, as seen from above.
  std::size_t models = 0;
};

Box flattened(const Box& box) { return box.empty() ? box : Box{{box.min.x, 0, box.min.z}, {box.max.x, 0, box.max.z}}; }

}  // namespace

SiteFolder::SiteFolder(fs::path folder, ViewerFiles viewer, const PublishOptions& options)
    : folder_(std::move(folder)), viewer_(std::move(viewer)), options_(options), parents_(folder_.parent_path()) {}

Result<std::unique_ptr<SiteFolder>> SiteFolder::open(const fs::path& given, const PublishOptions& options) {
  CAIRN_ASSIGN(ViewerFiles viewer, ViewerFiles::read(options.viewer, options.title, kManifestPath));
  fs::path folder = resolved_so_far(fs::current_path() / given);
  if (!folder.has_filename()) folder = folder.parent_path();
  if (fs::exists(folder) && !fs::is_directory(folder))
    return fail(ErrorCode::invalid_argument, "{}: this is a file, not a folder", given.string());
  for (const auto& [name, content] : viewer.files) {
    if (!options.overwrite && fs::exists(folder / name))
      return fail(ErrorCode::already_exists, "{}: the file already exists", (given / name).string());
  }
  auto site = std::make_unique<SiteFolder>(std::move(folder), std::move(viewer), options);
  CAIRN_TRY(site->prepare(given));
  return site;
}

Result<void> SiteFolder::prepare(const fs::path& given) {
  const bool is_new = !fs::exists(folder_);
  if (!is_new) lock_ = Descriptor::open(folder_, Descriptor::Access::folder);
  if (lock_.is_open() && lock_.try_lock() == Descriptor::Lock::held_by_another)
    return fail(ErrorCode::busy, "{}: another program is publishing there", given.string());
  StagingFolder::sweep(folder_.parent_path());
  Result<StagingFolder> staging = StagingFolder::create(is_new ? folder_.parent_path() : folder_);
  if (!staging) return fail(ErrorCode::io, "{}: {}", given.string(), staging.error().message);
  const fs::path& scratch = staging_.emplace(std::move(*staging)).path();
  // A column is drafted before its neighbours' changes are known, and may then show a room that one of them seals.
  std::error_code ignored;  // Some file systems have no permissions.
  fs::permissions(scratch, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove, ignored);
  draft_ = is_new ? scratch / "site" : folder_;
  packs_ = std::make_unique<PackFolder>(draft_ / kPacksFolder, scratch / "packs");
  if (const Result<Buffer> manifest = read_file(draft_ / kManifestPath, kMaxManifestBytes))
    earlier_ = versions_in(as_text(*manifest));
  return {};
}

bool SiteFolder::shows_less(const SiteVersion& before, const SiteVersion& after) {
  const Box all = Box::everywhere();
  if (after.tier > before.tier || (before.keep_hidden && !after.keep_hidden) || (before.textures && !after.textures) ||
      !after.region.value_or(all).contains(before.region.value_or(all))) {
    return true;
  }
  return std::ranges::any_of(before.worlds, [&](const SiteWorld& old) {
    const auto now = std::ranges::find(after.worlds, old.dimension, &SiteWorld::dimension);
    if (now == after.worlds.end()) return true;
    if (now->head == old.head || after.tier != before.tier) return false;
    return !flattened(now->bounds).contains(flattened(old.bounds)) ||
           !WorldReach(*packs_, *now).includes(WorldReach(*packs_, old));
  });
}

std::vector<SiteVersion> SiteFolder::versions_to_keep(const SiteVersion& newest) {
  std::vector<SiteVersion> kept{newest};
  if (earlier_.empty() || options_.grace.count() <= 0 || shows_less(earlier_.front(), newest)) return kept;
  const std::int64_t now =
      std::chrono::duration_cast<std::chrono::seconds>(std::chrono::system_clock::now().time_since_epoch()).count();
  for (SiteVersion version : earlier_) {
    const std::int64_t until = std::exchange(version.until, 0);
    if (version == newest || (until != 0 && until <= now)) continue;
    version.until = until != 0 ? until : now + options_.grace.count();
    kept.push_back(std::move(version));
  }
  return kept;
}

Result<void> SiteFolder::put_file(std::string_view name, std::string_view content, Publication& done) {
  ++done.files;
  done.bytes += content.size();
  const fs::path path = draft_ / name;
  if (as_text(peek_file(path, content.size() + 1)) == content) return {};
  fs::create_directories(path.parent_path());
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  CAIRN_TRY(file.write(content));
  ++done.files_written;
  done.bytes_written += content.size();
  return file.commit();
}

Result<Publication> SiteFolder::commit(const SiteVersion& version, std::vector<Marker> markers) {
  PackSet needed;
  CAIRN_TRY(gather_version(*packs_, version, needed));
  const FileTotals totals = packs_->totals_of(needed);
  const Manifest manifest{viewer_.hash, options_.title, std::move(markers), versions_to_keep(version)};
  const FileTotals written = packs_->move_in(needed);
  Publication done{
      .files = totals.files, .bytes = totals.bytes, .files_written = written.files, .bytes_written = written.bytes};

  // Each file comes after those that it names.
  for (const auto& [name, content] : viewer_.files) {
    if (name != kPageName) CAIRN_TRY(put_file(name, content, done));
  }
  CAIRN_TRY(put_file(kManifestPath, manifest_text(manifest), done));
  CAIRN_TRY(put_file(kPageName, viewer_.files.find(kPageName)->second, done));
  if (draft_ != folder_) {
    if (const std::error_code error = move_folder(draft_, folder_))
      return fail(ErrorCode::io, "{}: cannot write it: {}", folder_.string(), error.message());
    return done;
  }
  // An earlier version need not be whole.
  for (const SiteVersion& kept : manifest.versions) std::ignore = gather_version(*packs_, kept, needed);
  done.files_removed = packs_->keep_only(needed) + remove_unshown_worlds(folder_);
  return done;
}

}  // namespace cairn::published
