#include "formats/unpack.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "base/text.hpp"
#include "formats/common/folder.hpp"
#include "formats/common/gzip.hpp"
#include "formats/formats.hpp"
#include "store/new_world.hpp"

namespace cairn {
namespace {

constexpr int kMaxGzipLayers = 4;

/// Receives content as it is decompressed, and stops once it is larger than its first bytes allow.
class Unpacker {
 public:
  explicit Unpacker(const OpenOptions& options) : options_(options), spool_(most_held_bytes(options)) {}

  Result<void> take(Bytes piece) {
    constexpr std::size_t kStartBytes = 1 << 20;
    const Bytes more_of_start = piece.first(std::min(piece.size(), kStartBytes - start_.size()));
    start_.insert(start_.end(), more_of_start.begin(), more_of_start.end());
    if (!more_of_start.empty() && start_.size() == kStartBytes) limit_ = longest_file(start_);
    if (spool_.size() + piece.size() > limit_) {
      return fail(ErrorCode::too_large, "it unpacks to more than the limit of {} MiB for a file that starts as it does",
                  limit_ >> 20);
    }
    CAIRN_TRY(spool_.append(piece));
    return ProgressRange{options_.progress, fmt::format("unpacking, {} MiB", spool_.size() >> 20)}.report(0, 1);
  }

  Result<FileContent> finish() { return spool_.finish(); }

 private:
  const OpenOptions& options_;
  Spool spool_;
  Buffer start_;
  std::uint64_t limit_ = kMaxFileBytes;
};

Result<FileContent> without_gzip(FileContent content, const OpenOptions& options) {
  for (int layers = 0; is_gzip(content.bytes()); ++layers) {
    if (layers == kMaxGzipLayers) {
      return fail(ErrorCode::too_large, "the file is gzipped more than the limit of {} times over", kMaxGzipLayers);
    }
    CAIRN_ASSIGN(std::optional<Buffer> whole, gunzip(content.bytes(), most_held_bytes(options)));
    if (whole) {
      content = FileContent(std::move(*whole));
      continue;
    }
    Unpacker unpacker(options);
    CAIRN_TRY(gunzip_in_pieces(content, [&](Bytes piece) { return unpacker.take(piece); }));
    CAIRN_ASSIGN(content, unpacker.finish());
  }
  return content;
}

Result<FileContent> unzip_entry(const Unpacked& from, const OpenOptions& options) {
  CAIRN_ASSIGN(const auto stream, from.zip->stream(from.entry));
  Unpacker unpacker(options);
  Buffer piece(1 << 20);
  for (std::size_t count = piece.size(); count == piece.size();) {
    CAIRN_ASSIGN(count, stream->read(piece));
    CAIRN_TRY(unpacker.take(Bytes(piece).first(count)));
    from.zip_content.drop_pages();
  }
  return unpacker.finish();
}

/// A zip's files are chosen by name only, because the content of its images and notes may resemble any format.
bool has_readable_name(std::string_view name) {
  std::string lower = lower_case(std::string(name));
  if (lower.ends_with(".gz")) lower.resize(lower.size() - 3);
  const std::string word = lower.substr(std::min(lower.rfind('.'), lower.size())) + ' ';
  return word.starts_with('.') && std::ranges::any_of(all_formats(), [&](const Format& format) {
           return fmt::format("{} ", format.zipped_extensions).find(word) != std::string::npos;
         });
}

bool is_incidental_entry(const FileTree& zip, const std::string& name) {
  const auto stream = zip.stream(name);
  Buffer start(4096);
  if (!stream ||
      !(*stream)->read(start).and_then([&](std::size_t count) { return start.resize(count), Result<void>(); }))
    return false;
  return find_format(&Format::is_incidental, Bytes(start)) != nullptr;
}

std::string listed_names(std::span<const std::string> names) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), kMostListed))) shown.push_back(quotable(name));
  return fmt::format("{}{}", fmt::join(shown, ", "), names.size() > kMostListed ? ", ..." : "");
}

Result<std::string> choose_entry(const FileTree& zip, const std::string& wanted, Losses& skipped) {
  CAIRN_ASSIGN(const std::vector<FileTree::Entry> files, zip.files(""));
  std::vector<std::string> all;
  std::vector<std::string> chosen;
  for (const FileTree::Entry& file : files) {
    if (file.name == wanted) return wanted;
    all.push_back(file.name);
    const bool is_named = leaf_name(file.name) == wanted || file.name == wanted + ".npy";
    if (wanted.empty() ? has_readable_name(file.name) : is_named) chosen.push_back(file.name);
  }
  if (all.empty()) return fail(ErrorCode::unsupported, "the zip archive is empty");
  if (chosen.empty()) {
    return fail(ErrorCode::unsupported, "the zip archive holds {}, only {}",
                wanted.empty() ? "no save, model, map, array or schematic" : "no " + wanted, listed_names(all));
  }
  std::vector<std::string> voxels = chosen;
  if (chosen.size() > 1) std::erase_if(voxels, [&](const std::string& name) { return is_incidental_entry(zip, name); });
  if (voxels.size() != 1) {
    return fail(ErrorCode::unsupported,
                "the zip archive holds {} files that could be meant ({}); choose one with OpenOptions::entry",
                chosen.size(), listed_names(chosen));
  }
  add_loss(skipped, "other_arrays", chosen.size() - 1);
  return voxels.front();
}

}  // namespace

Result<Unpacked> unpack(FileContent content, const OpenOptions& options) {
  Unpacked file;
  CAIRN_ASSIGN(file.content, without_gzip(std::move(content), options));
  if (!is_zip(file.content.bytes())) {
    file.format = find_format(&Format::recognize, file.content.bytes());
    return file;
  }
  file.zip_content = file.content;
  CAIRN_ASSIGN(file.zip, FileTree::open_zip(file.zip_content.bytes()));
  if (options.entry.empty()) file.zip_format = find_format(&Format::recognize_zip, *file.zip);
  if (file.zip_format != nullptr) return file;
  CAIRN_ASSIGN(file.entry, choose_entry(*file.zip, options.entry, file.skipped));
  CAIRN_ASSIGN(file.content, named(file.entry, unzip_entry(file, options)));
  CAIRN_ASSIGN(file.content, named(file.entry, without_gzip(file.content, options)));
  file.format = find_format(&Format::recognize, file.content.bytes());
  return file;
}

}  // namespace cairn
