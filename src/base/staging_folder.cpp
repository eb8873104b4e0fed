#include "base/staging_folder.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"
#include "platform/names.hpp"

namespace cairn {
namespace {

constexpr std::string_view kStagingPrefix = ".cairn-";
constexpr std::string_view kStagingSuffix = ".partial";

Descriptor open_folder(const std::filesystem::path& path) {
  return Descriptor::open(path, Descriptor::Access::real_folder);
}

}  // namespace

Result<StagingFolder> StagingFolder::create(const std::filesystem::path& parent) {
  sweep(parent);
  std::error_code error;
  while (!error) {
    const auto path = parent / fmt::format("{}{}{}", kStagingPrefix, random_hex(), kStagingSuffix);
    if (!create_directory(path, error)) continue;
    Descriptor lock = open_folder(path);
    if (!lock.is_open() && errno != ENOENT) error.assign(errno, std::generic_category());
    // Another program may sweep it away before it is locked. Where there are no locks, nothing is ever swept.
    if (!lock.is_open() || lock.try_lock() == Descriptor::Lock::held_by_another || !exists(path, error)) continue;
    StagingFolder folder;
    folder.path_ = path;
    folder.lock_ = std::move(lock);
    return folder;
  }
  return fail(ErrorCode::io, "cannot write it: {}", error.message());
}

void StagingFolder::sweep(const std::filesystem::path& parent) {
  for (const std::filesystem::path& path : entries_of(parent)) {
    if (!has_hex_digits_between(path.filename().string(), kStagingPrefix, 8, kStagingSuffix)) continue;
    const Descriptor lock = open_folder(path);
    std::error_code ignored;
    if (lock.is_open() && lock.try_lock() == Descriptor::Lock::taken) remove_tree(path, ignored);
  }
}

StagingFolder::~StagingFolder() {
  std::error_code ignored;
  if (lock_.is_open()) remove_tree(path_, ignored);
}

NewFolders::NewFolders(const std::filesystem::path& folder) {
  std::error_code error;
  for (auto path = folder; path.has_relative_path() && !exists(path, error); path = path.parent_path())
    made_.push_back(path);
  create_directories(folder, error);
}

NewFolders::~NewFolders() {
  std::error_code ignored;
  for (const std::filesystem::path& path : made_) {
    if (is_directory(symlink_status(path, ignored))) remove(path, ignored);
  }
}

Result<std::filesystem::path> temporary_folder() {
  std::error_code error;
  std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (!error) return folder;
  return fail(ErrorCode::io, "it needs a temporary file, but TMPDIR, or TMP on Windows, is no folder: {}",
              error.message());
}

}  // namespace cairn
