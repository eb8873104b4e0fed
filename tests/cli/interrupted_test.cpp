// Each writer is killed at random moments, and has its disk filled, while it replaces an older output.

#include <gmock/gmock.h>

#include <random>

#include "support/made_zip.hpp"
#include "support/program.hpp"

namespace cairn {
namespace {

class InterruptedWriters : public testing::Test {
 protected:
  using Contents = std::map<std::string, std::string>;

  InterruptedWriters() {
    run("generate old.cairn --size 32 --seed 1");
    run("generate new.cairn --size 32 --seed 2");
  }

  /// Makes a save named `base`, and the same as `base.zip`.
  void make_base() const {
    run("convert old.cairn base --to save");
    dir_.write("base.zip", zip_of(contents_of("base")));
  }

  /// `rest` follows the input, and writes in the folder `out`.
  void try_writer(const std::string& command, const std::string& rest) {
    SCOPED_TRACE(rest);
    std::filesystem::remove_all(dir_ / "out");
    std::filesystem::create_directory(dir_ / "out");
    const std::string write_old = command + " old.cairn " + rest;
    const std::string write_new = command + " new.cairn " + rest;
    const auto start = std::chrono::steady_clock::now();
    run(write_new);
    const auto duration = std::chrono::steady_clock::now() - start;
    const Contents newer = contents_of("out");
    run(write_old);
    const Contents older = contents_of("out");

    constexpr std::uint64_t kRoomForMessage = 512;
    std::uint64_t largest = 0;
    for (const auto& [name, bytes] : newer) largest = std::max<std::uint64_t>(largest, bytes.size());
    ASSERT_GT(largest, kRoomForMessage);
    for (const std::uint64_t room : {largest - 1, kRoomForMessage + random_() % (largest - kRoomForMessage)}) {
      EXPECT_TRUE(run_line(dir_, write_new, {.disk_bytes = room}).refused("File too large")) << room;
      EXPECT_TRUE(contents_of("out") == older && !is_staging()) << room;
    }

    for (int round = 0; round < 3; ++round) {
      run_line(dir_, write_new, {.signal = kill_after(duration * static_cast<int>(30 + random_() % 70) / 100)});
      const Contents left = contents_of("out");
      EXPECT_TRUE(left == older || left == newer) << round;
    }
    run(write_old);
    EXPECT_TRUE(contents_of("out") == older && !is_staging());
  }

 private:
  void run(const std::string& line) const {
    const Outcome outcome = run_line(dir_, line);
    ASSERT_EQ(outcome.status, 0) << line << ": " << outcome.err;
  }

  /// Returns the files below a folder, but for the hidden ones of a writer.
  Contents contents_of(const std::string& folder) const {
    Contents contents;
    for (std::filesystem::recursive_directory_iterator entry(dir_ / folder); entry != end(entry); ++entry) {
      if (entry->path().filename().string().starts_with(".cairn-")) {
        entry.disable_recursion_pending();
      } else if (entry->is_regular_file()) {
        contents[entry->path().lexically_relative(dir_.path())] = file_contents(entry->path());
      }
    }
    return contents;
  }

  bool is_staging() const {
    const std::filesystem::directory_iterator entries(dir_ / "out");
    return std::any_of(begin(entries), end(entries),
                       [](const auto& entry) { return entry.path().extension() == ".partial"; });
  }

  TempDir dir_;
  std::mt19937 random_{7};
};

TEST_F(InterruptedWriters, LeaveAWholeSchematic) {
  for (const std::string name : {"a.schem", "a.litematic", "a.nbt"}) try_writer("convert", "--force out/" + name);
}

TEST_F(InterruptedWriters, LeaveAWholeSave) {
  make_base();
  for (const std::string base : {"", " --base base", " --base base.zip"})
    try_writer("convert", "out/save --to save --force" + base);
}

TEST_F(InterruptedWriters, LeaveAWholeImage) {
  for (const std::string name : {"a.exr", "a.jpg"}) try_writer("render", "--size 96x64 --backend cpu -o out/" + name);
}

// This takes the real ffmpeg, which by default reports success after it has failed to write the end of its file.
TEST_F(InterruptedWriters, LeaveAWholeVideo) {
  try_writer("render", "--size 96x64 --backend cpu --orbit 8 -o out/a.mp4");
}

}  // namespace
}  // namespace cairn
