#include "nbt/nbt.hpp"

#include <gmock/gmock.h>

#include "formats/files.hpp"
#include "nbt/nbt_writer.hpp"
#include "support/results.hpp"

namespace cairn::minecraft {
namespace {

TEST(NbtByteOrder, NumbersAndLengthsAreWrittenInTheChosenOrder) {
  const auto written = [](std::endian order) {
    NbtWriter writer(order);
    writer.open_compound("");
    writer.integer(NbtType::int32, "n", 0x01020304);
    writer.close();
    return std::string(as_text(writer.bytes()));
  };
  EXPECT_EQ(written(std::endian::big), octets({10, 0, 0, 3, 0, 1, 'n', 1, 2, 3, 4, 0}));
  EXPECT_EQ(written(std::endian::little), octets({10, 0, 0, 3, 1, 0, 'n', 4, 3, 2, 1, 0}));
}

std::vector<std::uint8_t> every_kind_of_tag(std::endian order) {
  NbtWriter writer(order);
  writer.open_compound("root");
  writer.integer(NbtType::int8, "byte", -2);
  writer.integer(NbtType::int16, "short", -300);
  writer.integer(NbtType::int64, "long", -(std::int64_t{1} << 40));
  writer.real(NbtType::float32, "float", 1.5);
  writer.array(NbtType::int_array, "ints", std::to_array<std::int64_t>({7, -70000}));
  writer.array(NbtType::byte_array, "bytes", std::to_array<std::int64_t>({9}));
  writer.open_list("doubles", NbtType::float64);
  for (const double value : {0.1, -0.2}) writer.real(NbtType::float64, "", value);
  writer.close();
  writer.open_list("items", NbtType::compound);
  writer.open_compound("");
  writer.text("id", "stone");
  for (int open = 0; open < 3; ++open) writer.close();
  return writer.bytes();
}

TEST(NbtByteOrder, EveryKindOfTagIsReadBackInEitherOrder) {
  for (const std::endian order : {std::endian::big, std::endian::little}) {
    const std::vector<std::uint8_t> bytes = every_kind_of_tag(order);
    NbtTree tree(order);
    const Nbt& root = *must(tree.parse(bytes, 100));
    EXPECT_EQ(root.name(), "root");
    EXPECT_EQ(root["byte"].integer(), -2);
    EXPECT_EQ(root["short"].integer(), -300);
    EXPECT_EQ(root["long"].integer(), -(std::int64_t{1} << 40));
    EXPECT_EQ(root["float"].number(), 1.5);
    EXPECT_EQ(root["ints"].integer_count(), 2);
    EXPECT_EQ(root["ints"].integer_at(1), -70000);
    EXPECT_THAT(root["bytes"].array(NbtType::byte_array), testing::ElementsAre(9));
    EXPECT_EQ(root["doubles"].number_at(1), -0.2);
    EXPECT_EQ((*root["items"].begin())["id"].text(), "stone");
  }
  EXPECT_FALSE(NbtTree().parse(every_kind_of_tag(std::endian::little), 100));
}

}  // namespace
}  // namespace cairn::minecraft
