#include "fuzz/targets.hpp"

#include <gmock/gmock.h>

#include <random>

#include "formats/files.hpp"
#include "support/results.hpp"

namespace cairn::fuzz {
namespace {

TEST(Fuzzing, EachTargetTakesItsSeedsAndGivesDamagedOnesAResultOrAnError) {
  for (const Target& target : targets()) {
    std::mt19937 random(1);
    int refused = 0;
    for (const std::string& seed : target.seeds()) {
      EXPECT_EQ(error_of(target.run(seed)), "(no error)") << target.name;
      for (int round = 0; round < 32; ++round) {
        const std::size_t at = random() % seed.size();
        refused += target.run(round % 2 == 0 ? seed.substr(0, at) : patched(seed, at, raw(-1))) ? 0 : 1;
      }
    }
    EXPECT_GT(refused, 0) << target.name;
  }
}

}  // namespace
}  // namespace cairn::fuzz
