#include "publish/private_folder.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/names.hpp"
#include "publish/pack_folder.hpp"

namespace cairn::published {
namespace {

namespace fs = std::filesystem;

/// This file holds the path of the folder's site.
constexpr std::string_view kSiteNote = "site";
constexpr std::size_t kMostNoteBytes = 1 << 16;

void remove_orphans(const fs::path& cache) {
  std::error_code error;
  for (const fs::path& folder : entries_of(cache)) {
    if (!has_hex_digits_between(folder.filename().string(), "site-", 16, "")) continue;
    const fs::path site = as_text(peek_file(folder / kSiteNote, kMostNoteBytes));
    if (site.empty() || exists(site, error) || error) continue;
    const Descriptor lock = Descriptor::open(folder, Descriptor::Access::real_folder);
    if (lock.is_open() && lock.try_lock() == Descriptor::Lock::taken) remove_tree(folder, error);
  }
}

}  // namespace

Result<PrivateFolder> PrivateFolder::temporary() {
  const fs::path parent = fs::temp_directory_path();
  Result<StagingFolder> staging = StagingFolder::create(parent);
  if (!staging) return fail(ErrorCode::io, "{}: {}", parent.string(), staging.error().message);
  PrivateFolder folder;
  folder.path_ = folder.temporary_.emplace(std::move(*staging)).path();
  fs::permissions(folder.path_, fs::perms::owner_all);
  return folder;
}

Result<PrivateFolder> PrivateFolder::of_site(const fs::path& cache, const fs::path& site) {
  const std::string name = site.string();
  PrivateFolder folder;
  folder.path_ = cache / fmt::format("site-{:016x}", XXH3_64bits(name.data(), name.size()));
  remove_orphans(cache);
  std::error_code error;
  fs::create_directories(folder.path_, error);
  if (!error) fs::permissions(folder.path_, fs::perms::owner_all, error);
  if (error) return fail(ErrorCode::io, "{}: cannot write it: {}", cache.string(), error.message());
  folder.lock_ = Descriptor::open(folder.path_, Descriptor::Access::folder);
  if (folder.lock_.try_lock() == Descriptor::Lock::held_by_another)
    return fail(ErrorCode::busy, "{}: another program is publishing there", name);
  CAIRN_TRY(write_plain_file(folder.path_ / kSiteNote, as_bytes(name)));
  return folder;
}

}  // namespace cairn::published
