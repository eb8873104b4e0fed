#include <algorithm>
#include <regex>

#include "support/images.hpp"
#include "windows/wine.hpp"

namespace cairn {
namespace {

TEST_F(UnderWine, TheZipNeedsOnlyWindowsItselfAndOnlyTheCommandHasAConsole) {
  for (const char* name : {"viewer/cairn.wasm", "LICENSE.txt", "licences/libzstd.txt", "docs/platforms.md"})
    EXPECT_TRUE(exists(unpacked() / name)) << name;
  const auto headers = [&](const char* program, const char* filter) {
    return shell(fmt::format("llvm-objdump-19 -p \"$CAIRN_WINDOWS/{}\" | {}", program, filter)).out;
  };
  for (const char* program : {"cairn.exe", "cairn-editor.exe"}) {
    EXPECT_THAT(headers(program, "grep 'DLL Name'"), testing::HasSubstr("KERNEL32"));
    EXPECT_EQ(headers(program,
                      "grep 'DLL Name' | grep -Eiv "
                      "'api-ms-win-crt-|(advapi|gdi|imm|kernel|ole|oleaut|shell|user)32|shlwapi|version|winmm'"),
              "");
  }
  EXPECT_THAT(headers("cairn.exe", "grep ^Subsystem"), testing::HasSubstr("CUI"));
  EXPECT_THAT(headers("cairn-editor.exe", "grep ^Subsystem"), testing::HasSubstr("GUI"));
}

TEST_F(UnderWine, AWorldIsGeneratedDrawnExportedAndPublishedAsOnLinux) {
  on_linux("generate linux.cairn --size 256");
  on_windows("generate windows.cairn --size 256 --threads 3");
  EXPECT_EQ(run_line(folder, "diff linux.cairn windows.cairn").status, 0);

  const std::string picture = "render windows.cairn --size 320x200 ";
  on_linux(picture + "--backend cpu -o linux.png --depth linux.pfm");
  on_windows(picture + "--backend cpu -o windows.png --depth windows.pfm");
  on_windows(picture + "--backend gpu -o vulkan.png");
  EXPECT_TRUE(folder.read("linux.pfm") == folder.read("windows.pfm"));
  const Image wanted = decode_png(folder.read("linux.png"));
  for (const char* name : {"windows.png", "vulkan.png"}) {
    const Image image = decode_png(folder.read(name));
    ASSERT_EQ(image.size, wanted.size);
    std::size_t differing = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i)
      differing += std::abs(image.pixels[i].g - wanted.pixels[i].g) > 2 ? 1 : 0;
    EXPECT_LT(differing, image.pixels.size() / 100) << name;
  }

  for (const std::string output : {"vox", "glb", "schem"}) {
    on_linux("convert linux.cairn --region 0,0,0,63,255,63 linux." + output);
    on_windows("convert linux.cairn --region 0,0,0,63,255,63 windows." + output);
    EXPECT_EQ(run_line(folder, fmt::format("diff linux.{0} windows.{0}", output)).status, 0) << output;
  }
  EXPECT_GT(on_windows("publish windows.cairn site")["bytes_written"], 100'000);
  EXPECT_EQ(on_windows("publish windows.cairn site --force")["bytes_written"], 0);
}

TEST_F(UnderWine, PathsMayBeLongInAnyScriptAndHaveADriveAndBackslashes) {
  const std::string deep = std::string(150, 'a') + "/Мой мир 世界 🏰/" + std::string(150, 'b');
  std::filesystem::create_directories(folder / deep);
  std::string spelt = "Z:" + (folder / deep).string();
  std::ranges::replace(spelt, '/', '\\');
  const std::string world = spelt + "\\κόσμος.cairn";
  EXPECT_EQ(windows({"generate", world, "--size", "64", "--json"}).json()["output"], world);
  folder.write(deep + "/βήματα.txt", "add --box 0,300,0,1,300,0 --color ff0000\r\n");
  EXPECT_EQ(windows({"edit", world, "--script", spelt + "\\βήματα.txt", "--json"}).json()["changed"], 2);
  windows({"convert", world, spelt + "\\模型.gltf", "--json"}).json();
  windows({"convert", world, spelt + "\\存档", "--to", "save", "--json"}).json();
  for (const char* name : {"κόσμος.cairn", "模型.gltf", "存档"}) {
    EXPECT_EQ(windows({"info", spelt + '\\' + name, "--json"}).json()["voxels"],
              run_cairn(folder, {"info", deep + '/' + name, "--json"}).json()["voxels"]);
  }
  EXPECT_TRUE(windows({"info", "нет.vox"}).refused("нет.vox"));
}

TEST_F(UnderWine, AModelThatNamesATextureInAnOldCodePageOpensWithAWarning) {
  folder.write("a.mtl", "newmtl a\nmap_Kd gr\xFCn.png\n");
  folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
  const Outcome outcome = windows({"info", "a.obj", "--json"});
  EXPECT_EQ(outcome.json()["voxels"], on_linux("info a.obj")["voxels"]);
  EXPECT_THAT(outcome.err, testing::HasSubstr("not found"));
}

TEST_F(UnderWine, MergeExpandsWildcardsAndABlockPatternStaysAsItIs) {
  std::filesystem::create_directory(folder / "parts");
  on_linux("generate whole.cairn --size 256");
  for (int part = 0; part < 2; ++part) on_linux(fmt::format("generate parts/{0}.cairn --size 256 --shard {0}/2", part));
  folder.write("parts/0.cairn-notes", "");
  EXPECT_EQ(on_windows(R"(merge merged.cairn 'parts\*.CAIRN')")["parts"], 2);
  EXPECT_EQ(run_line(folder, "diff whole.cairn merged.cairn").status, 0);
  EXPECT_TRUE(windows({"merge", "none.cairn", "parts\\*.vox"}).refused("*.vox"));

  folder.write("my_stairs", "");
  on_windows("edit merged.cairn add --box 0,300,0,2,300,0 --block oak_stairs");
  EXPECT_EQ(on_windows("find merged.cairn --block '*_stairs'")["count"], 3);
}

TEST_F(UnderWine, PipesCarryBytesUnchanged) {
  on_linux("generate w.cairn --size 64");
  // Text mode would end the input at Ctrl-Z, which is in the gzip header's name.
  folder.write("\x1A\r\n", "add --box 0,300,0,4,300,0 --color ff0000\n");
  const Outcome outcome = shell("gzip --stdout --name ?\r? | windows edit w.cairn --script - | cat");
  EXPECT_EQ(outcome.out, "ok 1\n") << outcome.err;
}

TEST_F(UnderWine, AConsoleShowsUtf8AndAProgressBarAndCtrlCLeavesNothingBehind) {
  on_linux("generate мир.cairn --size 512");
  // Without `exec`, dash stays as the program's parent, and Ctrl-C ends it with a status of its own.
  const auto in_console = [&](const std::string& keys, const std::string& line) {
    return shell(fmt::format(
        R"({} | script --quiet --flush --return --command 'exec wine "$CAIRN_WINDOWS/cairn.exe" {}' screen)", keys,
        line));
  };
  const std::string until_ended = "until grep -qs 'Script done' screen; do sleep 0.1; done";
  EXPECT_THAT(in_console(until_ended, "info нет.vox").out, testing::HasSubstr("нет.vox"));
  std::filesystem::remove(folder / "screen");

  const Outcome stopped = in_console(
      "{ until grep -qs '%\\|Script done' screen; do sleep 0.1; done; printf '\\003'; " + until_ended + "; }",
      "render мир.cairn --shading path --samples 4096 --backend cpu -o out.png");
  // Wine's console moves the cursor after each letter.
  EXPECT_THAT(std::regex_replace(stopped.out, std::regex("\x1B\\[[?0-9]*[a-zA-Z]| "), ""),
              testing::ContainsRegex("\\[#*\\][0-9]+%"));
  EXPECT_EQ(stopped.status, 0x3A);  // The low byte of STATUS_CONTROL_C_EXIT.
  EXPECT_THAT(folder.names(), testing::ElementsAre("screen", "мир.cairn"));
}

}  // namespace
}  // namespace cairn
