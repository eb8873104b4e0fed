// The parsers of what `cairn publish` is given, and of what it leaves for the viewer and for its next run.

#include <map>

#include "base/error.hpp"
#include "cairn/cairn.hpp"
#include "cli/marker_file.hpp"
#include "fuzz/seeds.hpp"
#include "fuzz/workplace.hpp"
#include "publish/border.hpp"
#include "publish/manifest.hpp"
#include "publish/pack_writer.hpp"
#include "site/textures.hpp"
#include "support/results.hpp"

namespace cairn::fuzz {
namespace {

using published::PackContent;
using published::PackKind;
using published::PackName;

Seeds marker_seeds() {
  return {R"({"markers": [{"name": "Spawn", "position": [0, 64.5, -3], "color": "#ff8000"}, // home
             {"Name": "Gate", "x": 1, "y": 2, "z": "3", "dimension": "nether", "description": "a\nb"}]})",
          "name;x;y;z;description\r\nSpawn;0;64;0;\"one \"\"two\"\"\nthree\"\r\n\r\nMine;-5;1e1;2;\r\n"};
}

Result<void> markers(const std::string& input) {
  CAIRN_ASSIGN(cli::MarkerFile read, cli::read_markers(workplace().write("markers", input)));
  const std::string text = published::manifest_text({.markers = std::move(read.markers), .versions = {{}}});
  require(published::versions_in(text).size() == 1, "any marker leaves the manifest readable");
  return {};
}

Seeds manifest_seeds() {
  const published::SiteVersion version{.worlds = {{"nether", {.hash = 7}, {{0, 0, 0}, {9, 9, 9}}}},
                                       .textures = PackName{.kind = PackKind::textures, .hash = 8},
                                       .region = Box{{1, 2, 3}, {4, 5, 6}},
                                       .until = 1'800'000'000};
  return {published::manifest_text({.versions = {version, {.keep_hidden = true}}})};
}

Result<void> manifest(const std::string& input) {
  const std::vector<published::SiteVersion> versions = published::versions_in(input);
  if (versions.empty()) return fail(ErrorCode::damaged, "it is no manifest");
  require(published::versions_in(published::manifest_text({.versions = versions})) == versions,
          "a manifest's versions are written as they were read");
  return {};
}

/// The packs of a small world with a light, an object and a LOD group.
struct PublishedScene {
  PublishedScene() {
    const Snapshot model = must(open(workplace() / "a.vox")).snapshot();
    Scene scene(model);
    must(scene.set_lights({{.position = {1, 9, 1}, .cone_degrees = 60}}));
    must(scene.add_object(model, {}, "lamp"));
    const ObjectId group = must(scene.add_group({0.3}, {}, "oak"));
    for (int level = 0; level < 2; ++level) must(scene.add_level(group, model));
    const auto keep = [&](const PackName& name, Bytes file) {
      const std::scoped_lock lock(mutex);
      files[name.path()].assign(file.begin(), file.end());
      return Result<void>();
    };
    const auto write_model = [&](const Snapshot& object) -> Result<PackName> {
      const Blob file = encode_pack(must(published::pack_model(Internals::state(object))), packer);
      const PackName name = PackName{.kind = PackKind::model}.with_hash_of(file);
      must(keep(name, file));
      return name;
    };
    head = must(published::write_world(Internals::state(model), keep, {ProgressCallback(), ""}, scene, write_model));
    content = must(published::decode_pack(files.at(head.path()), packer));
  }

  std::mutex mutex;
  Packer packer;
  std::map<std::string, Blob> files;
  PackName head;
  PackContent content;
};

PublishedScene& published_scene() {
  static PublishedScene made;
  return made;
}

Seeds site_scene_seeds() { return {std::string(as_text(published_scene().content.records.back()))}; }

/// The input is the record of a head that has its lights and objects.
Result<void> site_scene(const std::string& input) {
  PublishedScene& site = published_scene();
  PackContent content = site.content;
  content.records.back().assign(input.begin(), input.end());
  const auto load = [&](const PackName& name) -> Result<Blob> {
    return name == site.head ? encode_pack(content, site.packer) : site.files.at(name.path());
  };
  CAIRN_ASSIGN(const Scene scene, open_head(std::make_shared<published::PackSource>(1 << 20, load), site.head));
  CAIRN_TRY(render(scene, {.size = kGlance}));
  return {};
}

Seeds site_texture_seeds() {
  const BlockModels models = must(open_block_pack(block_model_seeds()[0]));
  std::set<std::string> missing;
  const PackContent content =
      must(published::textures_content(models, std::array{must(block_material("oak_stairs"))}, missing));
  return {std::string(as_text(content.records.front()))};
}

Result<void> site_textures(const std::string& input) {
  return published::open_textures({.records = {Blob(input.begin(), input.end())}}).and_then(draw_stairs);
}

Seeds border_seeds() {
  published::Border made{.first_layer = -2, .planes = {{}, {}}, .sky = 5};
  made.planes[1].air.fill(0xF0);
  made.planes[1].seen[3] = 0x30;
  made.beams = {{-2, 3, 7, published::Lines::from_air(9)}, {-1, 5, 31, {.level_spent = 1}}};
  Blob bytes;
  put_border(bytes, made);
  return {std::string(as_text(bytes))};
}

/// Fuzzes a record of the cache, which its checksum hides from a target for the whole file.
Result<void> border(const std::string& input) {
  Cursor bytes(as_bytes(input));
  const published::Border read = published::read_border(bytes);
  if (bytes.overran()) return fail(ErrorCode::damaged, "it is cut short");
  Blob again;
  put_border(again, read);
  Cursor written(again);
  require(published::read_border(written) == read, "a border is stored as it is");
  return {};
}

}  // namespace

std::vector<Target> site_targets() {
  return {{"markers", marker_seeds, markers},
          {"manifest", manifest_seeds, manifest},
          {"site-scene", site_scene_seeds, site_scene},
          {"site-textures", site_texture_seeds, site_textures},
          {"border", border_seeds, border}};
}

}  // namespace cairn::fuzz
