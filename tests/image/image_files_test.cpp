#include "cairn/image_files.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "cairn/render.hpp"
#include "formats/files.hpp"
#include "image/made_images.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

Result<Raster<Radiance>> map_from(const std::string& bytes) {
  const TempDir folder;
  return read_environment_map(folder.write("sky.dat", bytes));
}

TEST(ImageFiles, AnExrHoldsEachLayerOfAFrameUnderItsName) {
  const Size size{3, 20};
  Frame frame{.depth = {size}, .radiance = {size}, .alpha = {size}, .albedo = {size}, .normal = {size}};
  ExrPlanes expected;
  for (int i = 0; i < size.width * size.height; ++i) {
    const auto n = static_cast<float>(i);
    frame.radiance.pixels.push_back({1e6f + n, n / 7, 1});
    frame.alpha.pixels.push_back(n / 64);
    frame.depth.pixels.push_back(i == 0 ? INFINITY : n);
    frame.albedo.pixels.push_back({n / 64, 0.5f, 0.25f});
    frame.normal.pixels.emplace_back(0, -1, n / 128);
    const std::map<std::string, float> values{{"R", 1e6f + n},
                                              {"G", n / 7},
                                              {"B", 1.0f},
                                              {"A", n / 64},
                                              {"Z", frame.depth.pixels.back()},
                                              {"albedo.R", n / 64},
                                              {"albedo.G", 0.5f},
                                              {"albedo.B", 0.25f},
                                              {"normal.X", 0.0f},
                                              {"normal.Y", -1.0f},
                                              {"normal.Z", n / 128}};
    for (const auto& [name, value] : values) expected[name].push_back(value);
  }
  const TempDir folder;
  must(write_exr(frame, folder / "a.exr"));
  EXPECT_EQ(planes_of_exr(folder.read("a.exr")), expected);
  EXPECT_EQ(must(read_environment_map(folder / "a.exr")), frame.radiance);

  must(write_exr({.radiance = frame.radiance}, folder / "a.exr"));
  EXPECT_EQ(planes_of_exr(folder.read("a.exr")).size(), 3);
  frame.alpha.pixels.pop_back();
  EXPECT_THAT(error_of(write_exr(frame, folder / "b.exr")), testing::HasSubstr("differ in size"));
  EXPECT_THAT(folder.names(), testing::ElementsAre("a.exr"));
}

TEST(ImageFiles, APfmOfRadianceGoesFromTheBottomUp) {
  const TempDir folder;
  must(write_pfm(Raster<Radiance>{{1, 2}, {{1, 2, 3}, {4, 5, 6}}}, folder / "a.pfm"));
  EXPECT_EQ(folder.read("a.pfm"), std::string("PF\n1 2\n-1.0\n") + raw(4.0f, 5.0f, 6.0f, 1.0f, 2.0f, 3.0f));
}

TEST(ImageFiles, EachKindOfEnvironmentMapIsLinearWithItsTopRowFirst) {
  const Raster<Radiance> two{{1, 2}, {{1, 2, 3}, {4, 5, 6}}};
  EXPECT_EQ(must(map_from(std::string("PF\r\n1 2\r\n-1\r\n") + raw(4.0f, 5.0f, 6.0f, 1.0f, 2.0f, 3.0f))), two);
  EXPECT_EQ(must(map_from(std::string("Pf 1 1 1.0 ") + octets({0x40, 0, 0, 0}))).at(0, 0), (Radiance{2, 2, 2}));
  EXPECT_EQ(must(map_from(exr_file({1, 2}, {{"R", {1, 4}}, {"G", {2, 5}}, {"B", {3, 6}}}))), two);
  EXPECT_EQ(must(map_from(exr_file({1, 1}, {{"a.Combined.R", {1}}, {"a.Combined.G", {2}}}))).at(0, 0),
            (Radiance{1, 2, 0}));
  EXPECT_EQ(must(map_from(exr_file({1, 2}, {{"Y", {1, 4}}}))).at(0, 1), (Radiance{4, 4, 4}));
  const Raster<Radiance> hdr = must(map_from(hdr_file()));
  EXPECT_EQ(hdr.at(7, 0), (Radiance{2, 1, 0.5}));
  EXPECT_EQ(hdr.at(0, 1), (Radiance{0.5, 0.5, 0.5}));

  const TempDir folder;
  const Image image{{8, 8}, std::vector(64, Pixel{255, 188, 0})};
  must(write_png(image, folder / "a.png"));
  must(write_jpeg(image, folder / "a.jpg"));
  for (const char* name : {"a.png", "a.jpg"}) {
    const Radiance texel = must(read_environment_map(folder / name)).at(3, 3);
    EXPECT_NEAR(texel.r, 1, 0.02);
    EXPECT_NEAR(texel.g, 0.5, 0.02);
    EXPECT_NEAR(texel.b, 0, 0.02);
  }
}

TEST(ImageFiles, TexelsThatAreNoLightAreMadeHarmless) {
  const auto map = must(map_from(std::string("PF\n2 1\n-1\n") + raw(-1.0f, NAN, INFINITY, 50.0f, -INFINITY, 0.5f)));
  EXPECT_THAT(map.pixels, testing::ElementsAre(Radiance{0, 0, 50}, Radiance{50, 0, 0.5}));
}

TEST(ImageFiles, ABadMapIsRefusedWithItsNameAndTheCause) {
  const std::string exr = exr_file({1, 1}, {{"R", {1}}});
  const std::size_t window = exr.find("box2i") + 10;
  ExrPlanes many;
  for (int channel = 0; channel < 129; ++channel) many["c" + std::to_string(channel)].push_back(1);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "must be an HDR, EXR, PFM, PNG or JPEG"},
      {"PF\n2 2\n-1\nshort", "cut short"},
      {"PF\nwide\n", "needs a width"},
      {"PF\n60000 60000\n-1\n", "passes the limit"},
      {hdr_file().substr(0, hdr_file().size() - 5), "cut short"},
      {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8000 +X 16000\n", "cut short"},
      {exr.substr(0, exr.size() - 2), "cannot be read"},
      {exr.substr(0, 40), "cut short"},
      {patched(exr, exr.find("chlist") + 7, raw(20)), "wrong length"},
      {patched(exr, window, raw(0, 0, 50000, 50000)), "passes the limit"},
      {"PF\n65537 1\n-1\n", "65536 pixels a side"},
      {exr_file({1, 1}, many), "limit of 128 channels"},
      {exr_file({1, 1}, {{"Z", {1}}}), "no channels named R, G and B"},
  };
  for (const auto& [bytes, cause] : cases)
    EXPECT_THAT(error_of(map_from(bytes)), testing::AllOf(testing::HasSubstr("sky.dat: "), testing::HasSubstr(cause)));
}

TEST(ImageFiles, AJpegOrAVideoThatIsTooWideIsRefused) {
  const TempDir folder;
  const Image wide{{65501, 1}, std::vector<Pixel>(65501)};
  EXPECT_THAT(error_of(write_jpeg(wide, folder / "a.jpg")), testing::HasSubstr("at most 65500 pixels a side"));
  EXPECT_THAT(error_of(VideoWriter::create(folder / "a.mp4", {.size = {16385, 1}})),
              testing::HasSubstr("16384 pixels a side"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(ImageFiles, AJpegIsNeverWrittenWithoutItsTransparency) {
  const TempDir folder;
  EXPECT_THAT(error_of(write_jpeg({{1, 1}, {{1, 2, 3, 4}}}, folder / "a.jpg")), testing::HasSubstr("transparent"));
  EXPECT_THAT(folder.names(), testing::IsEmpty());
}

}  // namespace
}  // namespace cairn
