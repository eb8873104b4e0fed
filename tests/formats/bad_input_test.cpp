#include <gmock/gmock.h>

#include <random>

#include "base/bytes.hpp"
#include "formats/common/gzip.hpp"
#include "formats/files.hpp"
#include "support/program.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

/// A small, valid file of each format.
std::map<std::string, std::string> small_files() {
  const IndexedCells cells{{{0, 0, 0}, 1}, {{0, 0, 2}, 2}, {{1, 2, 3}, 3}};
  const std::string vox =
      vox_file(vox_model({2, 3, 4}, cells) + vox_transform(0, 1, {{{"_t", "1 2 3"}, {"_r", "17"}}}) +
               vox_group(1, {2}) + vox_transform(2, 3) + vox_shape(3, 0) +
               vox_chunk("MATL", raw(1) + vox_dict({{"_type", "_glass"}, {"_alpha", "0.5"}})));
  const std::string cave = octets({3, 5, 5, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 20, 20, 9, 3, 3, 3, 3});
  return {{"vox", vox},
          {"gzip", gzipped(vox)},
          {"kv6", kv6_file({2, 3, 4}, cells, [](Vec3i) { return 48; })},
          {"kvx", kvx_file({2, 3, 4}, cells)},
          {"npy", npy_file(npy_dict("1, 2, 1, 4"), "abcdefgh")},
          {"voxlap", voxlap_header(2, 2, {1, 1, 1}, {1, 0, 0}) + repeated(cave, 4)}};
}

TEST(BadInput, EveryTruncationIsRefused) {
  for (const auto& [name, file] : small_files()) {
    must(world_from(file));
    for (std::size_t size = 0; size < file.size(); ++size)
      ASSERT_FALSE(world_from(file.substr(0, size))) << name << size;
  }
}

TEST(BadInput, MutationsGiveAWorldOrOneLineOfError) {
  std::mt19937 random(4);
  for (const auto& [name, file] : small_files()) {
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
      const std::array edits{raw(static_cast<char>(random())), raw(-1), raw(0), raw(0x7FFFFFFF), raw(1 << 31)};
      const auto world =
          world_from(patched(file, random() % std::min<std::size_t>(file.size(), 320), edits[random() % 5]));
      refused += world ? 0 : 1;
      ASSERT_THAT(error_of(world), testing::MatchesRegex("[ -~]+")) << name << round;
    }
    EXPECT_GT(refused, 50) << name;
  }
}

TEST(BadInput, CountsThatLieAreRefusedWithoutTheMemoryThatTheyClaim) {
  auto files = small_files();
  const std::string huge = raw(0x7FFFFFFF);
  const TempDir dir;
  for (const std::string& file :
       {patched(files["vox"], 16, huge), patched(files["vox"], 32, huge), patched(files["vox"], 32, raw(1)),
        patched(files["vox"], 56, huge), patched(files["kv6"], 4, huge), patched(files["kv6"], 28, huge),
        patched(files["kv6"], 64, raw(9)), patched(files["kvx"], 0, huge), patched(files["kvx"], 32, raw(0)),
        patched(files["voxlap"], 4, huge + huge), npy_file(npy_dict("65536, 65536, 65536, 4"), "abcd"),
        npy_file(npy_dict("1, 1, 1, 4"), "abcdefgh"), gzipped(std::string(1 << 16, 0)) + raw(700 << 20)}) {
    dir.write("liar", file);
    const Outcome outcome = run_cairn(dir, {"info", "liar", "--threads=1"}, {.memory_bytes = 64 << 20});
    EXPECT_TRUE(outcome.refused("cairn: liar: "));
    EXPECT_THAT(outcome.err, testing::Not(testing::HasSubstr("memory")));
  }
}

TEST(BadInput, OtherFilesAreRefusedByName) {
  const std::string rest(200, '\xee');
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "the file is empty"},
      {"Voxel Animation" + raw(0) + rest, "Command & Conquer"},
      {"IBSP" + raw(46) + rest, "Quake 3"},
      {"IBSP" + raw(47) + rest, "Wolfenstein"},
      {"IBSP" + raw(79) + rest, "UFO"},
      {"QBSP" + raw(38) + rest, "Qbism"},
      {raw(29) + rest, "Quake 1"},
      {raw(30) + rest, "Half-Life"},
      {"BSP2" + rest, "BSP2"},
      {"VBSP" + rest, "Source"},
      {R"({"asset": {"version": "1.1"}, "geometricError": 8})", "3D Tiles"},
      {raw(29, 1, 2) + std::string(58 + 768, '\xff'), "SLAB6 VOX"},
      {"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"},
      {"PK\3\4" + rest, "zip is damaged or cut short"},
      {gzipped("\x89PNG\r\n" + rest), "PNG image"},
      {"name = 'harbor'\r\n", "text file"},
      {"<!DOCTYPE html>", "web page"},
      {raw(1) + rest, "format is not known"},
  };
  const TempDir dir;
  for (const auto& [file, words] : files) {
    dir.write("a.vxl", file);
    EXPECT_TRUE(run_cairn(dir, {"info", "a.vxl"}).refused(words)) << words;
  }
}

TEST(Gzip, MembersPaddingAndAFewLayersAreRead) {
  const std::string vox = small_files()["vox"];
  for (const std::string& file : {gzipped(vox.substr(0, 50)) + gzipped(vox.substr(50)),
                                  gzipped(vox) + std::string(512, 0), gzipped(vox) + "junk", gzipped(gzipped(vox))}) {
    EXPECT_EQ(indices_in(file), indices_in(vox));
  }
  EXPECT_THAT(error_of(world_from(gzipped(gzipped(gzipped(gzipped(gzipped(vox))))))), testing::HasSubstr("limit of 4"));
}

TEST(Gzip, WhatIsTooLargeToInflateAtOnceComesInPieces) {
  const std::string members = repeated(gzipped(repeated("piece", 300'000)), 3) + "junk";
  const auto in_pieces = [](const std::string& file) {
    std::string content;
    const auto done = gunzip_in_pieces(FileContent::borrow(as_bytes(file)), [&](Bytes piece) {
      content += as_text(piece);
      return Result<void>();
    });
    return done ? content : error_of(done);
  };
  EXPECT_FALSE(must(gunzip(as_bytes(members), 4 << 20)));
  EXPECT_TRUE(as_text(must(gunzip(as_bytes(members), 5 << 20)).value_or(Buffer())) == repeated("piece", 900'000));
  EXPECT_TRUE(in_pieces(members) == repeated("piece", 900'000));
  EXPECT_THAT(in_pieces(members.substr(0, members.size() - 6)), testing::HasSubstr("cut short"));
}

}  // namespace
}  // namespace cairn
