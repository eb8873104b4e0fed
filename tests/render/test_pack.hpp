#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "cairn/block_models.hpp"
#include "cairn/image.hpp"
#include "support/made_zip.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {

inline constexpr Pixel kR{255, 0, 0};
inline constexpr Pixel kG{0, 255, 0};
inline constexpr Pixel kB{0, 0, 255};
inline constexpr Pixel kW{255, 255, 255};
inline constexpr Pixel kHole{9, 9, 9, 0};

/// A pack that a test builds, file by file.
struct TestPack {
  TestPack() {
    texture("quarters", {{2, 2}, {kR, kG, kB, kW}});
    texture("white", {{1, 1}, {kW}});
    nlohmann::json faces;
    for (const char* side : {"west", "east", "down", "up", "north", "south"}) {
      faces[side] = {{"texture", "#all"}, {"cullface", side}};
    }
    model("cube",
          fmt::format(R"({{"elements": [{{"from": [0, 0, 0], "to": [16, 16, 16], "faces": {}}}]}})", faces.dump()));
    model("quarters", R"({"parent": "block/cube", "textures": {"all": "#own", "own": "minecraft:block/quarters"}})");
  }

  void states(const std::string& block, std::string json) {
    files["assets/minecraft/blockstates/" + block + ".json"] = std::move(json);
  }
  void model(const std::string& name, std::string json) {
    files["assets/minecraft/models/block/" + name + ".json"] = std::move(json);
  }
  void texture(const std::string& name, const Image& image) {
    const TempDir folder;
    must(write_png(image, folder / "a.png"));
    files["assets/minecraft/textures/block/" + name + ".png"] = folder.read("a.png");
  }

  /// `rest` is as in `"y": 90`.
  void block(const std::string& name, const std::string& model_name, const std::string& rest = R"("x": 0)") {
    states(name, fmt::format(R"({{"variants": {{"": {{"model": "block/{}", {}}}}}}})", model_name, rest));
  }

  /// Stone becomes one element, whose faces may use #0.
  void element(const std::string& json, const std::string& texture = "quarters",
               const std::string& rest = R"("x": 0)") {
    model("one", fmt::format(R"({{"textures": {{"0": "block/{}"}}, "elements": [{{{}}}]}})", texture, json));
    block("stone", "one", rest);
  }

  std::filesystem::path zipped(const TempDir& folder, const std::string& name, const std::string& prefix = "") const {
    std::map<std::string, std::string> stored;
    for (const auto& [path, bytes] : files) stored[prefix + path] = bytes;
    return folder.write(name, zip_of(stored));
  }

  BlockModels opened() const {
    const TempDir folder;
    return must(BlockModels::open(std::vector{zipped(folder, "pack.zip")}));
  }

  std::map<std::string, std::string> files;
};

}  // namespace cairn
