#pragma once

#include <gmock/gmock.h>

#include "cairn/cairn.hpp"
#include "minecraft/made_saves.hpp"
#include "publish/pack_folder.hpp"
#include "site/head.hpp"
#include "store/stored_file.hpp"
#include "support/program.hpp"

namespace cairn {

/// A copy of the program under a prefix of its own, whose viewer is the real page and a stand-in for the rest.
class Publish : public StoredFile {
 protected:
  using SiteFiles = std::map<std::string, std::string>;

  Publish() {
    std::filesystem::create_directories(viewer);
    std::filesystem::create_directories(prefix / "bin");
    std::error_code unlinkable;
    std::filesystem::create_hard_link(program_under_test(), prefix / "bin/cairn", unlinkable);
    if (unlinkable) std::filesystem::copy_file(program_under_test(), prefix / "bin/cairn");
    std::filesystem::copy_file(CAIRN_SOURCE_DIR "/apps/web/page/index.html", viewer / "index.html");
    prefix.write(viewer / "viewer.js", "// The viewer.");
  }

  Outcome cairn(std::vector<std::string> arguments, const ProgramLimits& limits = {}) const {
    arguments.insert(arguments.begin(), {"publish", "--cache", prefix / "cache"});
    return run_program(prefix / "bin/cairn", folder, arguments, limits);
  }

  /// Publishes or updates a site, and returns the report.
  nlohmann::json published(const std::string& input, const std::string& site,
                           std::vector<std::string> more = {}) const {
    more.insert(more.end(), {input, site, "--title=Map", "--force", "--json"});
    return cairn(more).json();
  }

  /// Returns a site's files, keyed by their paths within it.
  SiteFiles files_in(const std::string& site) const {
    SiteFiles files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / site)) {
      if (entry.is_regular_file()) files[entry.path().lexically_relative(folder / site)] = file_contents(entry.path());
    }
    return files;
  }

  nlohmann::json manifest_of(const std::string& site) const {
    return nlohmann::json::parse(folder.read(site + "/world-root/manifest.json"));
  }

  std::shared_ptr<published::PackSource> packs_of(const std::string& site) const {
    return std::make_shared<published::PackSource>(
        kDefaultMaxMemory, [packs = folder / site / "world-packs"](const published::PackName& name) {
          const std::string file = file_contents(packs / name.path());
          return Result<Blob>(Blob(file.begin(), file.end()));
        });
  }

  Scene scene_in(const std::string& site, std::size_t world = 0, std::size_t version = 0) const {
    const std::string head = manifest_of(site)["versions"][version]["worlds"][world]["head"];
    return must(open_head(packs_of(site), published::PackName::of_path(head).value_or(published::PackName{})));
  }
  Snapshot world_in(const std::string& site, std::size_t world = 0) const { return scene_in(site, world).world(); }

  /// Returns the names of a published world's blocks, without "minecraft:".
  std::set<std::string> blocks_in(const std::string& site, std::size_t world = 0) const {
    std::set<std::string> names;
    const Snapshot shown = world_in(site, world);
    for (const Material& material : shown.materials())
      names.insert(material.block.substr(10, material.block.find('[') - 10));
    return names;
  }

  const TempDir prefix;
  const std::filesystem::path viewer = prefix / "share/cairn/viewer";
};

/// A dimension of a Java save within one region: dirt up to Y 39 under grass, and boxes of other blocks.
class MadeLand {
 public:
  static constexpr int kGrass = 40;

  MadeLand(int chunks_x, int chunks_z) {
    for (int z = 0; z < chunks_z; ++z) {
      for (int x = 0; x < chunks_x; ++x) records_[32 * z + x] = "";
    }
  }

  MadeLand& put(const Box& box, const std::string& block) {
    boxes_.emplace_back(box, block);
    for (auto& [slot, record] : records_) {
      if (!box.clipped(cells_of(slot)).empty()) record.clear();
    }
    return *this;
  }

  /// Gives a chunk this record, or with none takes it out.
  void replace(int x, int z, const std::optional<std::string>& record) {
    records_.erase(32 * z + x);
    if (record) records_[32 * z + x] = *record;
  }

  /// `regions` is the dimension's folder of region files.
  void write(const TempDir& folder, const std::string& regions) {
    for (auto& [slot, record] : records_) {
      if (record.empty()) record = record_of(slot);
    }
    made::write_within(folder, regions + "/next", made::region(records_));
    std::filesystem::rename(folder / regions / "next", folder / regions / "r.0.0.mca");
  }

 private:
  static Box cells_of(int slot) {
    const Vec3i corner(slot % 32 * 16, 0, slot / 32 * 16);
    return {corner, corner + Vec3i(15, 47, 15)};
  }

  std::string record_of(int slot) const {
    const Box cells = cells_of(slot);
    std::vector<std::pair<Box, std::string>> near;
    std::ranges::copy_if(boxes_, std::back_inserter(near),
                         [&](const auto& box) { return !box.first.clipped(cells).empty(); });
    const auto block_at = [&](Vec3i at) -> std::string {
      for (std::size_t i = near.size(); i-- > 0;)
        if (near[i].first.contains(cells.min + at)) return near[i].second;
      if (at.y == kGrass) return "grass_block";
      return at.y < kGrass ? "dirt" : "air";
    };
    return made::record(made::chunk(slot % 32, slot / 32, block_at, made::Era::modern, 0, 2));
  }

  std::vector<std::pair<Box, std::string>> boxes_;
  std::map<int, std::string> records_;
};

}  // namespace cairn
