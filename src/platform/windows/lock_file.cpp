#include "platform/lock_file.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "platform/windows/win32.hpp"

namespace cairn {
namespace {

/// Windows can only learn whether a range is locked by taking it for a moment, and that probe must not make anyone else
/// fail. So a probe holds one more byte alone, and whoever fails to get a lock tries again while sharing that byte.
class ProbeTurn {
 public:
  ProbeTurn(HANDLE file, bool is_probing) : file_(file) {
    // Another kind of program may hold the byte for good.
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (true) {
      is_taken_ = win32::lock_range(file, is_probing, win32::kProbeLockByte, 1);
      if (is_taken_ || errno != EAGAIN || std::chrono::steady_clock::now() > end) return;
      std::this_thread::yield();
    }
  }
  ProbeTurn(const ProbeTurn&) = delete;
  ProbeTurn& operator=(const ProbeTurn&) = delete;
  ~ProbeTurn() {
    if (is_taken_) win32::unlock_range(file_, win32::kProbeLockByte, 1);
  }

 private:
  HANDLE file_;
  bool is_taken_ = false;
};

bool take_range(HANDLE file, bool exclusive, std::int64_t first, std::int64_t count) {
  if (win32::lock_range(file, exclusive, first, count)) return true;
  if (errno != EAGAIN) return false;
  const ProbeTurn turn(file, false);
  return win32::lock_range(file, exclusive, first, count);
}

}  // namespace

LockFile::LockFile(const std::filesystem::path& path, bool writable)
    : file_(Descriptor::open(path, writable ? Descriptor::Access::update : Descriptor::Access::read)) {}

// Windows frees the locks of a closed file only some time later.
LockFile::~LockFile() {
  if (!is_open()) return;
  for (const Range& range : held_) win32::unlock_range(win32::as_handle(file_.get()), range.first, range.count);
}

bool LockFile::set(LockMode mode, std::int64_t first, std::int64_t count) const {
  HANDLE file = win32::as_handle(file_.get());
  if (mode == LockMode::none) {
    const auto lies_within = [&](const Range& range) { return range.first >= first && range.first - first < count; };
    bool done = true;
    for (const Range& range : held_) {
      if (lies_within(range)) done = win32::unlock_range(file, range.first, range.count) && done;
    }
    std::erase_if(held_, lies_within);
    return done;
  }

  const auto held = std::ranges::find(held_, first, &Range::first);
  if (held == held_.end()) {
    if (!take_range(file, mode == LockMode::exclusive, first, count)) return false;
    held_.push_back({mode, first, count});
    return true;
  }
  if (held->mode == mode) return true;
  if (mode == LockMode::shared) {
    // A shared lock may overlap the same handle's exclusive one, and unlocking then removes the exclusive one first.
    if (!take_range(file, false, first, count) || !win32::unlock_range(file, first, count)) return false;
  } else {
    // An exclusive lock may overlap nothing. As in SQLite's protocol, another lock must keep writers out meanwhile.
    if (!win32::unlock_range(file, first, count)) return false;
    if (!take_range(file, true, first, count)) {
      const int cause = errno;
      if (!take_range(file, false, first, count)) held_.erase(held);
      errno = cause;
      return false;
    }
  }
  held->mode = mode;
  return true;
}

bool LockFile::was_contended() { return errno == EAGAIN; }

bool LockFile::is_held(std::int64_t first, std::int64_t count) const {
  HANDLE file = win32::as_handle(file_.get());
  const ProbeTurn turn(file, true);
  return !win32::lock_range(file, true, first, count) || !win32::unlock_range(file, first, count);
}

bool LockFile::is_at(const std::filesystem::path& path) const {
  const win32::Handle named = win32::open_existing(path, FILE_READ_ATTRIBUTES);
  const std::optional<win32::FileIdentity> own = win32::identity_of(win32::as_handle(file_.get()));
  return named != nullptr && own && own == win32::identity_of(named.get());
}

}  // namespace cairn
