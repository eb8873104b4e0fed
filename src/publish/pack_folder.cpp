#include "publish/pack_folder.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "platform/names.hpp"

namespace cairn::published {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kMaxPackBytes = std::uint64_t{1} << 30;

bool is_pack_path(std::string_view path) {
  constexpr std::size_t kTail = 21;
  return path.size() > kTail && has_hex_digits_between(path.substr(path.size() - kTail), ".", 16, ".bin");
}

}  // namespace

Result<void> write_plain_file(const fs::path& path, Bytes bytes) {
  std::error_code ignored;
  Descriptor file = Descriptor::open(path, Descriptor::Access::create_new);
  if (!file.is_open()) {
    fs::create_directories(path.parent_path(), ignored);
    fs::remove(path, ignored);
    file = Descriptor::open(path, Descriptor::Access::create_new);
  }
  if (file.is_open() && file.write(bytes)) return {};
  return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), std::generic_category().message(errno));
}

PackFolder::PackFolder(fs::path folder, fs::path staging) : folder_(std::move(folder)), staging_(std::move(staging)) {
  const std::size_t prefix = (folder_ / "").generic_string().size();
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_, missing)) {
    std::string path = entry.path().generic_string().substr(prefix);
    if (is_pack_path(path) && entry.is_regular_file()) stored_.emplace(std::move(path), entry.file_size());
  }
}

Result<void> PackFolder::put(const PackName& name, Bytes file) {
  const std::string path = name.path();
  // The name vouches for the content, unless the file has been damaged.
  if (stored_.contains(path) && as_text(peek_file(folder_ / path, file.size() + 1)) == as_text(file)) return {};
  {
    const std::scoped_lock lock(mutex_);
    if (!staged_.emplace(path, file.size()).second) return {};
  }
  return write_plain_file(staging_ / path, file);
}

Result<Blob> PackFolder::get(const PackName& name) const {
  const std::string path = name.path();
  std::unique_lock lock(mutex_);
  const fs::path whole = (staged_.contains(path) ? staging_ : folder_) / path;
  lock.unlock();
  const Result<Buffer> file = read_file(whole, kMaxPackBytes);
  if (!file) return fail(ErrorCode::damaged, "{}", file.error().message);
  if (const Result<void> checked = name.check(*file); !checked)
    return fail(ErrorCode::damaged, "{}: {}", whole.string(), checked.error().message);
  return Blob(file->begin(), file->end());
}

std::shared_ptr<PackSource> PackFolder::source(std::uint64_t memory_cap) const {
  return std::make_shared<PackSource>(memory_cap / 4, [this](const PackName& name) { return get(name); });
}

Result<void> PackFolder::gather(const PackName& root, PackSet& packs) {
  const std::string path = root.path();
  if (!packs.emplace(path, root).second) return {};
  // A loss of power may leave a new file empty.
  const auto stored = stored_.find(path);
  if (!staged_.contains(path) && (stored == stored_.end() || stored->second == 0))
    return fail(ErrorCode::damaged, "{}: the file is missing", (folder_ / path).string());
  if (root.kind != PackKind::head && root.kind != PackKind::nodes) return {};
  if (!links_.contains(path)) {
    CAIRN_ASSIGN(const Blob file, get(root));
    CAIRN_ASSIGN(PackContent content, decode_pack(file, packer_));
    links_[path] = std::move(content.links);
  }
  Result<void> outcome;
  for (const PackName& link : links_[path]) {
    if (Result<void> gathered = gather(link, packs); !gathered) outcome = std::move(gathered);
  }
  return outcome;
}

FileTotals PackFolder::totals_of(const PackSet& packs) const {
  FileTotals totals{.files = packs.size()};
  for (const auto& [path, name] : packs) totals.bytes += staged_.contains(path) ? staged_.at(path) : stored_.at(path);
  return totals;
}

FileTotals PackFolder::move_in(const PackSet& packs) {
  FileTotals moved;
  fs::path made;
  for (const auto& [path, size] : std::exchange(staged_, {})) {
    if (!packs.contains(path)) continue;
    const fs::path target = folder_ / path;
    if (std::exchange(made, target.parent_path()) != target.parent_path()) fs::create_directories(made);
    if (const std::error_code error = replace_file(staging_ / path, target))
      throw fs::filesystem_error("cannot write it", target, error);
    stored_[path] = size;
    ++moved.files;
    moved.bytes += size;
  }
  return moved;
}

std::uint64_t PackFolder::keep_only(const PackSet& kept) {
  // On Windows, a pack cannot be removed while a web server is sending it. The others must go all the same.
  std::optional<fs::filesystem_error> failure;
  const std::uint64_t removed = std::erase_if(stored_, [&](const auto& entry) {
    if (kept.contains(entry.first)) return false;
    fs::path path = folder_ / entry.first;
    std::error_code error;
    if (fs::remove(path, error); error) {
      failure.emplace("cannot remove it", path, error);
      return false;
    }
    // Even the name of an empty folder says where something was.
    for (path = path.parent_path(); path != folder_ && fs::is_empty(path); path = path.parent_path()) fs::remove(path);
    return true;
  });
  if (failure) throw fs::filesystem_error(*failure);
  return removed;
}

}  // namespace cairn::published
