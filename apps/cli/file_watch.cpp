#include "file_watch.hpp"

#include "platform/names.hpp"

#include <algorithm>
#include <utility>

namespace cairn::cli {
namespace {

namespace fs = std::filesystem;

/// This is deep enough for any dimension, and ends a loop of links.
constexpr int kDeepestFolder = 8;

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  const fs::path whole = resolved_so_far(fs::absolute(path, ignored), ignored);
  return whole.has_filename() ? whole : whole.parent_path();
}

template <typename Visit>
void for_each_entry(const fs::path& folder, Visit&& visit) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator(); at.increment(error))
    visit(at->path());
}

}  // namespace

FileWatch::FileWatch(std::vector<fs::path> paths, fs::path ignored)
    : paths_(std::move(paths)), ignored_(std::move(ignored)) {
  for (fs::path& path : paths_) path = resolved(path.filename() == "level.dat" ? path / ".." : path);
  ignored_ = resolved(ignored_);
  has_changed();
}

void FileWatch::add(const fs::path& file) {
  if (std::ranges::count(paths_, resolved(file)) == 0) look_at(paths_.emplace_back(resolved(file)), states_, 0);
}

void FileWatch::look_at(const fs::path& path, States& states, int depth) const {
  std::error_code error;
  if (path == ignored_) return;
  if (!is_directory(path, error)) states[path] = {last_write_time(path, error), file_size(path, error)};
  if (depth < kDeepestFolder) for_each_entry(path, [&](const fs::path& inner) { look_at(inner, states, depth + 1); });
}

bool FileWatch::has_changed() {
  States now;
  for (const fs::path& path : paths_) {
    for_each_entry(path.parent_path(), [&](const fs::path& sibling) {
      if (sibling.filename().string().starts_with(path.filename().string())) look_at(sibling, now, 0);
    });
  }
  return std::exchange(states_, now) != now;
}

}  // namespace cairn::cli
