#include <fmt/core.h>

#include "cairn/minecraft_save.hpp"
#include "common/command.hpp"
#include "common/minecraft_options.hpp"
#include "common/minecraft_write_options.hpp"
#include "common/pack_options.hpp"
#include "common/progress_bar.hpp"
#include "common/store_options.hpp"
#include "common/text.hpp"
#include "common/voxelize_options.hpp"
#include "input.hpp"
#include "mesh_options.hpp"
#include "platform/interrupt.hpp"
#include "platform/names.hpp"

namespace cairn::cli {
namespace {

class ConvertCommand : public Command {
 public:
  Help help() const override {
    return {"convert",
            "Write a world in another format",
            {"cairn convert harbor.vxl harbor.cairn", "cairn convert castle.vox castle.glb --lods 3",
             "cairn convert valley.cairn out/tileset.json --drop-sealed --compress",
             "cairn convert ~/.minecraft/saves/Home home.cairn --max-memory 512M",
             "cairn convert duck.glb duck.schem --game-version 1.20.1 --block-set concrete --dither",
             "cairn convert home.cairn ~/.minecraft/saves/Home2 --to save --base ~/.minecraft/saves/Home",
             "cairn convert base1.bsp base1.cairn --voxel-size 4 --game baseq2",
             "cairn convert statue.glb statue.vox --resolution 200 --fill",
             "cairn convert harbor.vxl dock.npy --region 100,0,100,227,63,227 --force"}};
  }

  void declare(Options& options) override {
    input_.declare(options);
    options.add("OUTPUT", output_, path_value(),
                "The file to write, whose extension chooses the format: " + output_formats_text());
    options.add("--to", to_save_, choice_value<bool>({{"save", true}}),
                "Write OUTPUT as the folder of a Minecraft Java save");
    options.add(
        "--base", base_, path_value("SAVE"),
        "With --to save: copy this save, and write the world's edits into the copy. Without it, the save is new");
    declare_metres_per_voxel(options, metres_);
    declare_mesh_options(options, mesh_);
    packs_.declare(options);
    options.add("--dialect", dialect_,
                choice_value<VxlDialect>({{"aos", VxlDialect::ace_of_spades}, {"voxlap", VxlDialect::voxlap}}),
                "Of a .vxl: by default the source's, or else Ace of Spades");
    declare_minecraft_write_options(options, minecraft_);
    declare_shard(options, shard_);
    options.add_flag("--force", force_, "Replace OUTPUT if it exists");
  }

  Result<Report> run() override {
    if (to_save_) return write_save();
    if (!base_.empty()) return usage_error("--base needs --to save");
    // Reading may take minutes, so check the output first.
    const auto format = output_format(output_);
    if (!format) return format.error();
    const std::string& extension = format->extension;
    if (dialect_ && extension != ".vxl") return usage_error("--dialect is for a .vxl output");
    const bool is_schematic = extension == ".schem" || extension == ".litematic" || extension == ".nbt";
    if (minecraft_ != MinecraftWriteOptions{} && !is_schematic)
      return usage_error("--game-version, --block-set and --dither are for a schematic or a save");
    if (const auto valid = check_write_options(minecraft_); !valid) return valid.error();
    if (shard_ && extension != ".cairn")
      return usage_error(output_.string() + ": --shard writes a .cairn part; merge the parts, then convert that");
    if (std::error_code ignored; !force_ && is_regular_file(output_, ignored))
      return Error{ErrorCode::already_exists, output_.string() + ": the file already exists"};
    // With options for meshes, `save` says what is wrong.
    const bool for_mesh = mesh_ != MeshExportOptions{} || packs_.given();
    if (input_.tier.value_or(0) == 0 && !for_mesh && is_minecraft_save(input_.path) && extension == ".cairn")
      return import();
    // Tiers are made before the region is cut from them.
    if (mesh_.lods.value_or(1) > 1 || extension == ".json") input_.need(Box::everywhere(), 0);
    // Full detail is the same under any rule, so the rule is then for the output alone, whatever the input keeps.
    const std::optional<LodRule> rule = input_.open_options.lod_rule;
    if (input_.tier.value_or(0) == 0) input_.open_options.lod_rule.reset();
    input_.open_options.full_detail_only = input_.tier.value_or(0) == 0 && extension == ".cairn";
    const auto scene = input_.load_scene();
    if (!scene) return scene.error();
    const auto models = packs_.open(scene->world());
    if (!models) return models.error();
    mesh_.models = *models;
    const auto lost = write(*scene, rule);
    if (!lost) return input_.named_if_damaged(lost.error());
    input_.warn_if_missed(*scene);
    input_.warn_of(*lost, lost_in_reading(*scene), output_);
    if (is_schematic) return schematic_report(scene->world(), *lost);
    return Report{Json::object({{"output", output_.string()}, {"lost", *lost}}),
                  fmt::format("Wrote {}\n", output_.string())};
  }

 private:
  Result<Report> schematic_report(const Snapshot& world, const Losses& lost) const {
    const auto version = game_version_for(world, minecraft_);
    if (!version) return version.error();
    return Report{Json::object({{"output", output_.string()},
                                {"lost", lost},
                                {"game_version", version->name},
                                {"data_version", version->data_version}}),
                  fmt::format("Wrote {} for Minecraft {}\n", output_.string(), version->name)};
  }

  Result<Losses> write(const Scene& scene, std::optional<LodRule> rule) const {
    // A pipe leaves nothing to clean up, and may block the writer forever.
    std::optional<InterruptGuard> guard;
    if (std::error_code ignored; !is_other(output_, ignored)) guard.emplace();
    ProgressBar bar;
    return save(scene, output_, save_options(bar, rule));
  }

  SaveOptions save_options(ProgressBar& bar, std::optional<LodRule> rule) const {
    return {.tier = input_.tier.value_or(0),
            .region = input_.region,
            .overwrite = force_,
            .metres_per_voxel = metres_,
            .progress = bar.callback(),
            .lod_rule = rule,
            .strict = input_.open_options.minecraft.strict,
            .dialect = dialect_,
            .mesh = mesh_,
            .shard = shard_,
            .warn = [](const std::string& message) { warn(message); },
            .minecraft = minecraft_};
  }

  Result<Report> write_save() {
    if (dialect_ || metres_ || packs_.given())
      return usage_error("--dialect, --metres-per-voxel and --pack are not for a save");
    CAIRN_TRY(check_write_options(minecraft_));
    SaveBase base{base_};
    // For any input but a save, the dimension can only be meant for the output.
    if (!base_.empty() && !is_minecraft_save(input_.path))
      base.dimension = std::exchange(input_.open_options.minecraft.dimension, "");
    std::error_code ignored;
    for (auto folder = resolved_so_far(absolute(input_.path, ignored), ignored); folder.has_relative_path();
         folder = folder.parent_path()) {
      if (equivalent(folder, output_, ignored))
        return usage_error(output_.string() + ": it holds the input; name a new folder");
    }
    input_.open_options.full_detail_only = input_.tier.value_or(0) == 0;
    CAIRN_ASSIGN(const Scene scene, input_.load_scene());
    const auto written = [&] {
      const InterruptGuard guard;
      ProgressBar bar;
      return base_.empty() ? write_minecraft_save(scene, output_, save_options(bar, {}))
                           : write_minecraft_save(scene, output_, base, save_options(bar, {}));
    }();
    if (!written) return written.error();
    input_.warn_of(written->lost, lost_in_reading(scene), output_);
    return Report{
        Json::object(
            {{"output", output_.string()}, {"changed_chunks", written->changed_chunks}, {"lost", written->lost}}),
        fmt::format("Wrote {}. Chunks {}: {}\n", output_.string(), base_.empty() ? "written" : "changed",
                    count_text(written->changed_chunks))};
  }

  Result<Report> import() const {
    OpenOptions from = input_.open_options;
    warn_of_idle_options(input_.path, "anvil", from.voxelize);
    const InterruptGuard guard;
    const ImportReporter reporter(from);
    const auto done = import_minecraft(input_.path, output_, from,
                                       {.region = input_.region,
                                        .overwrite = force_,
                                        .metres_per_voxel = metres_,
                                        .strict = from.minecraft.strict,
                                        .shard = shard_});
    if (!done) return done.error();
    std::string text = fmt::format("Wrote {} from {} chunks", output_.string(), count_text(done->chunks));
    if (done->resumed_chunks != 0)
      text += fmt::format(", of which an earlier try had done {}", count_text(done->resumed_chunks));
    input_.warn_of(done->skipped, done->skipped, output_);
    return Report{Json::object({{"output", output_.string()},
                                {"lost", done->skipped},
                                {"chunks", done->chunks},
                                {"resumed_chunks", done->resumed_chunks},
                                {"skipped", done->skipped}}),
                  text + '\n'};
  }

  Input input_;
  std::filesystem::path output_;
  std::optional<double> metres_;
  MeshExportOptions mesh_;
  MinecraftWriteOptions minecraft_;
  PackOptions packs_;
  std::optional<VxlDialect> dialect_;
  std::optional<Shard> shard_;
  bool to_save_ = false;
  std::filesystem::path base_;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<ConvertCommand>(); }

}  // namespace cairn::cli
