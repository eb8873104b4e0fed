#include "publish/save_publisher.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "base/losses.hpp"
#include "publish/column_updater.hpp"
#include "publish/save_changes.hpp"

namespace cairn::published {
namespace {

/// Increase this whenever the same blocks start to give other packs, so that no update builds on the old ones.
constexpr int kPublishingVersion = 1;

/// A save may be of any size, so this is only the base budget. Its plan adds more work for each chunk that it finds.
constexpr std::uint64_t kBaseSteps = 1 << 30;

class SaveRun {
 public:
  /// With a tier to leave out, all the tiers are kept in the cache, and the site gets a copy of the coarser ones.
  SaveRun(const SaveJob& job, minecraft::SaveReader& reader)
      : job_(job),
        reader_(reader),
        disclosure_{job.options.region.value_or(Box::everywhere()), job.options.keep_hidden},
        rule_(job.from.lod_rule.value_or(LodRule::silhouette)),
        private_packs_(job.cache / "packs", job.cache / "staged"),
        packs_(job.options.tier != 0 ? private_packs_ : job.site.packs()),
        writer_(packs_.source(job.from.max_memory), sink_into(packs_), Coding::zstandard),
        tiers_(writer_, rule_),
        columns_(reader),
        cache_(job.cache) {}

  /// Takes up where the last run ended. Fails if anything of that is missing.
  Result<void> resume() {
    const std::optional<PackName> head = cache_.load(settings());
    if (!head) return fail(ErrorCode::damaged, "there is no cache");
    PackSet needed;
    CAIRN_TRY(packs_.gather(*head, needed));
    CAIRN_ASSIGN(const std::vector<Material> materials, materials_of_head(*writer_.source(), *head));
    for (const Material& material : materials) reader_.materials().voxel(material);
    CAIRN_ASSIGN(const MaterialNames::Table table, columns_.materials());
    writer_.source()->use_materials(table);
    CAIRN_ASSIGN(const WorldState world, world_of_head(writer_.source(), *head));
    return tiers_.load(world);
  }

  Result<WrittenWorld> run() {
    WorldState world{.source = {.format = "anvil"}, .lod_rule = rule_, .memory_cap = job_.from.max_memory};
    CAIRN_ASSIGN(const std::vector<Vec3i> changed, changed_columns(reader_, columns_, cache_));
    const ColumnUpdate update{
        columns_,
        disclosure_,
        cache_,
        writer_,
        tiers_,
        job_.from.max_memory,
        [&](const minecraft::Omissions& omissions) { return judged(reader_.report(omissions, world.source)); }};
    CAIRN_ASSIGN(ColumnUpdate::Outcome outcome, update.run(changed, job_.progress));
    CAIRN_TRY(judged(conclude(outcome, world.source)));
    world.tiers = std::move(outcome.tiers);
    world.material_table = writer_.source()->names().table();
    CAIRN_ASSIGN(const PackName head, writer_.write_head(world, outcome.materials));

    WrittenWorld written{{world.source.minecraft.dimension, head, world.tiers[0].bounds()},
                         std::move(outcome.materials)};
    if (job_.options.tier != 0) {
      CAIRN_ASSIGN(written,
                   write_from_tier(world, job_.options.tier, job_.site.packs(),
                                   {job_.progress.callback, "finishing", job_.progress.last, job_.progress.last}));
      PackSet needed;
      CAIRN_TRY(packs_.gather(head, needed));
      packs_.move_in(needed);
      packs_.keep_only(needed);
    }
    // If the site does not change after all, the next run misses this head's packs, and starts afresh.
    CAIRN_TRY(cache_.save(settings(), head));
    written.lost = world.source.skipped;
    written.chunks_read = outcome.chunks_read;
    return written;
  }

  /// Whether `run` failed because of what is in the save.
  bool has_refused_save() const { return has_refused_save_; }

 private:
  Result<void> judged(Result<void> verdict) {
    has_refused_save_ = !verdict;
    return verdict;
  }

  /// The viewer is built from the same rules for blocks and tiers, so its hash stands for the release.
  std::uint64_t settings() const {
    const std::string text =
        fmt::format("{} {} {} {} {} {}", kPublishingVersion, job_.site.viewer_hash(), reader_.settings(),
                    disclosure_.keep_hidden, static_cast<int>(rule_), columns_.dimension());
    return XXH3_64bits(text.data(), text.size());
  }

  Result<void> conclude(const ColumnUpdate::Outcome& outcome, Source& source) {
    minecraft::Omissions totals{.unfinished_with_blocks = outcome.counts.unfinished_with_blocks};
    add_loss(totals.counts, "unfinished_chunks", outcome.counts.unfinished);
    add_loss(totals.counts, "damaged_chunks", outcome.counts.damaged);
    CAIRN_TRY(reader_.report(reader_.plan().omissions, source));
    CAIRN_TRY(reader_.report(totals, source));
    CAIRN_TRY(reader_.conclude(source));
    source = source_within(source, disclosure_.region);
    const std::string unknown = minecraft::describe_unknown_blocks(outcome.materials);
    if (outcome.chunks_read != 0 && !unknown.empty() && job_.from.warn)
      job_.from.warn(minecraft::about_file(job_.save.string(), unknown));
    return {};
  }

  const SaveJob& job_;
  minecraft::SaveReader& reader_;
  Disclosure disclosure_;
  LodRule rule_;
  PackFolder private_packs_;
  PackFolder& packs_;
  PackWriter writer_;
  PackedTiers tiers_;
  SaveColumns columns_;
  ColumnCache cache_;
  bool has_refused_save_ = false;
};

}  // namespace

Result<WrittenWorld> write_save(const SaveJob& job) {
  ResourceBudget budget(job.from.max_memory, kBaseSteps);
  CAIRN_ASSIGN(const minecraft::SaveLayout layout, minecraft::SaveLayout::of(job.save, job.from));
  CAIRN_ASSIGN(minecraft::SavePlan plan, minecraft::SavePlan::of(layout, job.from, budget));
  minecraft::SaveReader reader(std::move(plan), job.from, job.options.region.value_or(Box::everywhere()));
  std::filesystem::remove_all(job.cache / "staged");
  if (SaveRun update(job, reader); update.resume()) {
    Result<WrittenWorld> written = update.run();
    // A fresh run fixes damage in the site or in the cache.
    if (written || written.error().code != ErrorCode::damaged || update.has_refused_save()) return written;
  }
  return SaveRun(job, reader).run();
}

}  // namespace cairn::published
