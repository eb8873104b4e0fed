#include <fmt/core.h>

#include "cairn/endless.hpp"
#include "cairn/io.hpp"
#include "cairn/store.hpp"
#include "cairn/terrain.hpp"
#include "common/command.hpp"
#include "common/progress_bar.hpp"
#include "common/store_options.hpp"
#include "platform/interrupt.hpp"

namespace cairn::cli {
namespace {

class GenerateCommand : public Command {
 public:
  Help help() const override {
    return {"generate",
            "Make a landscape",
            {"cairn generate valley.cairn --size 2048 --seed 7",
             "cairn generate continent.cairn --size 16384 --max-memory 256M", "cairn generate wilds.cairn --endless"}};
  }

  void declare(Options& options) override {
    options.add("OUTPUT", output_, path_value(), "The .cairn file to write");
    options.add("--size", size_, int_value(1, Generator::kMaxWidth),
                fmt::format("Columns along X and Z, from 0,0,0; {} by default", terrain_.size));
    options.add_flag("--endless", is_endless_,
                     "Make chunks as they are needed, in every direction, and store only edits");
    options.add("--seed", terrain_.seed, seed_value(), fmt::format("Which landscape; {} by default", terrain_.seed));
    options.add("--lod-rule", create_.lod_rule, lod_rule_value(), "How coarser tiers are made; silhouette by default");
    declare_metres_per_voxel(options, metres_);
    declare_max_memory(options, create_.max_memory);
    declare_shard(options, create_.shard);
    options.add_flag("--force", create_.overwrite, "Replace OUTPUT if it exists");
  }

  Result<Report> run() override {
    if (!word_value({".cairn"}).parse(output_.extension().string())) {
      return usage_error(output_.string() + ": generate writes a .cairn file; convert that to get another format");
    }
    if (is_endless_ && (size_ || create_.shard)) return usage_error("an endless world has no --size and no --shard");
    terrain_.size = size_.value_or(terrain_.size);
    const Result<Terrain> terrain = is_endless_ ? Terrain::endless(terrain_.seed) : Terrain::create(terrain_);
    if (!terrain) return terrain.error();
    const InterruptGuard guard;
    ProgressBar bar;
    create_.camera = terrain->camera();
    create_.metres_per_voxel = metres_.value_or(create_.metres_per_voxel);
    create_.progress = bar.callback();
    CAIRN_TRY(is_endless_ ? create_endless(*terrain) : create_world(output_, *terrain, create_));
    return Report{Json::object({{"output", output_.string()}}), fmt::format("Wrote {}\n", output_.string())};
  }

 private:
  Result<void> create_endless(const Terrain& terrain) const {
    CAIRN_ASSIGN(const Snapshot world,
                 endless_world(std::make_shared<const Terrain>(terrain),
                               {create_.lod_rule, create_.metres_per_voxel, create_.camera, create_.max_memory}));
    CAIRN_TRY(save(world, output_, {.overwrite = create_.overwrite}));
    return {};
  }

  std::filesystem::path output_;
  TerrainOptions terrain_;
  CreateOptions create_;
  std::optional<double> metres_;
  std::optional<int> size_;
  bool is_endless_ = false;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace cairn::cli
