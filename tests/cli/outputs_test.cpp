// No command destroys a file that it was not asked to replace, and an output of several files changes as one.

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "cairn/cairn.hpp"
#include "formats/mesh_export/sidecars.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

class Outputs : public testing::Test {
 protected:
  Outputs() {
    for (const auto& [name, color] : {std::pair("red.npy", Color{200, 0, 0}), {"blue.npy", Color{0, 0, 200}}}) {
      World world;
      must(world.apply(Add{Box{{0, 0, 0}, {3, 3, color.r == 0 ? 1 : 3}}, color}));
      must(world.apply(Add{Box{{3, 3, 1}, {3, 3, 1}}, Color{1, 2, 3}}));
      must(save(world.snapshot(), dir / name));
    }
  }

  void succeed(const std::string& line) const {
    const Outcome outcome = run_line(dir, line);
    ASSERT_EQ(outcome.status, 0) << line << ": " << outcome.err;
  }

  nlohmann::json color_of(const std::string& model) const {
    return run_line(dir, "get --voxel-size 1 --at 0,0,0 --json " + model).json()["voxels"][0]["color"];
  }

  /// All files below the folder, with their bytes.
  std::map<std::string, std::string> all_files() const {
    std::map<std::string, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(dir.path()))
      files[entry.path()] = entry.is_regular_file() ? file_contents(entry.path()) : "";
    return files;
  }

  bool is_staging() const {
    return std::ranges::any_of(dir.names(), [](const std::string& name) { return name.ends_with(".partial"); });
  }

  TempDir dir;
  const nlohmann::json red{200, 0, 0};
  const nlohmann::json blue{0, 0, 200};
};

TEST_F(Outputs, AnImageNeverReplacesATexture) {
  succeed("convert red.npy castle.obj");
  succeed("render blue.npy -o castle.png --size 8x8");
  EXPECT_EQ(color_of("castle.obj"), red);

  dir.write("k.mtl", "newmtl a\nmap_Kd castle.png\n");
  dir.write("k.obj", "mtllib k.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  dir.write("scene.json", R"({"objects": [{"model": "k.obj"}]})");
  const auto before = all_files();
  EXPECT_TRUE(run_line(dir, "render k.obj -o ./castle.png --size 9x9").refused("k.obj is read from this file"));
  EXPECT_TRUE(run_line(dir, "render scene.json -o castle.png --size 9x9").refused("is read from this file"));
  EXPECT_TRUE(all_files() == before);
}

TEST_F(Outputs, ForceReplacesOnlyTheFilesOfTheNamedOutput) {
  std::filesystem::create_directories(dir / "a.obj.partial");
  std::filesystem::create_directories(dir / "a_tiles");
  const std::vector<std::string> others{"a.mtl", "a.bin", "a.png", "a.obj.partial/notes", "a_tiles/0_0_0_0.glb"};
  for (const std::string& name : others) dir.write(name, "mine");
  std::size_t files = 0;
  for (const std::string input : {"red.npy", "blue.npy"}) {
    for (const char* output : {" a.obj", " a.gltf", " a.json"}) succeed("convert --force " + input + output);
    EXPECT_TRUE(files == 0 || all_files().size() == files);
    files = all_files().size();
  }
  for (const std::string& name : others) EXPECT_EQ(dir.read(name), "mine") << name;
  EXPECT_EQ(color_of("a.obj"), blue);
  EXPECT_EQ(color_of("a.gltf"), blue);
}

TEST_F(Outputs, AMainFileHasItsOwnSidecarsAtEveryMomentOfACommit) {
  const auto write = [&](const std::string& text, int calls_that_succeed) {
    const auto sidecars = must(Sidecars::create(dir / "main", IfExists::replace));
    const std::string name = must(sidecars->claim_stem("side", ".bin")) + ".bin";
    must(sidecars->write(name, as_bytes(text)));
    return sidecars->commit([&](const std::string& prefix) -> Result<void> {
      if (calls_that_succeed-- == 0) return tl::unexpected(Error{.message = "stopped"});
      dir.write("main", text + " " + prefix + name);
      return {};
    });
  };
  const auto is_whole = [&] {
    const std::string main = dir.read("main");
    return dir.read(main.substr(main.find(' ') + 1)) == main.substr(0, main.find(' '));
  };
  must(write("first", 2));
  const auto names = dir.names();
  for (int calls = 0; calls < 2; ++calls) {
    EXPECT_FALSE(write("second", calls));
    StagingFolder::sweep(dir.path());
    EXPECT_TRUE(is_whole()) << calls;
  }
  must(write("third", 2));
  EXPECT_EQ(dir.read("main"), "third side.bin");
  EXPECT_TRUE(is_whole());
  EXPECT_EQ(dir.names(), names);
}

TEST_F(Outputs, CtrlCLeavesTheOldFilesAndNothingElse) {
  succeed("generate land.cairn --size 512");
  for (const std::string output : {"a.obj", "a.gltf", "a.json"}) {
    succeed("convert red.npy " + output);
    const auto before = all_files();
    const std::string line = "convert land.cairn --force --threads 1 --max-memory 64M " + output;
    EXPECT_EQ(run_line(dir, line, {.signal = [&] { return is_staging() ? SIGINT : 0; }}).status, 128 + SIGINT);
    EXPECT_TRUE(all_files() == before) << output;

    // After a kill, the next export clears up.
    EXPECT_EQ(run_line(dir, line, {.signal = [&] { return is_staging() ? SIGKILL : 0; }}).status, 128 + SIGKILL);
    succeed("convert red.npy --force " + output);
    EXPECT_TRUE(all_files() == before) << output;
  }
}

TEST_F(Outputs, AReplacedFileKeepsItsOwnerAndPermissions) {
  succeed("convert red.npy w.cairn");
  succeed("convert red.npy a.gltf");
  // Only root can give a file away.
  const uid_t owner = geteuid() == 0 ? 1234 : geteuid();
  const gid_t group = geteuid() == 0 ? 4321 : getegid();
  const std::array names{"w.cairn", "a.gltf", "a.bin"};
  for (const char* name : names) {
    ASSERT_EQ(chown((dir / name).c_str(), owner, group), 0);
    ASSERT_EQ(chmod((dir / name).c_str(), 0640), 0);
  }
  succeed("compact w.cairn");
  succeed("compact w.cairn --repair");
  succeed("convert blue.npy a.gltf --force");
  for (const char* name : names) {
    struct stat status{};
    ASSERT_EQ(stat((dir / name).c_str(), &status), 0);
    EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & 0777), std::tuple(owner, group, 0640)) << name;
  }
}

TEST_F(Outputs, ForceLeavesALibraryThatAnotherProgramWrote) {
  const std::string library = "newmtl a\nKd 0 1 0\n";
  dir.write("m.mtl", library);
  for (const char* name : {"m.obj", "twin.obj"})
    dir.write(name, "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
  succeed("convert red.npy m.obj --force");
  EXPECT_EQ(dir.read("m.mtl"), library);
  EXPECT_EQ(color_of("m.obj"), red);
}

TEST_F(Outputs, EveryWriterAsksWhetherToStopJustBeforeItReplacesTheOldFile) {
  const Snapshot world = must(open(dir / "red.npy")).snapshot();
  for (const OutputFormat& format : output_formats()) {
    const auto path = dir / ("out" + format.extension);
    int reports = 0;
    must(save(world, path, {.progress = [&](const Progress&) { return ++reports > 0; }}));
    ASSERT_GT(reports, 0) << path;
    const auto before = all_files();
    const Result<Losses> stopped =
        save(world, path, {.overwrite = true, .progress = [&](const Progress&) { return --reports > 0; }});
    ASSERT_FALSE(stopped) << path;
    EXPECT_EQ(stopped.error().code, ErrorCode::cancelled) << path;
    EXPECT_TRUE(all_files() == before) << path;
  }
}

TEST_F(Outputs, APartOfAWorldDoesNotNameTheBlocksOfTheRest) {
  succeed("convert red.npy w.cairn");
  succeed("edit w.cairn add --box 50,0,0,50,0,0 --block mod:vault");
  succeed("convert w.cairn part.cairn --region 0,0,0,9,9,9");
  EXPECT_THAT(must(open(dir / "part.cairn")).snapshot().materials(), testing::IsEmpty());
}

}  // namespace
}  // namespace cairn
