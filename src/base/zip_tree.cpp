// The `FileTree` of a zip. This is the only file that uses libzip.

#include <libdeflate.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <new>

#include "base/cursor.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/file_tree.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kMaxUnpackedBytes = std::uint64_t{4} << 40;
constexpr std::uint64_t kBestDeflateRatio = 1032;

using ZipFile = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

struct ZipEntry {
  std::string name;
  std::uint64_t index = 0;
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::uint32_t checksum = 0;
  std::uint16_t method = ZIP_CM_STORE;
  bool is_encrypted = false;
};

/// Windows tools write backslashes, and others start names with "/" or "./".
std::string normal_zip_name(std::string stored) {
  std::ranges::replace(stored, '\\', '/');
  std::string name;
  for (std::string_view rest = stored; !rest.empty();) {
    const std::string_view part = rest.substr(0, rest.find('/'));
    rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    if (!part.empty() && part != ".") name.append(name.empty() ? "" : "/").append(part);
  }
  return stored.ends_with('/') && !name.empty() ? name + '/' : name;
}

tl::unexpected<Error> zip_failure(const std::string& path, ErrorCode code, std::string_view cause) {
  return fail(code, "{}{}{}", path, path.empty() ? "" : ": ", cause);
}

Result<void> check_entry_count(const std::string& path, std::uint64_t count) {
  if (count <= kMaxTreeEntries) return {};
  return zip_failure(path, ErrorCode::too_large,
                     fmt::format("the zip holds more than the limit of {} files", kMaxTreeEntries));
}

/// A zip64 with no comment ends with three records of this many bytes: APPNOTE.TXT 4.3.14 to 4.3.16.
constexpr std::size_t kZip64EndBytes = 98;

/// Returns the count of entries that those records state, or 0. libzip gives it only once it has read them all.
std::uint64_t stated_entry_count(Bytes zip) {
  if (zip.size() < kZip64EndBytes) return 0;
  const Bytes end = zip.last(kZip64EndBytes);
  if (!as_text(end).starts_with("PK\6\6") || !as_text(end.subspan(56)).starts_with("PK\6\7")) return 0;
  return Cursor(end.subspan(32)).read<std::uint64_t>();
}

/// Builds the error and releases `fault`. `start` holds the first bytes of the file.
tl::unexpected<Error> cannot_open_zip(const std::filesystem::path& path, zip_error_t& fault, Bytes start) {
  const int code = zip_error_code_zip(&fault);
  const std::string cause = zip_error_strerror(&fault);
  zip_error_fini(&fault);
  if (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN || code == ZIP_ER_READ || code == ZIP_ER_OPNOTSUPP) {
    return zip_failure(path.string(), ErrorCode::io, "cannot open it: " + cause);
  }
  if (!is_zip(start)) return zip_failure(path.string(), ErrorCode::unsupported, "it is neither a folder nor a zip");
  if (code == ZIP_ER_MULTIDISK) {
    return zip_failure(path.string(), ErrorCode::unsupported, "the zip is split into parts; unpack it first");
  }
  return zip_failure(path.string(), ErrorCode::damaged,
                     "the zip is damaged or cut short; it may be an unfinished download");
}

/// A libzip archive is for one thread at a time, so every call on it or on one of its files holds `mutex_`.
class ZipTree final : public FileTree, public std::enable_shared_from_this<ZipTree> {
 public:
  ZipTree(std::filesystem::path path, zip_t* archive) : FileTree(std::move(path)), archive_(archive, zip_discard) {}

  static Result<std::shared_ptr<const FileTree>> of(const std::filesystem::path& path, zip_t* archive,
                                                    std::uint64_t zip_bytes) {
    auto tree = std::make_shared<ZipTree>(path, archive);
    CAIRN_TRY(tree->read_directory(zip_bytes));
    return tree;
  }

  bool is_zipped() const override { return true; }

  std::vector<Entry> list(std::string_view folder) const override {
    const std::string prefix = child_name(folder, "");
    std::vector<Entry> found;
    for (auto at = first_from(prefix); at != entries_.end() && at->name.starts_with(prefix);) {
      const std::size_t slash = at->name.find('/', prefix.size());
      if (slash != std::string::npos) {
        found.push_back({at->name.substr(0, slash), 0, true});
        at = first_from(found.back().name + static_cast<char>('/' + 1));
        continue;
      }
      if (at->name != prefix) found.push_back({at->name, at->size});
      ++at;
    }
    std::ranges::sort(found, {}, &Entry::name);
    return found;
  }

  Result<std::vector<Entry>> files(std::string_view folder) const override {
    const std::string prefix = child_name(folder, "");
    std::vector<Entry> found;
    for (auto at = first_from(prefix); at != entries_.end() && at->name.starts_with(prefix); ++at) {
      if (!at->name.ends_with('/')) found.push_back({at->name, at->size});
    }
    return found;
  }

  Result<Buffer> read(std::string_view name, std::uint64_t limit) const override {
    CAIRN_ASSIGN(const ZipEntry* entry, readable(name));
    if (entry->size > limit) {
      return fail(ErrorCode::too_large, "{}: it unpacks to {} bytes, past the limit of {}", path_of(name), entry->size,
                  limit);
    }
    if (entry->method == ZIP_CM_DEFLATE && entry->packed_size / 2 <= entry->size) return inflate(*entry);
    // Other compression methods have no known maximum ratio to check the stated size against, so the buffer grows as
    // data arrives.
    constexpr std::uint64_t kFirstBytes = 1 << 20;
    CAIRN_ASSIGN(const auto input, stream(name));
    Buffer bytes;
    do {
      const std::size_t filled = bytes.size();
      bytes.resize(std::min(entry->size, std::max({kFirstBytes, entry->packed_size, std::uint64_t{4} * filled})));
      CAIRN_TRY(input->read(std::span(bytes).subspan(filled)));
    } while (bytes.size() < entry->size);
    return bytes;
  }

  Result<std::unique_ptr<FileStream>> stream(std::string_view name) const override {
    CAIRN_ASSIGN(const ZipEntry* entry, readable(name));
    const std::scoped_lock lock(mutex_);
    ZipFile file(zip_fopen_index(archive_.get(), entry->index, 0), zip_fclose);
    if (file == nullptr) return damaged(*entry);
    return std::make_unique<Stream>(shared_from_this(), *entry, std::move(file));
  }

 private:
  class Stream final : public FileStream {
   public:
    Stream(std::shared_ptr<const ZipTree> tree, const ZipEntry& entry, ZipFile file)
        : tree_(std::move(tree)), entry_(entry), file_(std::move(file)), left_(entry.size) {}

    ~Stream() override {
      const std::scoped_lock lock(tree_->mutex_);
      file_.reset();
    }

    Result<std::size_t> read(std::span<std::uint8_t> out) override {
      const auto count = static_cast<std::size_t>(std::min<std::uint64_t>(out.size(), left_));
      const std::scoped_lock lock(tree_->mutex_);
      if (!fill(file_.get(), out.first(count))) return tree_->damaged(entry_);
      left_ -= count;
      // Asking for one byte more reaches the end, where libzip tests the checksum, and finds an understated size.
      std::uint8_t spare = 0;
      if (left_ == 0 && zip_fread(file_.get(), &spare, 1) != 0) return tree_->damaged(entry_);
      return count;
    }

   private:
    std::shared_ptr<const ZipTree> tree_;
    const ZipEntry& entry_;
    ZipFile file_;
    std::uint64_t left_;
  };

  static bool fill(zip_file_t* file, std::span<std::uint8_t> out) {
    constexpr std::size_t kMostAtOnce = 1 << 30;
    while (!out.empty()) {
      const zip_int64_t count = zip_fread(file, out.data(), std::min(out.size(), kMostAtOnce));
      if (count <= 0) return false;
      out = out.subspan(count);
    }
    return true;
  }

  Result<void> read_directory(std::uint64_t zip_bytes) {
    const auto count = static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
    CAIRN_TRY(check_entry_count(path_of(""), count));
    std::uint64_t room = kMaxUnpackedBytes;
    for (std::uint64_t index = 0; index < count; ++index) {
      zip_stat_t stated;
      if (zip_stat_index(archive_.get(), index, 0, &stated) != 0 || stated.comp_size > zip_bytes) {
        return zip_failure(path_of(""), ErrorCode::damaged, "the zip is damaged: its entries overlap or pass its end");
      }
      if (stated.size > room) {
        return zip_failure(path_of(""), ErrorCode::too_large, "the zip unpacks to more than the limit of 4 TiB");
      }
      zip_bytes -= stated.comp_size;
      room -= stated.size;
      std::string name = normal_zip_name(stated.name);
      if (name.empty() || is_mac_metadata(name)) continue;
      entries_.push_back({std::move(name), index, stated.size, stated.comp_size, stated.crc, stated.comp_method,
                          stated.encryption_method != ZIP_EM_NONE});
    }
    // If two entries have the same name, the later one wins, as it would after unpacking.
    std::ranges::reverse(entries_);
    std::ranges::stable_sort(entries_, {}, &ZipEntry::name);
    entries_.erase(std::ranges::unique(entries_, {}, &ZipEntry::name).begin(), entries_.end());
    return {};
  }

  std::vector<ZipEntry>::const_iterator first_from(std::string_view name) const {
    return std::ranges::lower_bound(entries_, name, {},
                                    [](const ZipEntry& entry) -> std::string_view { return entry.name; });
  }

  tl::unexpected<Error> damaged(const ZipEntry& entry) const {
    return fail(ErrorCode::damaged, "{}: its data in the zip is damaged; download or zip it again",
                path_of(entry.name));
  }

  Result<const ZipEntry*> readable(std::string_view name) const {
    const auto entry = first_from(name);
    if (entry == entries_.end() || entry->name != name) {
      return fail(ErrorCode::io, "{}: the zip has no such file", path_of(name));
    }
    if (entry->is_encrypted) {
      return fail(ErrorCode::unsupported, "{}: it is encrypted; unpack the zip with its password first", path_of(name));
    }
    if (zip_compression_method_supported(entry->method, 0) == 0) {
      return fail(ErrorCode::unsupported, "{}: it is compressed by method {}, which Cairn lacks; unpack the zip first",
                  path_of(name), entry->method);
    }
    if (entry->method == ZIP_CM_DEFLATE && entry->size / kBestDeflateRatio > entry->packed_size) return damaged(*entry);
    return &*entry;
  }

  /// Only the compressed bytes are read under the lock, so threads inflate in parallel.
  Result<Buffer> inflate(const ZipEntry& entry) const {
    Buffer packed(entry.packed_size);
    {
      const std::scoped_lock lock(mutex_);
      const ZipFile file(zip_fopen_index(archive_.get(), entry.index, ZIP_FL_COMPRESSED), zip_fclose);
      if (file == nullptr || !fill(file.get(), packed)) return damaged(entry);
    }
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (inflater == nullptr) throw std::bad_alloc();
    Buffer bytes(entry.size);
    if (!bytes.empty() && (libdeflate_deflate_decompress(inflater.get(), packed.data(), packed.size(), bytes.data(),
                                                         bytes.size(), nullptr) != LIBDEFLATE_SUCCESS ||
                           libdeflate_crc32(0, bytes.data(), bytes.size()) != entry.checksum)) {
      return damaged(entry);
    }
    return bytes;
  }

  std::unique_ptr<zip_t, decltype(&zip_discard)> archive_;
  std::vector<ZipEntry> entries_;  // Sorted by name. A folder's own entry ends in '/'.
  mutable std::mutex mutex_;
};

}  // namespace

Result<std::shared_ptr<const FileTree>> FileTree::open_zip_file(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = file_size(path, error);
  std::array<std::uint8_t, kZip64EndBytes> end{};
  if (!error && size >= end.size() && Descriptor::open(path).read_at(size - end.size(), end))
    CAIRN_TRY(check_entry_count(path.string(), stated_entry_count(end)));
  int code = 0;
  if (zip_t* archive = zip_open(path.string().c_str(), ZIP_RDONLY, &code)) return ZipTree::of(path, archive, size);
  zip_error_t fault;
  zip_error_init_with_code(&fault, code);
  return cannot_open_zip(path, fault, peek_file(path, 4));
}

Result<std::shared_ptr<const FileTree>> FileTree::open_zip(Bytes bytes, const std::filesystem::path& path) {
  CAIRN_TRY(check_entry_count(path.string(), stated_entry_count(bytes)));
  zip_error_t fault;
  zip_error_init(&fault);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &fault);
  zip_t* archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &fault) : nullptr;
  if (archive == nullptr) {
    zip_source_free(source);
    return cannot_open_zip(path, fault, bytes);
  }
  zip_error_fini(&fault);
  return ZipTree::of(path, archive, bytes.size());
}

}  // namespace cairn
