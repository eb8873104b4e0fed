#include "cairn/palette.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>

#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

std::vector<Color> colors_in_palette(const std::filesystem::path& path) {
  std::vector<Color> colors;
  for (const Material& entry : must(read_palette(path))) colors.push_back(entry.color);
  return colors;
}

TEST(PaletteFiles, EachFormatKeepsTheColoursAndOnlyVoxKeepsTheFinishes) {
  const TempDir folder;
  const std::vector<Material> entries{{.color = {255, 200, 0}, .emission = 4},
                                      {.color = {0, 0, 0}, .opacity = 0.25f},
                                      {.color = {75, 75, 75}, .roughness = 0.5f, .metalness = 1}};
  for (const char* name : {"a.png", "a.GPL", "a.hex"}) {
    EXPECT_EQ(must(write_palette(entries, folder / name)),
              (Losses{{"emission", 1}, {"opacity", 1}, {"surface_finish", 1}}));
    EXPECT_THAT(colors_in_palette(folder / name), testing::ElementsAre(entries[0].color, Color{}, entries[2].color));
  }
  EXPECT_EQ(must(write_palette(entries, folder / "a.vox")), Losses{});
  std::vector<Material> read = must(read_palette(folder / "a.vox"));
  for (Material& entry : read) entry.palette_index.reset();
  EXPECT_TRUE(read == entries);
  EXPECT_FALSE(write_palette(entries, folder / "a.txt"));
  EXPECT_FALSE(write_palette(std::vector<Material>(256), folder / "many.vox"));
}

TEST(PaletteFiles, AVoxPaletteKeepsItsLengthWhateverItEndsWith) {
  const TempDir folder;
  for (const std::size_t count : {1, 254, 255}) {
    for (const Color color : {Color{9, 8, 7}, Color{75, 75, 75}}) {
      must(write_palette(std::vector(count, Material{.color = color}), folder / "a.vox"));
      EXPECT_EQ(colors_in_palette(folder / "a.vox"), std::vector(count, color));
    }
  }
}

TEST(PaletteFiles, TextIsReadAsOtherProgramsWriteIt) {
  const TempDir folder;
  for (const char* text :
       {"\xEF\xBB\xBFGIMP Palette\r\nName: Mine\r\n#Colors: 2\r\n\r\n  1   2   3\tInk\r\n255 160 0\r\n",
        "JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n255 160 0\r\n", "010203\n#FFA000",
        ";paint.net Palette File\nFF010203\nFFffa000\n", "# Mine\r#010203ff\r  ffa000 \r"}) {
    EXPECT_THAT(colors_in_palette(folder.write("p", text)), testing::ElementsAre(Color{1, 2, 3}, Color{255, 160, 0}))
        << text;
  }
  for (const auto& [text, cause] : {std::pair("GIMP Palette\n1 2 300\n", "line 2"),
                                    {"010203\nred\n", "line 2"},
                                    {"Dear diary", "no palette"},
                                    {"", "no colours"}}) {
    const auto refused = read_palette(folder.write("p", text));
    ASSERT_FALSE(refused) << text;
    EXPECT_THAT(refused.error().message, testing::HasSubstr(cause));
  }
}

TEST(PaletteFiles, MoreColoursThanTheLimitAreNeitherReadNorWritten) {
  const TempDir folder;
  std::string text;
  for (int line = 0; line < 4097; ++line) text += "010203\n";
  EXPECT_THAT(error_of(read_palette(folder.write("p", text))), testing::HasSubstr("at most 4096 colours"));
  EXPECT_THAT(error_of(write_palette(std::vector<Material>(4097), folder / "a.hex")),
              testing::HasSubstr("to 4096 colours"));
}

TEST(PaletteFiles, AFullDiskLeavesTheOlderFile) {
  for (const char* name : {"a.png", "a.gpl", "a.hex", "a.vox"}) {
    const TempDir folder;
    folder.write(name, "older");
    rlimit earlier{};
    getrlimit(RLIMIT_FSIZE, &earlier);
    const rlimit full{16, earlier.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    const Result<Losses> written = write_palette(std::vector<Material>(8), folder / name);
    setrlimit(RLIMIT_FSIZE, &earlier);
    std::signal(SIGXFSZ, handler);
    EXPECT_THAT(error_of(written), testing::HasSubstr("File too large")) << name;
    EXPECT_EQ(folder.read(name), "older");
    EXPECT_THAT(folder.names(), testing::ElementsAre(name));
  }
}

}  // namespace
}  // namespace cairn
