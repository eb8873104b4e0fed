#include "base/file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/error.hpp"
#include "platform/names.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPieceBytes = 1 << 16;

/// Builds an error from `errno`.
tl::unexpected<Error> system_failure(const fs::path& path, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  return fail(ErrorCode::io, "{}: cannot {}: {}", path.string(), action, cause);
}

tl::unexpected<Error> already_exists(const fs::path& path) {
  return fail(ErrorCode::already_exists, "{}: the file already exists", path.string());
}

fs::path spare_name_beside(const fs::path& target) {
  return target.parent_path() / (".cairn-" + random_hex() + random_hex());
}

/// Puts an unnamed file's content on disk as `name`: by a link where the file system can, and otherwise as a copy.
bool give_name(const Descriptor& file, const fs::path& name, const fs::path& replaced) {
  file.inherit_access(replaced);
  if (!file.sync()) return false;
  if (file.link_as(name)) return true;

  Buffer piece(kPieceBytes);
  const Descriptor copy = Descriptor::open(name, Descriptor::Access::create_new);
  if (!copy.is_open()) return false;
  copy.inherit_access(replaced);
  for (std::uint64_t offset = 0;; offset += piece.size()) {
    const std::optional<std::size_t> count = file.read_at(offset, piece);
    if (!count || !copy.write(Bytes(piece).first(*count))) return false;
    if (*count < piece.size()) return copy.sync();
  }
}

}  // namespace

Descriptor create_unnamed_beside(const fs::path& target) {
  if (Descriptor file = Descriptor::create_unnamed(target.parent_path()); file.is_open()) return file;
  const fs::path name = spare_name_beside(target);
  Descriptor file = Descriptor::open(name, Descriptor::Access::create_new);
  if (std::error_code ignored; file.is_open()) fs::remove(name, ignored);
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

Result<Buffer> read_file(const fs::path& path, std::uint64_t limit) {
  if (std::error_code ignored; fs::is_directory(path, ignored))
    return fail(ErrorCode::unsupported, "{}: this is a folder, not a file", path.string());
  const Descriptor file = Descriptor::open(path);
  const std::optional<std::uint64_t> expected = file.is_open() ? file.size() : std::nullopt;
  if (!expected) return system_failure(path, "open it");

  Buffer bytes;
  limit = std::min<std::uint64_t>(limit, bytes.max_size() - kPieceBytes);
  for (std::uint64_t filled = 0; std::max(filled, *expected) <= limit;) {
    bytes.resize(std::max(*expected + kPieceBytes, std::min(2 * filled, limit + 1)));
    const std::optional<std::size_t> count = file.read(std::span(bytes).subspan(filled));
    if (!count) return system_failure(path, "read it");
    filled += *count;
    if (filled < bytes.size() && filled <= limit) {
      bytes.resize(filled);
      return bytes;
    }
  }
  return fail(ErrorCode::too_large, "{}: the file is larger than the limit of {} MiB", path.string(), limit >> 20);
}

Buffer peek_file(const fs::path& path, std::size_t count) {
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  Buffer bytes(count);
  bytes.resize(Descriptor::open(path).read_at(0, bytes).value_or(0));
  return bytes;
}

Result<void> sync_folder_of(const fs::path& path) {
  std::error_code error;
  const fs::path folder = resolved_so_far(fs::path(".") / path, error).parent_path();
  const Descriptor file = Descriptor::open(folder, Descriptor::Access::folder);
  if (!file.is_open() || !file.sync()) return system_failure(path, "sync its folder");
  return {};
}

Result<OutputFile> OutputFile::create(const fs::path& path, IfExists if_exists) {
  OutputFile output;
  output.path_ = path;
  output.if_exists_ = if_exists;
  std::error_code error;
  const bool exists = fs::exists(path, error);
  if (exists && !fs::is_regular_file(path, error)) {
    output.file_ = Descriptor::open(path, Descriptor::Access::write);
  } else if (exists && if_exists == IfExists::refuse) {
    return already_exists(path);
  } else {
    output.target_ = resolved_so_far(fs::path(".") / path, error);
    if (error) return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), error.message());
    output.file_ = create_unnamed_beside(output.target_);
  }
  if (!output.file_.is_open() && errno == ENOENT)
    return fail(ErrorCode::io, "{}: cannot write it: there is no such folder", path.string());
  if (!output.file_.is_open()) return system_failure(path, "write it");
  return output;
}

Result<void> OutputFile::write(Bytes bytes) {
  if (!file_.write(bytes)) return system_failure(path_, "write it");
  return {};
}

Result<void> OutputFile::commit() {
  if (target_.empty()) return {};
  std::error_code error;
  if (if_exists_ == IfExists::refuse && fs::exists(target_, error)) return already_exists(path_);
  const fs::path spare = spare_name_beside(target_);
  if (give_name(file_, spare, target_)) {
    file_ = {};  // On Windows, other programs cannot open a file that is open to be deleted.
    error = replace_file(spare, target_);
  } else {
    error.assign(errno, std::generic_category());
  }
  if (!error) return {};
  std::error_code ignored;
  fs::remove(spare, ignored);
  return fail(ErrorCode::io, "{}: cannot write it: {}", path_.string(), error.message());
}

}  // namespace cairn
