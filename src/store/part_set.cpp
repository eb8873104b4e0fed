#include "store/part_set.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace cairn {
namespace {

struct OpenPart {
  WorldState state;
  PartNote note;
  std::shared_ptr<const MaterialNames> names;  ///< The caller's materials, with the same ids, and the part's others.
};

Result<OpenPart> open_part(const std::filesystem::path& path, const MaterialNames& names) {
  // The merge reads each record once, so a cache only has to hold the path down to it.
  constexpr std::uint64_t kPartMemory = 1 << 20;
  CAIRN_ASSIGN(auto file, WorldFile::open_with_read_lock(path));
  file->add_names(names);
  const Store store(std::move(file), kPartMemory);
  CAIRN_ASSIGN(Store::Current current, store.current());
  Blob bytes;
  CAIRN_TRY(store.file->read([&](Tables& tables) -> Result<void> {
    CAIRN_ASSIGN(bytes, tables.part_note());
    return {};
  }));
  if (bytes.empty())
    return fail(ErrorCode::invalid_argument, "this is a whole world, not a part made with SaveOptions::shard");
  if (current.header.current_step != 0)
    return fail(ErrorCode::invalid_argument, "this part has been edited; undo that or make it again");
  CAIRN_ASSIGN(PartNote note, decode_part_note(bytes, *store.file->names()));
  if (note.settled.size() != current.state.tiers.size() ||
      !note.share.shard_bounds.voxels.contains(current.state.tiers[0].bounds())) {
    return fail(ErrorCode::damaged, "this part does not hold what its note says");
  }
  return OpenPart{std::move(current.state), std::move(note), store.file->names()};
}

std::string shard_text(Shard shard) { return fmt::format("{}/{}", shard.index, shard.count); }

}  // namespace

Result<PartSet> PartSet::of(std::span<const std::filesystem::path> paths) {
  if (paths.empty()) return fail(ErrorCode::invalid_argument, "there are no parts to merge");
  PartSet set;
  for (const std::filesystem::path& path : paths) CAIRN_TRY(named(path, set.add(path)));
  CAIRN_TRY(set.check_one_job());
  std::ranges::stable_sort(set.parts_, {}, [](const Part& part) { return part.share.shard.index; });
  CAIRN_TRY(set.check_each_once());
  return set;
}

Result<void> PartSet::add(const std::filesystem::path& path) {
  CAIRN_ASSIGN(OpenPart part, open_part(path, names_));
  parts_.push_back({path, part.note.share, static_cast<int>(part.state.tiers.size())});
  names_ = *part.names;
  settled_.resize(std::max(settled_.size(), part.note.settled.size()));
  for (std::size_t tier = 0; tier < part.note.settled.size(); ++tier) settled_[tier] += part.note.settled[tier];
  for (const auto& [reason, count] : whole_.source.skipped) part.state.source.skipped[reason] += count;
  int& data_version = part.state.source.minecraft.data_version;
  data_version = std::max(data_version, whole_.source.minecraft.data_version);
  whole_ = std::move(part.state);
  whole_.tiers.clear();
  whole_.metadata.clear();
  return {};
}

Result<void> PartSet::check_one_job() const {
  // Take the job that most parts belong to, so that the error names the odd part wherever it is in the list.
  const auto job_of = [](const Part& part) { return std::pair(part.share.job, part.share.shard.count); };
  std::map<std::pair<std::uint64_t, int>, int> votes;
  for (const Part& part : parts_) ++votes[job_of(part)];
  const Part& usual = *std::ranges::max_element(parts_, {}, [&](const Part& part) { return votes[job_of(part)]; });
  for (const Part& part : parts_) {
    if (job_of(part) == job_of(usual)) continue;
    return fail(ErrorCode::invalid_argument, "{}: this is part {} of another job than {}: {}", part.path.string(),
                shard_text(part.share.shard), usual.path.string(),
                part.share.job != usual.share.job ? "the input or the options differ"
                                                  : fmt::format("that has {} parts", usual.share.shard.count));
  }
  return {};
}

Result<void> PartSet::check_each_once() const {
  constexpr std::size_t kMostListed = 20;
  const auto index_of = [](const Part& part) { return part.share.shard.index; };
  if (const auto repeated = std::ranges::adjacent_find(parts_, {}, index_of); repeated != parts_.end()) {
    return fail(ErrorCode::invalid_argument, "{}: part {} is repeated: {} is that part too", repeated[1].path.string(),
                shard_text(repeated->share.shard), repeated->path.string());
  }
  const int count = parts_[0].share.shard.count;
  std::vector<std::string> missing;
  for (int index = 0; index < count; ++index) {
    if (!std::ranges::binary_search(parts_, index, {}, index_of)) missing.push_back(shard_text({index, count}));
  }
  if (missing.empty()) return {};
  const std::size_t listed = std::min(missing.size(), kMostListed);
  return fail(ErrorCode::invalid_argument, "{}: its job is missing part{} {}{}", parts_[0].path.string(),
              missing.size() > 1 ? "s" : "", fmt::join(std::span(missing).first(listed), ", "),
              listed < missing.size() ? fmt::format(" and {} more", missing.size() - listed) : "");
}

TierCounts PartSet::settled_counts(int tier) const {
  return tier < std::ssize(settled_) ? settled_[tier] : TierCounts{};
}

Result<Index> PartSet::tier(std::size_t part, int tier) {
  CAIRN_ASSIGN(const WorldState* opened, state(part));
  return opened->tiers[tier];
}

Result<const WorldState*> PartSet::state(std::size_t part) {
  constexpr std::size_t kMostOpen = 16;
  if (!open_.contains(part)) {
    if (open_.size() == kMostOpen) open_.clear();
    const Part& known = parts_[part];
    CAIRN_ASSIGN(OpenPart opened, named(known.path, open_part(known.path, names_)));
    if (opened.note.share.job != known.share.job || opened.note.share.shard != known.share.shard ||
        std::ssize(opened.state.tiers) != known.tier_count) {
      return fail(ErrorCode::busy, "{}: it was replaced during the merge", known.path.string());
    }
    open_[part] = std::move(opened.state);
  }
  return &open_[part];
}

}  // namespace cairn
