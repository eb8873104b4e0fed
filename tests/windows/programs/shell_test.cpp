#include "platform/shell.hpp"

#include <gmock/gmock.h>

#include "platform/child_process.hpp"
#include "platform/names.hpp"
#include "platform/process.hpp"
#include "platform/windows/win32.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

TEST(WindowsShell, AWordIsQuotedSoThatPowerShellExpandsNothing) {
  EXPECT_EQ(shell_word(R"(C:\worlds\a.vox)"), R"(C:\worlds\a.vox)");
  EXPECT_EQ(shell_word(R"(C:\My worlds\a & b.vox)"), R"("C:\My worlds\a & b.vox")");
  EXPECT_EQ(shell_word("$(x) it's ’.vox"), "'$(x) it''s ’’.vox'");
}

TEST(WindowsShell, NamesThatMeanADeviceOrAStreamAreNotValid) {
  for (const char* name : {"nul", "Con.dat", "com1", "lpt²", "conin$", "nul .txt", "a:b", "a.", "a?"})
    EXPECT_FALSE(is_valid_file_name(name)) << name;
  for (const char* name : {"r.0.0.mca", "console", "com10", "世界"}) EXPECT_TRUE(is_valid_file_name(name)) << name;
}

TEST(WindowsShell, AChildIsFoundOnlyOnThePathAndGetsItsWordsAndBytesUnchanged) {
  const TempDir folder;
  const std::vector<std::string> words{"ffmpeg", "", R"(a "b" \" c\)", "%PATH% ^& 世界", (folder / "out").string()};
  ChildProcess child;
  EXPECT_FALSE(child.start(words, folder / "log"));  // Windows itself would find it, beside this program.
  EXPECT_EQ(errno, ENOENT);

  const std::wstring earlier = win32::environment_text(L"PATH");
  ::SetEnvironmentVariableW(L"PATH", (earlier + L';' + program_folder().native()).c_str());
  const bool has_started = child.start(words, folder / "log");
  ::SetEnvironmentVariableW(L"PATH", earlier.c_str());
  ASSERT_TRUE(has_started);
  EXPECT_TRUE(child.write(std::vector<std::uint8_t>{'\r', '\n', 0x1A, '\n'}));
  EXPECT_TRUE(child.finish());
  EXPECT_EQ(folder.read("out"), '\n' + words[2] + '\n' + words[3] + '\n' + words[4] + "\n\r\n\x1A\n");
}

}  // namespace
}  // namespace cairn
