#include <fmt/core.h>

#include "command.hpp"
#include "input.hpp"
#include "mesh_options.hpp"
#include "pack_options.hpp"
#include "progress_bar.hpp"
#include "store_options.hpp"
#include "text.hpp"

namespace cairn::cli {
namespace {

class ConvertCommand : public Command {
 public:
  Help help() const override {
    return {"convert",
            "Write a world in another format",
            {"cairn convert harbor.vxl harbor.cairn", "cairn convert castle.vox castle.glb --lods 3",
             "cairn convert valley.cairn out/tileset.json --drop-sealed --compress",
             "cairn convert harbor.vxl dock.npy --region 100,0,100,227,63,227 --force"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("OUTPUT", output_, path_value(),
                "The file to write, whose extension chooses the format: .cairn, .npy, .vox, .vxl, .kv6, .glb, .gltf, "
                ".obj, or .json for 3D Tiles");
    declare_metres_per_voxel(options, metres_);
    declare_mesh_options(options, mesh_);
    packs_.declare(options);
    options.add_flag("--strict", strict_, "Fail, and write nothing, if OUTPUT cannot hold everything");
    options.add("--dialect", dialect_,
                choice_value<VxlDialect>({{"aos", VxlDialect::ace_of_spades}, {"voxlap", VxlDialect::voxlap}}),
                "Of a .vxl: by default the source's, or else Ace of Spades");
    options.add_flag("--force", force_, "Replace OUTPUT if it exists");
  }

  Result<Report> run() override {
    // Full detail is the same under any rule, so the rule is then for the output alone, whatever the input keeps.
    const std::optional<LodRule> rule = input_.open_options.lod_rule;
    if (input_.tier.value_or(0) == 0) input_.open_options.lod_rule.reset();
    const auto scene = input_.load_scene();
    if (!scene) return tl::unexpected(scene.error());
    const auto models = packs_.open(scene->world());
    if (!models) return tl::unexpected(models.error());
    mesh_.models = *models;
    auto lost = write(*scene, rule);
    if (!lost) {
      if (lost.error().code == ErrorCode::already_exists) lost.error().message += "; use --force to replace it";
      return lost.error().code == ErrorCode::damaged ? input_.named(lost.error()) : tl::unexpected(lost.error());
    }
    if (!lost->empty()) warn(fmt::format("{} could not hold {}", output_.string(), counts_text(*lost)));
    return Report{Json::object({{"output", output_.string()}, {"lost", *lost}}),
                  fmt::format("Wrote {}\n", output_.string())};
  }

 private:
  Result<Losses> write(const Scene& scene, std::optional<LodRule> rule) const {
    ProgressBar bar;
    return save(scene, output_,
                {.tier = input_.tier.value_or(0),
                 .region = input_.region,
                 .overwrite = force_,
                 .metres_per_voxel = metres_,
                 .progress = bar.callback(),
                 .lod_rule = rule,
                 .strict = strict_,
                 .dialect = dialect_,
                 .mesh = mesh_});
  }

  Input input_;
  std::filesystem::path output_;
  std::optional<double> metres_;
  MeshExportOptions mesh_;
  PackOptions packs_;
  bool strict_ = false;
  std::optional<VxlDialect> dialect_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace cairn::cli
