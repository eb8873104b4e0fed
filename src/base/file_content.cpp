#include "base/file_content.hpp"

#include <algorithm>
#include <cerrno>
#include <new>

#include "base/error.hpp"
#include "platform/mapping.hpp"

namespace cairn {
namespace {

constexpr std::size_t kSpooledPieceBytes = 1 << 20;

tl::unexpected<Error> spooling_failure() {
  const std::string cause = std::generic_category().message(errno);
  return fail(ErrorCode::io,
              "it needs a temporary file, which cannot be written: {}; TMPDIR, or TMP on Windows, chooses the folder",
              cause);
}

}  // namespace

FileContent::FileContent(Buffer bytes) {
  const auto held = std::make_shared<const Buffer>(std::move(bytes));
  bytes_ = *held;
  owner_ = held;
}

FileContent FileContent::borrow(Bytes bytes) {
  FileContent content;
  content.bytes_ = bytes;
  return content;
}

Result<FileContent> FileContent::load(const std::filesystem::path& path, std::uint64_t limit, std::uint64_t most_held) {
  std::error_code error;
  if (const std::uint64_t size = file_size(path, error); !error && size > most_held && size <= limit) {
    // If it cannot be opened, `read_file` says why.
    if (const Descriptor file = Descriptor::open(path); file.is_open()) {
      if (auto mapped = map(file, size)) return mapped;
    }
  }
  CAIRN_ASSIGN(Buffer bytes, read_file(path, limit));
  return FileContent(std::move(bytes));
}

Result<FileContent> FileContent::map(const Descriptor& file, std::uint64_t size) {
  if (size > Buffer().max_size()) throw std::bad_alloc();
  const auto mapping = map_file(file, static_cast<std::size_t>(size));
  if (mapping == nullptr) return spooling_failure();
  FileContent content;
  content.owner_ = mapping;
  content.bytes_ = {mapping.get(), static_cast<std::size_t>(size)};
  content.is_mapped_ = true;
  return content;
}

void FileContent::drop_pages() const {
  if (is_mapped_) release_pages(bytes_);
}

Result<void> Spool::append(Bytes bytes) {
  const std::uint64_t room = file_.is_open() ? kSpooledPieceBytes : most_held_;
  if (held_.size() + bytes.size() > room) CAIRN_TRY(write_held());
  held_.insert(held_.end(), bytes.begin(), bytes.end());
  size_ += bytes.size();
  return {};
}

Result<void> Spool::write_held() {
  if (!file_.is_open()) {
    std::error_code error;
    file_ = create_unnamed_beside(std::filesystem::temp_directory_path(error) / "spool");
    if (error) errno = error.value();
    if (error || !file_.is_open()) return spooling_failure();
  }
  // Arrays of voxels are mostly zeros, which become holes in the file.
  constexpr std::size_t kHoleBytes = 1 << 16;
  for (std::size_t at = 0; at < held_.size(); at += kHoleBytes) {
    const Bytes piece = Bytes(held_).subspan(at, std::min(kHoleBytes, held_.size() - at));
    const bool is_hole = piece[0] == 0 && std::ranges::equal(piece.first(piece.size() - 1), piece.subspan(1));
    if (is_hole ? !file_.skip(piece.size()) : !file_.write(piece)) return spooling_failure();
  }
  held_.clear();
  if (held_.capacity() > 2 * kSpooledPieceBytes) held_ = Buffer();
  return {};
}

Result<FileContent> Spool::finish() {
  if (!file_.is_open()) return FileContent(std::move(held_));
  CAIRN_TRY(write_held());
  if (!file_.resize(size_)) return spooling_failure();
  return FileContent::map(file_, size_);
}

}  // namespace cairn
