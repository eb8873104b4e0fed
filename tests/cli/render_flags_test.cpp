#include <gmock/gmock.h>

#include <chrono>
#include <csignal>

#include "cairn/framing.hpp"
#include "cairn/image_files.hpp"
#include "formats/files.hpp"
#include "image/made_images.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

class RenderFlags : public testing::Test {
 protected:
  RenderFlags() {
    const std::string model =
        vox_model({3, 1, 2}, {{{0, 0, 0}, 216}, {{1, 0, 0}, 226}, {{2, 0, 1}, 1}}) +
        vox_chunk("MATL", raw(1) + vox_dict({{"_type", "_emit"}, {"_emit", "1"}, {"_flux", "4"}}));
    folder.write("a.vox", vox_file(model));
    folder.write("lit.vox", vox_file(model + vox_chunk("rOBJ", vox_dict({{"_type", "_film"}, {"_expo", "0.5"}}))));
    folder.write("sky.hdr", hdr_file());
  }

  Outcome run(const std::string& line, const ProgramLimits& limits = {}) const {
    return run_line(folder, std::string("render --backend cpu --size 24x16 --json ") + line, limits);
  }

  Image drawn(const std::string& line) const {
    run(line + " -o out.png").json();
    return decode_png(folder.read("out.png"));
  }

  Scene scene(const char* name) const { return must(open_scene(folder / name)); }

  TempDir folder;  // NOLINT(readability-identifier-naming): the tests derive from this class.
};

constexpr Size kFlagsSize{24, 16};

TEST_F(RenderFlags, AutoLoadsVulkanOnlyForAJobThatAGpuWouldFinishFirst) {
  const auto loads_vulkan = [&](const std::string& flags) {
    // With this, Vulkan's loader reports its search for drivers on standard error.
    setenv("VK_LOADER_DEBUG", "driver", 1);  // NOLINT(concurrency-mt-unsafe): no other thread reads the environment.
    const Outcome outcome = run_line(folder, "render a.vox -o a.png --eye 0,9,0 --target 0,20,1 " + flags);
    unsetenv("VK_LOADER_DEBUG");  // NOLINT(concurrency-mt-unsafe)
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err.find("DRIVER") != std::string::npos;
  };
  EXPECT_TRUE(loads_vulkan("--size 24x16 --backend gpu"));
  EXPECT_FALSE(loads_vulkan("--size 640x360 --threads 1"));
  EXPECT_FALSE(loads_vulkan("--size 24x16 --shading path --threads 1"));
  EXPECT_FALSE(loads_vulkan("--size 24x16 --shading path --time-limit 0.1 --threads 1"));
  const std::string traced = "--size 160x90 --shading path --no-denoise --samples 128 --frames 12";
  EXPECT_TRUE(loads_vulkan(traced + " --threads 1"));
  EXPECT_TRUE(loads_vulkan(traced + " --threads 16"));
}

TEST_F(RenderFlags, EachFlagSetsItsOptionInTheLibrary) {
  const Scene model = scene("a.vox");
  EXPECT_EQ(drawn("a.vox"), must(render(model, {.size = kFlagsSize})));
  EXPECT_EQ(drawn("a.vox --time Night"), drawn("a.vox --time 22:00"));
  EXPECT_EQ(drawn("a.vox --time 17:45 --exposure 1 --background transparent --ground --azimuth 200 --elevation 20"),
            must(render(model, {.size = kFlagsSize,
                                .camera = must(frame_from({200, 20}, model, kFlagsSize)),
                                .exposure = 1,
                                .sky = {.hour = 17.75},
                                .ground = Ground{},
                                .transparent = true})));
  EXPECT_EQ(drawn("a.vox --sky #4080FF --sky-strength 0.5"),
            must(render(model, {.size = kFlagsSize,
                                .sky = {.kind = SkyKind::even, .color = {64, 128, 255}, .strength = 0.5}})));
  const auto map = std::make_shared<const Raster<Radiance>>(must(read_environment_map(folder / "sky.hdr")));
  EXPECT_EQ(
      drawn("a.vox --shading path --samples 3 --bounces 1 --no-denoise --seed 7 --no-lamp-sampling --bloom 3 "
            "--aperture 1 --focus 4 --sky sky.hdr --sky-rotation 40 --sun 1,2,3 --sun-size 30 --ground-color 102030"),
      must(render(model,
                  {.size = kFlagsSize,
                   .shading = Shading::path,
                   .samples = 3,
                   .sun = {1, 2, 3},
                   .sky = {.kind = SkyKind::map, .map = map, .map_degrees = 40, .sun_strength = 1, .sun_degrees = 30},
                   .ground = Ground{{16, 32, 48}},
                   .path = {.bounces = 1,
                            .denoise = false,
                            .seed = 7,
                            .aperture = 1,
                            .focus = 4,
                            .bloom = 3,
                            .sample_lamps = false}})));
}

TEST_F(RenderFlags, StoredLightingIsThePathTracersDefaultUntilAFlagReplacesIt) {
  const std::string traced = " --shading path --samples 2";
  const Scene model = scene("lit.vox");
  RenderOptions options{.size = kFlagsSize, .shading = Shading::path, .samples = 2};
  apply_stored_lighting(model.world(), options);
  EXPECT_EQ(options.exposure, -1);
  EXPECT_EQ(drawn("lit.vox" + traced), must(render(model, options)));
  options.ground.reset();
  options.exposure = 2;
  EXPECT_EQ(drawn("lit.vox --no-ground --exposure 2" + traced), must(render(model, options)));
  options.transparent = true;
  EXPECT_EQ(drawn("lit.vox --background transparent --exposure 2" + traced), must(render(model, options)));
  EXPECT_NE(drawn("lit.vox --time 9:00" + traced), drawn("a.vox --time 9:00" + traced));
  for (const std::string& flags : {traced + " --time 9:00 --no-ground", traced + " --sky ffffff", std::string()})
    EXPECT_EQ(drawn(std::string("lit.vox") + flags), drawn(std::string("a.vox") + flags)) << flags;
}

TEST_F(RenderFlags, ExrAndPfmHoldRadianceBeforeExposureAndAJpegThePicture) {
  const std::string even = "a.vox --sky bcbcbc --shading path --samples 2 --no-denoise --exposure -2 -o ";
  const nlohmann::json report = run(even + "a.EXR").json();
  EXPECT_EQ(report["samples"], 2);
  EXPECT_EQ(report["shading"], "path");
  ExrPlanes planes = planes_of_exr(folder.read("a.EXR"));
  EXPECT_EQ(planes.size(), 10);
  EXPECT_NEAR(planes["G"].front(), 0.503, 1e-3);
  EXPECT_EQ(planes["Z"].front(), INFINITY);
  run(even + "a.pfm").json();
  std::vector<float> greens;
  const Raster<Radiance> pfm = must(read_environment_map(folder / "a.pfm"));
  std::ranges::transform(pfm.pixels, std::back_inserter(greens), &Radiance::g);
  EXPECT_THAT(greens, testing::Pointwise(testing::FloatNear(1e-4f), planes["G"]));

  run("a.vox --shading flat --background transparent -o b.exr").json();
  planes = planes_of_exr(folder.read("b.exr"));
  EXPECT_EQ(planes.size(), 5);
  EXPECT_THAT(planes["A"], testing::IsSupersetOf({0.0f, 1.0f}));

  run("a.vox --background ff0000 -o a.jpeg").json();
  EXPECT_TRUE(folder.read("a.jpeg").starts_with("\xff\xd8"));
  EXPECT_GT(must(read_environment_map(folder / "a.jpeg")).at(0, 0).r, 0.9);
}

TEST_F(RenderFlags, CtrlCKeepsThePathTracedPictureSoFar) {
  // The first frame's file shows that drawing has begun. Whichever frame the signal stops, it has had time for samples.
  std::optional<std::chrono::steady_clock::time_point> seen;
  const auto during_a_frame = [&] {
    const auto now = std::chrono::steady_clock::now();
    if (!seen && exists(folder / "f0.png")) seen = now;
    return seen && now - *seen > std::chrono::milliseconds(150) ? SIGINT : 0;
  };
  const Outcome stopped =
      run("a.vox --shading path --orbit 999 --time-limit 0.5 -o f#.png", {.signal = during_a_frame});
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_THAT(stopped.err, testing::ContainsRegex("interrupted(; wrote f[0-9]+.png with [1-9]| before there was)"));
  if (const std::size_t at = stopped.err.find("wrote "); at != std::string::npos) {
    const std::string rest = stopped.err.substr(at + 6);
    EXPECT_EQ(decode_png(folder.read(rest.substr(0, rest.find(' ')))).size, kFlagsSize);
  }
}

TEST_F(RenderFlags, FlagsThatMakeNoSenseAreRefusedBeforeAnythingIsWritten) {
  const std::vector<std::string> before = folder.names();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--bounces 2", "--bounces needs --shading path"},
      {"--aperture 1 --shading flat", "--aperture needs --shading path"},
      {"--samples 5000", "from 1 to 1024"},
      {"--shading path --focus 3", "--focus needs --aperture"},
      {"--shading path --debug uv", "lit or flat"},
      {"--shading path --seed -1", "from 0 to 4294967295"},
      {"--time 0.5", "use --start SECONDS"},
      {"--time 24:01", "HH:MM"},
      {"--time 7:5", "HH:MM"},
      {"--time 12:00 --sun 0,1,0", "both place the sun"},
      {"--sky missing.hdr", "nor a file that exists"},
      {"--sky a.vox", "a.vox: an environment map must be"},
      {"--sky ffffff --sky-rotation 3", "needs --sky FILE"},
      {"--sky ffffff --haze 1", "no haze"},
      {"--sky ffffff --sun-size 9", "no sun"},
      {"--ground --no-ground", "contradicts"},
      {"--shading flat --exposure 1", "exact colour"},
      {"--azimuth 10 --view top", "leave out --view"},
      {"--elevation 91", "from -90 to 90"},
  };
  for (const auto& [flags, message] : cases) EXPECT_TRUE(run("a.vox -o a.png " + flags).refused(message)) << flags;
  EXPECT_TRUE(run("a.vox -o a.jpg --background transparent").refused("no alpha"));
  EXPECT_TRUE(run("a.vox -o a.pfm --depth ./a.pfm").refused("the same file"));
  EXPECT_TRUE(run_line(folder, "render a.vox -o a.png --shading path --backend raster").refused("cannot trace paths"));
  EXPECT_EQ(folder.names(), before);

  run("a.vox -o sky.png").json();
  EXPECT_TRUE(run("a.vox -o sky.png --sky sky.png").refused("is read from this file"));
}

}  // namespace
}  // namespace cairn
