#include <fmt/core.h>

#include <algorithm>

#include "cairn/minecraft_info.hpp"
#include "common/command.hpp"
#include "common/text.hpp"
#include "input.hpp"

namespace cairn::cli {
namespace {

Json camera_json(const std::optional<Camera>& camera) {
  if (!camera) return {};
  return Json::object(
      {{"eye", camera->eye}, {"target", camera->target}, {"up", camera->up}, {"fov", camera->fov_degrees}});
}

using BlockCounts = std::map<std::string, std::uint64_t>;

/// Returns the number of kinds of block, and a line for each of the most common.
std::string blocks_text(const BlockCounts& blocks) {
  constexpr std::size_t kMostListed = 10;
  std::vector<std::pair<std::string, std::uint64_t>> ranked(blocks.begin(), blocks.end());
  std::ranges::stable_sort(ranked, [](const auto& a, const auto& b) { return a.second > b.second; });
  ranked.resize(std::min(ranked.size(), kMostListed));
  std::string text = count_text(blocks.size(), "kind");
  for (const auto& [name, count] : ranked)
    text += fmt::format("\n{:15}{:>{}} {}", "", count_text(count), count_text(ranked[0].second).size(), name);
  return text;
}

class InfoCommand : public Command {
 public:
  Help help() const override {
    return {"info",
            "Describe a world, or one of its tiers",
            {"cairn info harbor.vxl", "cairn info castle.vox --region=-20,0,-20,20,63,20 --json"}};
  }

  void declare(Options& options) override { input_.declare(options); }

  Result<Report> run() override {
    const auto scene = input_.load_scene();
    if (!scene) return scene.error();
    const Snapshot* snapshot = &scene->world();
    const int tier = input_.tier.value_or(0);
    const auto bounds = snapshot->view().bounds(tier);
    if (!bounds) return input_.named(bounds.error());
    if (snapshot->is_endless()) return describe(*scene, *bounds, {}, {});
    const auto counts = snapshot->statistics(tier);
    if (!counts) return input_.named(counts.error());
    const auto blocks = count_blocks(*snapshot, tier);
    if (!blocks) return input_.named(blocks.error());
    return describe(*scene, *bounds, *counts, *blocks);
  }

 private:
  Report describe(const Scene& scene, const Box& bounds, const Statistics& counts, const BlockCounts& blocks) const {
    const Snapshot& snapshot = scene.world();
    const Source& source = snapshot.source();
    const MinecraftSource& minecraft = source.minecraft;
    const std::optional<std::string> version = game_version_of(snapshot);
    const std::uint64_t block_entities = count_block_entities(snapshot);
    const int tiers = snapshot.view().tier_count();
    const std::uint64_t memory = snapshot.memory_bytes();
    const char* rule = snapshot.lod_rule() == LodRule::majority ? "majority" : "silhouette";
    const bool is_endless = snapshot.is_endless();
    Report report{.json =
                      Json::object({{"file", input_.path.string()},
                                    {"format", source.format},
                                    {"min", bounds.empty() ? Json() : bounds.min},
                                    {"max", bounds.empty() ? Json() : bounds.max},
                                    {"endless", is_endless},
                                    {"voxels", is_endless ? Json() : counts.voxels},
                                    {"exposed_faces", is_endless ? Json() : counts.exposed_faces},
                                    {"tiers", tiers},
                                    {"objects", scene.object_count()},
                                    {"animation_seconds", scene.timeline().seconds},
                                    {"memory_bytes", memory},
                                    {"metres_per_voxel", snapshot.metres_per_voxel()},
                                    {"lod_rule", rule},
                                    {"converted_from", source.converted_from.empty() ? Json() : source.converted_from},
                                    {"blocks", blocks},
                                    {"skipped", source.skipped},
                                    {"camera", camera_json(source.camera)},
                                    {"spawn", minecraft.spawn},
                                    {"game_version", version},
                                    {"data_version", minecraft.data_version > 0 ? minecraft.data_version : Json()},
                                    {"dimension", minecraft.dimension.empty() ? Json() : minecraft.dimension},
                                    {"block_entities", block_entities}})};

    const auto row = [&](std::string_view label, const auto& value) {
      report.text += fmt::format("{:15}{}\n", label, value);
    };
    row("Format", source.format);
    if (!source.converted_from.empty()) row("Made from", source.converted_from);
    if (input_.tier) row("Tier", *input_.tier);
    row("Bounds", box_text(bounds));
    row("Voxels", is_endless ? "endless; give --region to count a part" : count_text(counts.voxels));
    if (!is_endless) row("Exposed faces", count_text(counts.exposed_faces));
    row("Tiers", tiers);
    row("LOD rule", rule);
    row("Voxel size", fmt::format("{} m", snapshot.metres_per_voxel()));
    if (scene.object_count() > 0) row("Objects", count_text(scene.object_count()));
    if (const Timeline played = scene.timeline(); played.fps > 0)
      row("Animation", fmt::format("{:.6g} s at {:.6g} frames a second", played.seconds, played.fps));
    row("Memory", bytes_text(memory));
    if (const auto& camera = source.camera) {
      row("Camera", fmt::format("at {}, looking at {}", point_text(camera->eye), point_text(camera->target)));
    }
    if (minecraft.data_version > 0)
      row("Game version", version.value_or(fmt::format("data version {}", minecraft.data_version)));
    if (!minecraft.dimension.empty()) row("Dimension", minecraft.dimension);
    if (minecraft.spawn) row("Spawn", cell_text(*minecraft.spawn));
    if (block_entities != 0) row("Block entities", count_text(block_entities));
    if (!blocks.empty()) row("Blocks", blocks_text(blocks));
    if (!source.skipped.empty()) row("Skipped", counts_text(source.skipped));
    return report;
  }

  Input input_;
};

}  // namespace

std::unique_ptr<Command> info_command() { return std::make_unique<InfoCommand>(); }

}  // namespace cairn::cli
