// Each system keeps the same contracts. These tests are also built for Windows.

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "base/bytes.hpp"
#include "base/file.hpp"
#include "base/staging_folder.hpp"
#include "platform/lock_file.hpp"
#include "platform/mapping.hpp"
#include "platform/names.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

class Platform : public testing::Test {
 protected:
  static constexpr std::int64_t kFar = std::int64_t{1} << 40;

  TempDir folder;
  std::filesystem::path path = folder.write("file", "old");
};

TEST_F(Platform, ALockGoesFromSharedToExclusiveAndBackAndIsKeptWhenThatFails) {
  const LockFile first(path, true);
  const LockFile second(path, true);
  const LockFile watcher(path, true);
  ASSERT_TRUE(first.set(LockMode::shared, kFar, 9));
  ASSERT_TRUE(second.set(LockMode::shared, kFar, 9));
  EXPECT_FALSE(first.set(LockMode::exclusive, kFar, 9));
  EXPECT_TRUE(LockFile::was_contended());
  ASSERT_TRUE(second.set(LockMode::none, kFar, 9));
  EXPECT_TRUE(watcher.is_held(kFar + 8));

  ASSERT_TRUE(first.set(LockMode::exclusive, kFar, 9));
  EXPECT_FALSE(second.set(LockMode::shared, kFar, 9));
  ASSERT_TRUE(first.set(LockMode::shared, kFar, 9));
  EXPECT_FALSE(second.set(LockMode::exclusive, kFar, 9));
  EXPECT_TRUE(second.set(LockMode::shared, kFar, 9));
}

TEST_F(Platform, OneCallFreesSeveralLocksAndSoDoesTheDestructor) {
  const LockFile watcher(path, true);
  {
    const LockFile locks(path, true);
    for (int i = 0; i < 3; ++i)
      ASSERT_TRUE(locks.set(LockMode::exclusive, kFar + i) && locks.set(LockMode::exclusive, kFar + i));
    ASSERT_TRUE(locks.set(LockMode::none, kFar, 2));
    EXPECT_FALSE(watcher.is_held(kFar, 2));
    EXPECT_TRUE(watcher.is_held(kFar, 3));
  }
  EXPECT_FALSE(watcher.is_held(kFar, 3));
}

TEST_F(Platform, AskingWhetherALockIsHeldNeverMakesAnotherFail) {
  std::atomic<bool> is_done = false;
  std::thread asker([&] {
    const LockFile locks(path, true);
    while (!is_done) std::ignore = locks.is_held(kFar, 100);
  });
  const LockFile locks(path, false);
  int failures = 0;
  for (int i = 0; i < 1000; ++i)
    failures += locks.set(LockMode::shared, kFar + 7) && locks.set(LockMode::none, kFar + 7) ? 0 : 1;
  is_done = true;
  asker.join();
  EXPECT_EQ(failures, 0);
}

TEST_F(Platform, AReaderKeepsAFileThatIsReplacedEvenIfItIsMapped) {
  {
    const Descriptor reader = Descriptor::open(path);
    const LockFile identity(path, false);
    const auto mapped = map_file(reader, 3);
    EXPECT_TRUE(identity.is_at(path));
    EXPECT_EQ(replace_file(folder.write("draft", "new"), path), std::error_code());
    EXPECT_FALSE(identity.is_at(path));
    EXPECT_EQ(folder.read("file"), "new");
    Buffer bytes(9);
    EXPECT_EQ(reader.read(bytes), 3);
    EXPECT_EQ(as_text(Bytes(bytes).first(3)), "old");
    EXPECT_EQ(as_text(Bytes(mapped.get(), 3)), "old");
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("file"));
}

TEST_F(Platform, AnUnnamedFileLeavesNothingAndWritesInOrderWhateverIsPatched) {
  {
    const Descriptor file = create_unnamed_beside(path);
    ASSERT_TRUE(file.write(as_bytes("abc")) && file.write_at(0, as_bytes("X")) && file.skip(2) &&
                file.write(as_bytes("d")));
    EXPECT_EQ(file.size(), 6);
    const auto mapped = map_file(file, 6);
    release_pages({mapped.get(), 6});
    EXPECT_EQ(as_text(Bytes(mapped.get(), 6)), std::string_view("Xbc\0\0d", 6));
  }
  EXPECT_THAT(folder.names(), testing::ElementsAre("file"));
}

TEST_F(Platform, AStagingFolderIsSweptOnlyOnceItsOwnerHasGone) {
  std::filesystem::create_directories(folder / ".cairn-0123abcd.partial/inner");
  const StagingFolder live = must(StagingFolder::create(folder.path()));
  StagingFolder::sweep(folder.path());
  EXPECT_THAT(folder.names(), testing::ElementsAre(live.path().filename().string(), "file"));
}

TEST_F(Platform, ATreeIsRemovedWithItsReadOnlyFiles) {
  std::filesystem::create_directories(folder / "tree/inner");
  permissions(folder.write("tree/inner/a", ""), std::filesystem::perms::owner_read);
  folder.write("tree/z", "");
  std::error_code error;
  EXPECT_EQ(remove_tree(folder / "tree", error), 4);
  EXPECT_FALSE(error);
  EXPECT_THAT(folder.names(), testing::ElementsAre("file"));
}

TEST_F(Platform, AFolderMovesOntoAnEmptyOneAndNoOther) {
  for (const char* name : {"a/inner", "b", "c/inner"}) std::filesystem::create_directories(folder / name);
  EXPECT_NE(move_folder(folder / "a", folder / "c"), std::error_code());
  EXPECT_EQ(move_folder(folder / "a", folder / "b"), std::error_code());
  EXPECT_THAT(folder.names(), testing::ElementsAre("b", "c", "file"));
  EXPECT_TRUE(exists(folder / "b/inner"));
}

TEST_F(Platform, AFailedMoveLeavesTheEmptyFolderInItsPlace) {
  std::filesystem::create_directory(folder / "empty");
  EXPECT_NE(move_folder(folder / "missing", folder / "empty"), std::error_code());
  EXPECT_TRUE(is_directory(folder / "empty"));
}

}  // namespace
}  // namespace cairn
