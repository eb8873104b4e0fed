#include "formats/bedrock/leveldb_files.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace cairn::bedrock {
namespace {

/// The game's tables and logs have a few megabytes.
constexpr std::uint64_t kMaxDatabaseFileBytes = std::uint64_t{2} << 30;

}  // namespace

DatabaseFiles::DatabaseFiles(minecraft::SaveFolder folder, std::uint64_t most_held)
    : folder_(std::move(folder)), most_held_(most_held) {
  for (const FileTree::Entry& entry : folder_.files("*")) files_[std::string(leaf_name(entry.name))].size = entry.size;
}

std::vector<std::string> DatabaseFiles::names() const {
  std::vector<std::string> names;
  names.reserve(files_.size());
  for (const auto& [name, file] : files_) names.push_back(name);
  return names;
}

bool DatabaseFiles::is_encrypted(const std::string& name) const {
  std::array<std::uint8_t, 8> start{};
  const auto stream = folder_.tree->stream(child_name(folder_.name, name));
  if (!stream || !(*stream)->read(start)) return false;
  // These are the signatures of the Marketplace and of the China Edition.
  return as_text(start).ends_with("\xFC\xB9\xCF\x9B") || as_text(start).starts_with("\x80\x1D\x30\x01");
}

Result<const DatabaseFiles::File*> DatabaseFiles::find(const std::string& name) const {
  const auto found = files_.find(name);
  if (found == files_.end()) return fail(ErrorCode::damaged, "{}: the file is missing", path_of(name));
  if (found->second.size > kMaxDatabaseFileBytes)
    return fail(ErrorCode::too_large, "{}: it passes the limit of {} GiB", path_of(name), kMaxDatabaseFileBytes >> 30);
  return &found->second;
}

Result<FileContent> DatabaseFiles::unzip(const std::string& name, std::uint64_t most_held) const {
  CAIRN_ASSIGN(const auto stream, folder_.tree->stream(child_name(folder_.name, name)));
  Spool spool(most_held);
  Buffer piece(256 << 10);
  for (std::size_t count = piece.size(); count == piece.size();) {
    CAIRN_ASSIGN(count, stream->read(piece));
    CAIRN_TRY(spool.append(Bytes(piece).first(count)));
  }
  return spool.finish();
}

Result<FileContent> DatabaseFiles::whole(const std::string& name) const {
  CAIRN_TRY(find(name));
  if (folder_.tree->is_zipped()) return unzip(name, most_held_);
  return FileContent::load(on_disk(name), kMaxDatabaseFileBytes, most_held_);
}

Result<void> DatabaseFiles::read_at(const std::string& name, std::uint64_t offset, std::span<std::uint8_t> out) const {
  CAIRN_ASSIGN(const File* file, find(name));
  if (offset > file->size || out.size() > file->size - offset)
    return fail(ErrorCode::damaged, "{}: the file is cut short", path_of(name));
  if (!folder_.tree->is_zipped()) {
    const Descriptor opened = Descriptor::open(on_disk(name));
    if (opened.is_open() && opened.read_at(offset, out) == out.size()) return {};
    return fail(ErrorCode::io, "{}: the file cannot be read; if the game has this world open, close it and try again",
                path_of(name));
  }
  std::call_once(file->once,
                 [&] { file->unzipped = unzip(name, (unzipped_bytes_ += file->size) <= most_held_ ? most_held_ : 0); });
  if (!file->unzipped) return tl::unexpected(file->unzipped.error());
  std::ranges::copy(file->unzipped->bytes().subspan(offset, out.size()), out.begin());
  file->unzipped->drop_pages();
  return {};
}

}  // namespace cairn::bedrock
