#include "formats/minecraft/zipped_regions.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/staging_folder.hpp"

namespace cairn::minecraft {
namespace {

// An import passes along a row of regions four times. These limits hold such a row of a world 32,768 blocks wide.
constexpr std::size_t kMostUnpackedFiles = 128;
constexpr std::uint64_t kMostUnpackedBytes = std::uint64_t{2} << 30;

}  // namespace

ZippedRegions::ZippedRegions(std::shared_ptr<const FileTree> zip, std::uint64_t total_bytes, std::uint64_t max_memory)
    : zip_(std::move(zip)),
      in_memory_(total_bytes <= max_memory / 16),
      most_bytes_at_once_(max_memory / 16 / thread_count()) {}

std::shared_ptr<ZippedRegions::Kept> ZippedRegions::keep(const FileTree::Entry& entry) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Kept>& slot = kept_[entry.name];
  if (slot == nullptr) {
    slot = std::make_shared<Kept>();
    slot->size = entry.size;
    kept_bytes_ += entry.size;
  }
  std::shared_ptr<Kept> kept = slot;
  kept->last_use = ++uses_;
  while (!in_memory_ && (kept_.size() > kMostUnpackedFiles || kept_bytes_ > kMostUnpackedBytes)) {
    const auto oldest = std::ranges::min_element(kept_, {}, [](const auto& each) { return each.second->last_use; });
    kept_bytes_ -= oldest->second->size;
    kept_.erase(oldest);
  }
  return kept;
}

Result<void> ZippedRegions::write(const FileTree::Entry& entry, OutputFile& file) const {
  constexpr std::size_t kBytesInPiece = 256 << 10;
  if (entry.size <= most_bytes_at_once_) {
    CAIRN_ASSIGN(const Buffer bytes, zip_->read(entry.name, entry.size));
    return file.write(bytes);
  }
  CAIRN_ASSIGN(const auto input, zip_->stream(entry.name));
  for (Buffer piece(kBytesInPiece); piece.size() == kBytesInPiece;) {
    CAIRN_ASSIGN(const std::size_t count, input->read(piece));
    piece.resize(count);
    CAIRN_TRY(file.write(piece));
  }
  return {};
}

Result<std::shared_ptr<const ZippedRegions::Unpacked>> ZippedRegions::unpack(const FileTree::Entry& entry) {
  if (entry.size > kMaxRegionBytes) {
    return fail(ErrorCode::damaged, "{}: it passes the limit of 1 GiB for a region file", zip_->path_of(entry.name));
  }
  const std::shared_ptr<Kept> kept = keep(entry);
  const std::scoped_lock lock(kept->mutex);
  if (kept->unpacked != nullptr) return kept->unpacked;
  auto unpacked = std::make_shared<Unpacked>();
  if (in_memory_) {
    CAIRN_ASSIGN(unpacked->bytes, zip_->read(entry.name, entry.size));
  } else {
    CAIRN_ASSIGN(const std::filesystem::path folder, temporary_folder());
    CAIRN_ASSIGN(OutputFile file, OutputFile::create(folder / "cairn's temporary region", IfExists::refuse));
    CAIRN_TRY(write(entry, file));
    unpacked->file.emplace(std::move(file));
  }
  kept->unpacked = std::move(unpacked);
  return kept->unpacked;
}

}  // namespace cairn::minecraft
