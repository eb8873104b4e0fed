#include "base/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>

#include "base/error.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPieceBytes = 1 << 16;

/// For the call that has just failed.
tl::unexpected<Error> system_failure(const fs::path& path, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return fail(ErrorCode::io, "{}: cannot {}: {}", path.string(), action, cause);
}

tl::unexpected<Error> already_exists(const fs::path& path) {
  return fail(ErrorCode::already_exists, "{}: the file already exists", path.string());
}

fs::path spare_name_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() / fmt::format(".cairn-{:08x}{:08x}", random(), random());
}

Descriptor create_named(const fs::path& path) {
  return Descriptor(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
}

/// Puts an unnamed file's content on disk as `name`: by a link where the file system can, and otherwise as a copy.
bool give_name(const Descriptor& file, const fs::path& name, const fs::path& replaced) {
  inherit_access(file, replaced);
  if (::fsync(file.get()) != 0) return false;
  const std::string self = fmt::format("/proc/self/fd/{}", file.get());
  if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;

  Buffer piece(kPieceBytes);
  const Descriptor copy = create_named(name);
  if (copy.is_open()) inherit_access(copy, replaced);
  for (off_t offset = 0; copy.is_open();) {
    const ssize_t count = ::pread(file.get(), piece.data(), piece.size(), offset);
    if (count == 0) return ::fsync(copy.get()) == 0;
    if (count < 0 || !write_all(copy, Bytes(piece).first(count))) break;
    offset += count;
  }
  return false;
}

}  // namespace

bool write_all(const Descriptor& file, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes = bytes.subspan(written);
  }
  return true;
}

Descriptor create_unnamed_beside(const fs::path& target) {
#ifdef O_TMPFILE
  if (Descriptor file(::open(target.parent_path().c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, 0666)); file.is_open()) {
    return file;
  }
#endif
  const fs::path name = spare_name_beside(target);
  Descriptor file = create_named(name);
  if (file.is_open()) ::unlink(name.c_str());
  return file;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(fs::path(".") / folder, error); !error && entry != end(entry);
       entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

void inherit_access(const Descriptor& file, const fs::path& replaced) {
  struct stat status{};
  if (::stat(replaced.c_str(), &status) != 0) return;
  // Only root may give a file away, but anyone may keep a group that they are in.
  if (::fchown(file.get(), status.st_uid, status.st_gid) != 0) std::ignore = ::fchown(file.get(), -1, status.st_gid);
  ::fchmod(file.get(), status.st_mode & 0777);
#ifdef __linux__
  constexpr const char* kAccessList = "system.posix_acl_access";
  Buffer list(kPieceBytes);
  if (const ssize_t size = ::getxattr(replaced.c_str(), kAccessList, list.data(), list.size()); size > 0)
    ::fsetxattr(file.get(), kAccessList, list.data(), size, 0);
#endif
}

Descriptor::~Descriptor() {
  if (is_open()) ::close(number_);
}

Result<Buffer> read_file(const fs::path& path, std::uint64_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) return system_failure(path, "open it");
  if (S_ISDIR(status.st_mode)) return fail(ErrorCode::unsupported, "{}: this is a folder, not a file", path.string());

  Buffer bytes;
  limit = std::min<std::uint64_t>(limit, bytes.max_size() - kPieceBytes);
  std::uint64_t filled = 0;
  const auto expected = static_cast<std::uint64_t>(status.st_size);  // 0 for a pipe.
  while (std::max(filled, expected) <= limit) {
    if (filled == bytes.size()) bytes.resize(std::max(expected + kPieceBytes, std::min(2 * filled, limit + 1)));
    const ssize_t count = ::read(file.get(), &bytes[filled], bytes.size() - filled);
    if (count < 0 && errno != EINTR) return system_failure(path, "read it");
    if (count > 0) filled += count;
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
  }
  return fail(ErrorCode::too_large, "{}: the file is larger than the limit of {} MiB", path.string(), limit >> 20);
}

Buffer peek_file(const fs::path& path, std::size_t count) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Buffer bytes(count);
  bytes.resize(file.is_open() ? std::max<ssize_t>(::pread(file.get(), bytes.data(), count, 0), 0) : 0);
  return bytes;
}

Result<void> sync_folder_of(const fs::path& path) {
  std::error_code error;
  const fs::path folder = fs::weakly_canonical(fs::path(".") / path, error).parent_path();
  const Descriptor file(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems have no such thing, and say so with EINVAL.
  if (!file.is_open() || (::fsync(file.get()) != 0 && errno != EINVAL)) return system_failure(path, "sync its folder");
  return {};
}

Result<OutputFile> OutputFile::create(const fs::path& path, IfExists if_exists) {
  OutputFile output;
  output.path_ = path;
  output.if_exists_ = if_exists;
  struct stat status{};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    output.file_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists && if_exists == IfExists::refuse) {
    return already_exists(path);
  } else {
    std::error_code error;
    output.target_ = fs::weakly_canonical(fs::path(".") / path, error);
    if (error) return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), error.message());
    output.file_ = create_unnamed_beside(output.target_);
  }
  if (!output.file_.is_open() && errno == ENOENT)
    return fail(ErrorCode::io, "{}: cannot write it: there is no such folder", path.string());
  if (!output.file_.is_open()) return system_failure(path, "write it");
  return output;
}

Result<void> OutputFile::write(Bytes bytes) {
  if (!write_all(file_, bytes)) return system_failure(path_, "write it");
  return {};
}

Result<void> OutputFile::commit() {
  if (target_.empty()) return {};
  if (if_exists_ == IfExists::refuse && ::access(target_.c_str(), F_OK) == 0) return already_exists(path_);
  const fs::path spare = spare_name_beside(target_);
  if (give_name(file_, spare, target_) && ::rename(spare.c_str(), target_.c_str()) == 0) return {};
  auto failure = system_failure(path_, "write it");
  ::unlink(spare.c_str());
  return failure;
}

}  // namespace cairn
