#include <gmock/gmock.h>
#include <sys/fsuid.h>
#include <unistd.h>

#include "store/stored_file.hpp"

namespace cairn {
namespace {

TEST_F(StoredFile, AReadOnlyFileOrFolderCanBeReadAndNotWritten) {
  namespace fs = std::filesystem;
  const std::uint64_t expected = hash_on_disk();
  for (const auto file_mode : {fs::perms{0444}, fs::perms{0666}}) {
    fs::permissions(path, file_mode);
    fs::permissions(folder.path(), fs::perms{0555});
    // Permissions do not bind root, so this thread gives up that right over files for a while.
    const uid_t user = geteuid();
    if (user == 0) setfsuid(65534);
    auto world = open(path);
    const Result<void> step = world ? fill_step(*world, {{0, 0, 0}, {1, 1, 1}}, {}) : Result<void>();
    setfsuid(user);
    fs::permissions(folder.path(), fs::perms::owner_all);
    EXPECT_EQ(world_hash(must(std::move(world)).snapshot()), expected);
    EXPECT_THAT(error_of(step), testing::HasSubstr("w.cairn: cannot write it"));
  }
}

}  // namespace
}  // namespace cairn
