#include <gmock/gmock.h>

#include "support/program.hpp"

namespace cairn {
namespace {

using testing::HasSubstr;

TEST(Usage, VersionIsPrinted) {
  const Outcome outcome = run_cairn({}, {"--version"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::MatchesRegex("cairn [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Usage, HelpListsEachCommandAndEachHasExamples) {
  const Outcome overview = run_cairn({}, {"--help"});
  EXPECT_EQ(overview.status, 0);
  for (const std::string command : {"info", "get", "convert"}) {
    EXPECT_THAT(overview.out, HasSubstr("\n  " + command + " "));
    const Outcome help = run_cairn({}, {command, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  cairn " + command + " "));
    EXPECT_THAT(help.out, HasSubstr("--region BOX"));
  }
}

TEST(Usage, MistakesGetStatusTwoAndOneMessage) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{}, "a command is needed"},
      {{"inof", "a.vox"}, "'inof' is not a command"},
      {{"info"}, "INPUT is required"},
      {{"info", ""}, "expected a file's name"},
      {{"info", "a.vox", "b.vox"}, "'b.vox' was not expected"},
      {{"info", "a.vox", "--jsno"}, "'--jsno' was not expected"},
      {{"info", "a.vox", "--tier"}, "--tier"},
      {{"info", "a.vox", "--tier", "-1"}, "0 or more"},
      {{"info", "a.vox", "--tier", "0", "--tier", "1"}, "more than once"},
      {{"info", "a.vox", "--threads", "many"}, "--threads 'many'"},
      {{"info", "a.vox", "--region", "1,2,3"}, "six whole numbers"},
      {{"get", "a.vox"}, "--at is required"},
      {{"convert", "a.vox"}, "OUTPUT is required"},
      {{"info", "a.vox"}, "a.vox: cannot open it: No such file"},
      {{"info", "."}, ".: this is a folder"},
  };
  for (const auto& [arguments, words] : mistakes) EXPECT_TRUE(run_cairn({}, arguments).refused(words)) << words;
}

TEST(Usage, APositionIsExactlyThreeWholeNumbersThatFit) {
  for (const std::string text :
       {"1,2", "1,2,3,4", "1,2,3,", "1,,3", "1.5,2,3", "1,2,3x", "2147483648,0,0", "+-1,0,0"}) {
    EXPECT_TRUE(run_cairn({}, {"get", "a.vox", "--at", text}).refused("--at '" + text + "': expected X,Y,Z"));
  }
}

}  // namespace
}  // namespace cairn
