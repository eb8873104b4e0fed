// A shell script named ffmpeg stands in for the real one.

#include <gmock/gmock.h>

#include <csignal>

#include "formats/files.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

class VideoOutput : public testing::Test {
 protected:
  VideoOutput() { folder.write("a.vox", vox_file(vox_model({2, 1, 1}, {{{0, 0, 0}, 216}, {{1, 0, 0}, 226}}))); }

  /// The stand-in runs `first`, and then writes its words and its input to the file that its last word names.
  void install(const std::string& first = "") const {
    const auto script = tools_.write("ffmpeg", "#!/bin/sh\nPATH=/usr/bin:/bin\n" + first +
                                                   "\nfor last; do :; done\n{ echo \"$*\"; cat; } >\"$last\"\n");
    permissions(script, std::filesystem::perms::owner_all);
  }

  Outcome render(const std::string& output, std::vector<std::string> more, const ProgramLimits& limits = {}) const {
    more.insert(more.begin(), {std::string("PATH=") + tools_.path().string(), program_under_test(), "render", "a.vox",
                               "--backend=cpu", "--size=15x9", std::string("--output=") + output});
    return run_program("/usr/bin/env", folder, more, limits);
  }

  TempDir folder;  // NOLINT(readability-identifier-naming): the tests derive from this class.

 private:
  TempDir tools_;
};

TEST_F(VideoOutput, FramesReachFfmpegInOrderAndAnMp4IsPaddedToEvenSizes) {
  install();
  const std::string name = "-$(x) %d:.MP4";
  EXPECT_EQ(render(name, {"--orbit=3", "--fps=12.5", "--json"}).json()["frames"].size(), 3);
  EXPECT_THAT(folder.names(), testing::ElementsAre(name, "a.vox"));
  const std::string video = folder.read(name);
  const std::size_t start = video.find('\n') + 1;
  for (const char* words :
       {"-video_size 16x10 -framerate 12.5", "libx264", "out_color_matrix=bt709", "-colorspace bt709"})
    EXPECT_THAT(video.substr(0, start), testing::HasSubstr(words));

  render("f#.png", {"--orbit=3", "--json"}).json();
  std::string expected;
  for (const char* frame : {"f0.png", "f1.png", "f2.png"}) {
    const Image image = decode_png(folder.read(frame));
    for (int i = 0; i < 16 * 10; ++i) expected += raw(image.at(std::min(i % 16, 14), std::min(i / 16, 8)));
  }
  EXPECT_TRUE(video.substr(start) == expected);

  render("a.gif", {"--orbit=2", "--json"}).json();
  EXPECT_THAT(folder.read("a.gif"), testing::AllOf(testing::HasSubstr("15x9"), testing::HasSubstr("palettegen")));
}

TEST_F(VideoOutput, AnotherEncoderIsTriedWhereFfmpegLacksX264) {
  install("case \"$*\" in *libx264*) exit 1;; esac");
  render("a.mp4", {"--orbit=2", "--json"}).json();
  EXPECT_THAT(folder.read("a.mp4"), testing::HasSubstr("libopenh264"));
}

TEST_F(VideoOutput, AMissingOrFailingFfmpegIsReportedAndTheOlderVideoStays) {
  folder.write("a.mp4", "older");
  EXPECT_TRUE(render("a.mp4", {"--orbit=2", "--depth=d.pfm"}).refused("ffmpeg, but it is not on the PATH"));
  install("echo 'Unknown encoder' >&2; exit 1");
  EXPECT_TRUE(render("a.mp4", {"--orbit=2", "--depth=d.pfm"}).refused("a.mp4: ffmpeg failed: Unknown encoder"));
  install(R"([ -e "$0.tried" ] && { echo 'Disk full'; exit 1; }; touch "$0.tried")");
  EXPECT_TRUE(render("a.mp4", {"--orbit=999"}).refused("ffmpeg failed: Disk full"));
  EXPECT_EQ(folder.read("a.mp4"), "older");
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.mp4", "a.vox"));
}

TEST_F(VideoOutput, CtrlCLeavesNothingOfALitVideoAndTheWholeFramesOfAPathTracedOne) {
  install();
  const ProgramLimits after_a_frame{.signal = [&] { return exists(folder / "d_0000.pfm") ? SIGINT : 0; }};
  EXPECT_EQ(render("a.mp4", {"--orbit=100000", "--depth=d.pfm"}, after_a_frame).status, 128 + SIGINT);
  EXPECT_THAT(folder.names(), testing::Each(testing::AnyOf("a.vox", testing::StartsWith("d_"))));

  remove(folder / "d_0000.pfm");
  const Outcome traced = render("a.mp4", {"--orbit=100000", "--depth=d.pfm", "--shading=path"}, after_a_frame);
  EXPECT_EQ(traced.status, 128 + SIGINT);
  EXPECT_THAT(traced.err, testing::HasSubstr("interrupted; wrote a.mp4 with"));
  const std::string video = folder.read("a.mp4");
  EXPECT_EQ((video.size() - video.find('\n') - 1) % (sizeof(Pixel) * 16 * 10), 0);
}

TEST_F(VideoOutput, WhatAVideoCannotBeIsRefused) {
  EXPECT_TRUE(render("a.mp4", {}).refused("needs a sequence"));
  EXPECT_TRUE(render("a.gif", {"--orbit=4", "--shard=0/2"}).refused("--shard cannot divide a video"));
  EXPECT_TRUE(render("a.gif", {"--orbit=4", "--fps=60"}).refused("50 frames a second"));
  EXPECT_TRUE(render("a.mp4", {"--orbit=4", "--background=transparent"}).refused("no alpha"));
}

}  // namespace
}  // namespace cairn
