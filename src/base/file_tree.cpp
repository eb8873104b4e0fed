#include "base/file_tree.hpp"

#include <algorithm>
#include <cerrno>

#include "base/error.hpp"
#include "base/file.hpp"
#include "platform/names.hpp"

namespace cairn {
namespace {

class DiskStream final : public FileStream {
 public:
  explicit DiskStream(std::string path) : path_(std::move(path)), file_(Descriptor::open(path_)) {}

  bool is_open() const { return file_.is_open(); }

  /// Builds an error from `errno`.
  tl::unexpected<Error> failure() const {
    return fail(ErrorCode::io, "{}: cannot read it: {}", path_, std::generic_category().message(errno));
  }

  Result<std::size_t> read(std::span<std::uint8_t> out) override {
    if (const std::optional<std::size_t> count = file_.read(out)) return *count;
    return failure();
  }

 private:
  std::string path_;
  Descriptor file_;
};

class FolderTree final : public FileTree {
 public:
  explicit FolderTree(std::filesystem::path path) : FileTree(std::move(path)) {}

  bool is_zipped() const override { return false; }

  std::vector<Entry> list(std::string_view folder) const override {
    std::vector<Entry> found;
    std::error_code error;
    for (std::filesystem::directory_iterator at(path() / folder, error); !error && at != end(at); at.increment(error)) {
      std::error_code ignored;
      Entry entry{child_name(folder, at->path().filename().string()), 0, at->is_directory(ignored)};
      if (is_mac_metadata(entry.name) || (!entry.is_folder && !at->is_regular_file(ignored))) continue;
      if (const std::uint64_t size = at->file_size(ignored); !ignored) entry.size = size;
      found.push_back(std::move(entry));
    }
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  Result<std::vector<Entry>> files(std::string_view folder) const override {
    std::vector<Entry> found = list(folder);
    for (std::size_t next = 0; next < found.size(); ++next) {
      if (found[next].is_folder && !links_to_own_parent(found[next].name)) {
        std::ranges::move(list(found[next].name), std::back_inserter(found));
      }
      if (found.size() > kMaxTreeEntries) {
        return fail(ErrorCode::too_large, "{}: it holds more than the limit of {} files", path_of(folder),
                    kMaxTreeEntries);
      }
    }
    std::erase_if(found, [](const Entry& entry) { return entry.is_folder; });
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  Result<Buffer> read(std::string_view name, std::uint64_t limit) const override {
    return read_file(path() / name, limit);
  }

  Result<std::unique_ptr<FileStream>> stream(std::string_view name) const override {
    auto opened = std::make_unique<DiskStream>(path_of(name));
    if (!opened->is_open()) return opened->failure();
    return opened;
  }

 private:
  /// Following such a link would list the same files without end.
  bool links_to_own_parent(std::string_view name) const {
    std::error_code ignored;
    if (!is_link(path() / name)) return false;
    for (std::string_view above = name; !above.empty();) {
      above = parent_name(above);
      if (equivalent(path() / above, path() / name, ignored)) return true;
    }
    return false;
  }
};

}  // namespace

bool is_zip(Bytes start) {
  // A zip starts with a local file header, the end record if it is empty, or the marker of a split archive.
  const std::string_view text = as_text(start);
  return text.starts_with("PK\3\4") || text.starts_with("PK\5\6") || text.starts_with("PK\7\10");
}

Result<std::shared_ptr<const FileTree>> FileTree::open(const std::filesystem::path& path) {
  std::error_code error;
  if (!is_directory(path, error)) return open_zip_file(path);
  if (std::filesystem::directory_iterator(path, error) == std::filesystem::directory_iterator() && error) {
    return fail(ErrorCode::io, "{}: cannot read it: {}", path.string(), error.message());
  }
  return std::make_shared<const FolderTree>(path);
}

std::string FileTree::path_of(std::string_view name) const {
  if (name.empty()) return path_.string();
  if (path_.empty()) return std::string(name);
  return is_zipped() ? fmt::format("{}: {}", path_.string(), name) : (path_ / name).string();
}

bool FileTree::is_mac_metadata(std::string_view name) {
  return leaf_name(name).starts_with("._") || fmt::format("/{}/", name).find("/__MACOSX/") != std::string::npos;
}

}  // namespace cairn
