#include <fmt/core.h>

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
             "cairn generate continent.cairn --size 16384 --max-memory 256M"}};
  }

  void declare(Options& options) override {
    options.add("OUTPUT", output_, path_value(), "The .cairn file to write");
    options.add("--size", terrain_.size, int_value(1, Generator::kMaxWidth),
                fmt::format("Columns along X and Z, from 0,0,0; {} by default", terrain_.size));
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
    const auto terrain = Terrain::create(terrain_);
    if (!terrain) return terrain.error();
    const InterruptGuard guard;
    ProgressBar bar;
    create_.camera = terrain->camera();
    create_.metres_per_voxel = metres_.value_or(create_.metres_per_voxel);
    create_.progress = bar.callback();
    CAIRN_TRY(create_world(output_, *terrain, create_));
    return Report{Json::object({{"output", output_.string()}}), fmt::format("Wrote {}\n", output_.string())};
  }

 private:
  std::filesystem::path output_;
  TerrainOptions terrain_;
  CreateOptions create_;
  std::optional<double> metres_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<GenerateCommand>(); }

}  // namespace cairn::cli
