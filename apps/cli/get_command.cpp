#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/command.hpp"
#include "common/text.hpp"
#include "input.hpp"

namespace cairn::cli {
namespace {

struct Probe {
  bool solid = false;
  std::optional<Color> color;
  std::optional<std::uint8_t> palette_index;
  std::string block;
  std::optional<std::string> data{};  ///< The block entity, as SNBT.
  std::string biome{};
  std::optional<int> ground;         ///< For air: the y of the next solid cell down.
  std::optional<Material> finish{};  ///< The material, unless it is a block or looks like a plain opaque colour.
};

Result<Probe> probe(GridView view, Vec3i cell, int tier) {
  const auto run = view.run_at_or_below(cell, tier);
  if (!run) return run.error();
  const std::optional<Run>& below = *run;
  if (!below) return Probe{};
  if (below->top < cell.y) return Probe{.ground = below->top};
  const auto color = view.surface_color(cell, tier);
  if (!color) return color.error();
  const auto material = view.material(cell, tier);
  if (!material) return material.error();
  if (*material == nullptr) return Probe{true, *color};
  const Material& own = **material;
  Probe found{true, *color, own.palette_index, own.block};
  const Material plain{.color = own.color, .palette_index = own.palette_index, .user_data = own.user_data};
  if (own.block.empty() && own != plain) found.finish = own;
  return found;
}

Result<Probe> probe_with_metadata(const Snapshot& snapshot, Vec3i cell, int tier) {
  CAIRN_ASSIGN(Probe found, probe(snapshot.view(), cell, tier));
  if (tier != 0) return found;
  CAIRN_ASSIGN(found.data, snapshot.block_entity(cell));
  CAIRN_ASSIGN(found.biome, snapshot.biome(cell));
  return found;
}

std::vector<std::pair<std::string, float>> properties_of(const Material& material) {
  return {{"opacity", material.opacity},
          {"emission", material.emission},
          {"roughness", material.roughness},
          {"metalness", material.metalness},
          {"ior", material.ior},
          {"absorption", material.absorption},
          {"scattering", material.scattering},
          {"anisotropy", material.anisotropy}};
}

std::string probe_text(const Probe& found) {
  if (found.ground) return fmt::format("air, above solid at y = {}", *found.ground);
  if (!found.solid) return "air";
  if (!found.color) return "solid, with no colour";
  std::string text = fmt::format("solid, #{}", color_text(*found.color));
  if (found.palette_index) text += fmt::format(", palette index {}", *found.palette_index);
  const auto usual = properties_of(Material{});
  for (const auto& property : properties_of(found.finish.value_or(Material{}))) {
    if (std::ranges::count(usual, property) == 0) text += fmt::format(", {} {:.4g}", property.first, property.second);
  }
  if (!found.block.empty()) text += ", " + found.block;
  if (found.data) text += ", " + *found.data;
  return text;
}

Json probe_json(const Probe& found) {
  std::vector<std::pair<std::string, Json>> fields{{"solid", found.solid},
                                                   {"color", found.color},
                                                   {"block", found.block.empty() ? Json() : found.block},
                                                   {"data", found.data}};
  if (!found.biome.empty()) fields.emplace_back("biome", found.biome);
  if (found.palette_index) fields.emplace_back("palette_index", *found.palette_index);
  if (found.finish) {
    std::vector<std::pair<std::string, Json>> properties;
    for (const auto& [name, value] : properties_of(*found.finish))
      properties.emplace_back(name, std::round(static_cast<double>(value) * 1e6) / 1e6);
    fields.emplace_back("material", Json::object(properties));
  }
  return Json::object(fields);
}

class GetCommand : public Command {
 public:
  Help help() const override {
    return {"get",
            "Read single voxels",
            {"cairn get harbor.vxl --at 64,29,356", "cairn get castle.vox --at -3,0,5 --at 0,12,0 --json"}};
  }

  void declare(Options& options) override {
    options.add_list("--at", cells_, cell_value(), "A cell of the tier to read; give one or more").required = true;
    input_.declare(options);
  }

  Result<Report> run() override {
    for (const Vec3i cell : cells_) input_.need({cell, cell}, input_.tier.value_or(0));
    const auto snapshot = input_.load();
    if (!snapshot) return snapshot.error();
    std::vector<Json> voxels;
    std::string text;
    for (const Vec3i cell : cells_) {
      const auto found = probe_with_metadata(*snapshot, cell, input_.tier.value_or(0));
      if (!found) return input_.named(found.error());
      voxels.push_back(probe_json(*found));
      text += fmt::format("{}: {}\n", cell_text(cell), probe_text(*found));
    }
    return Report{Json::object({{"voxels", Json::array(voxels)}}), text};
  }

 private:
  Input input_;
  std::vector<Vec3i> cells_;
};

}  // namespace

std::unique_ptr<Command> get_command() { return std::make_unique<GetCommand>(); }

}  // namespace cairn::cli
