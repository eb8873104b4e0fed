#include "base/file_tree.hpp"

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <thread>

#include "support/made_zip.hpp"
#include "support/results.hpp"
#include "support/temp_dir.hpp"

namespace cairn {
namespace {

std::vector<std::string> described(const std::vector<FileTree::Entry>& entries) {
  std::vector<std::string> lines;
  lines.reserve(entries.size());
  for (const auto& [name, size, is_folder] : entries)
    lines.push_back(is_folder ? name + "/" : fmt::format("{} {}", name, size));
  return lines;
}

std::string counted_text(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += std::to_string(i);
  return text;
}

Result<std::string> streamed_text(const FileTree& tree, std::string_view name) {
  return tree.stream(name).and_then([](const std::unique_ptr<FileStream>& input) -> Result<std::string> {
    std::string text;
    for (std::array<std::uint8_t, 1000> piece{};;) {
      const Result<std::size_t> count = input->read(piece);
      if (!count) return tl::unexpected(count.error());
      if (*count == 0) return text;
      text += as_text(Bytes(piece).first(*count));
    }
  });
}

TEST(FileTree, AFolderAndItsZipsListAndReadAlike) {
  const std::string text = counted_text(400'000);
  const TempDir folder;
  create_directories(folder / "tree/a/b");
  create_directories(folder / "tree/__MACOSX/a");
  for (const char* name : {"a/b/c", "a.txt", "a/._d", "__MACOSX/a/d"}) folder.write(child_name("tree", name), "abc");
  folder.write("tree/a/d", text);
  folder.write("tree/empty", "");
  create_directory_symlink(folder / "tree/a", folder / "tree/a/b/loop");
  const std::map<std::string, std::string> files{{"a\\b\\c", "abc"}, {"./a.txt", "abc"},      {"a/._d", "abc"},
                                                 {"/a/d", text},     {"__MACOSX/a/d", "abc"}, {"empty", ""}};
  const std::string stored = zip_of(files, ZipMethod::stored);

  for (const auto& tree : {must(FileTree::open(folder / "tree")), must(FileTree::open_zip(as_bytes(stored))),
                           must(FileTree::open(folder.write("a.zip", zip_of(files))))}) {
    const std::string large = fmt::format("a/d {}", text.size());
    EXPECT_THAT(described(tree->list("")), testing::ElementsAre("a/", "a.txt 3", "empty 0"));
    EXPECT_THAT(described(tree->list("a")), testing::ElementsAre("a/b/", large));
    EXPECT_THAT(described(must(tree->files(""))), testing::ElementsAre("a.txt 3", "a/b/c 3", large, "empty 0"));
    EXPECT_THAT(tree->list("b"), testing::IsEmpty());
    EXPECT_TRUE(as_text(must(tree->read("a/d", text.size()))) == text);
    EXPECT_TRUE(must(streamed_text(*tree, "a/d")) == text);
    EXPECT_THAT(must(tree->read("empty", 0)), testing::IsEmpty());
    EXPECT_THAT(error_of(tree->read("a/d", 1000)), testing::HasSubstr("limit"));
    EXPECT_THAT(error_of(tree->stream("a/e")), testing::StartsWith(tree->path_of("a/e")));
  }
}

TEST(FileTree, ThreadsShareOneZip) {
  const std::string text = counted_text(50'000);
  const std::string zip = zip_of({{"a", text}, {"b", text + "b"}});
  const auto tree = must(FileTree::open_zip(as_bytes(zip)));
  std::atomic<int> right = 0;
  std::array<std::thread, 8> threads;
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      if (streamed_text(*tree, "a") == text && as_text(must(tree->read("b", 1 << 20))) == text + "b") ++right;
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(right, 8);
}

TEST(FileTree, AZipThatCannotBeReadSaysWhy) {
  const std::string text = counted_text(1000);
  const auto error = [](const std::string& zip) {
    const auto tree = FileTree::open_zip(as_bytes(zip), "a.zip");
    if (!tree) return tree.error().message;
    EXPECT_EQ(error_of(streamed_text(**tree, "f")), error_of((*tree)->read("f", 1 << 30)));
    return error_of((*tree)->read("f", 1 << 30));
  };
  const auto with_field = [](std::string zip, std::size_t offset, std::string_view bytes) {
    return zip.replace(zip.rfind("PK\1\2") + offset, bytes.size(), bytes);
  };
  EXPECT_THAT(error(zip_of({{"f", text}}, ZipMethod::encrypted)), testing::HasSubstr("a.zip: f: it is encrypted"));
  EXPECT_EQ(error("plain text"), "a.zip: it is neither a folder nor a zip");
  for (const ZipMethod method : {ZipMethod::deflated, ZipMethod::stored}) {
    const std::string zip = zip_of({{"f", text}}, method);
    EXPECT_THAT(error(zip.substr(0, zip.size() / 2)), testing::HasSubstr("cut short"));
    EXPECT_THAT(error(with_field(zip, 10, "\x09")), testing::HasSubstr("compressed by method 9"));
    EXPECT_THAT(error(with_field(zip, 23, "\x01")), testing::HasSubstr("overlap or pass its end"));
    // The checksum, a size that is too small, and one that is far too large.
    for (const std::size_t field : {16, 25, 27}) {
      EXPECT_THAT(error(with_field(zip, field, "\x01")), testing::HasSubstr("f: its data in the zip is damaged"));
    }
  }
}

}  // namespace
}  // namespace cairn
