#include "common/script.hpp"

#include <fmt/core.h>

#include <set>

#include "common/text_file.hpp"

namespace cairn::cli {
namespace {

constexpr std::size_t kMaxScriptSteps = 250'000;

/// The words of a line, taken one at a time.
class Words {
 public:
  explicit Words(std::string_view line) : rest_(line) {}

  /// Whether nothing is left but spaces and, where one may start, a comment.
  bool at_end(bool comment_allowed = true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    return rest_.empty() || (comment_allowed && rest_.front() == '#');
  }

  /// A quote that starts a word, or follows its `=`, lets the word contain spaces.
  Result<std::string> next() {
    std::string word;
    while (!rest_.empty() && kBlanks.find(rest_.front()) == std::string_view::npos) {
      const char first = rest_.front();
      rest_.remove_prefix(1);
      if ((first != '"' && first != '\'') || (!word.empty() && word.back() != '=')) {
        word += first;
        continue;
      }
      const std::size_t end = rest_.find(first);
      if (end == std::string_view::npos) return usage_error("a quote is not closed");
      word += rest_.substr(0, end);
      rest_.remove_prefix(end + 1);
    }
    return word;
  }

 private:
  static constexpr std::string_view kBlanks = " \t";

  std::string_view rest_;
};

Result<void> take(const Option& option, std::string_view value) {
  const auto taken = option.take(value);
  if (taken) return {};
  return usage_error(fmt::format("{} '{:.60}': {}", option.names, value, taken.error().message));
}

/// Parses lines with the command line's own options.
class LineParser {
 public:
  LineParser() {
    step_.declare(options_);
    std::vector<std::string> names;
    for (const Option& option : options_.all()) names.push_back(option.names);
    names_ = word_value(std::move(names));
  }
  LineParser(const LineParser&) = delete;
  LineParser& operator=(const LineParser&) = delete;

  Result<Edit> parse(Words words, StepContext& context) {
    step_ = {};
    seen_.clear();
    Result<void> taken = words.next().and_then([&](const std::string& verb) { return take(options_.all()[0], verb); });
    while (taken && !words.at_end()) {
      taken = words.next().and_then([&](const std::string& word) { return take_option(word, words); });
    }
    return taken.and_then([&] { return step_.edit(context); });
  }

 private:
  Result<void> take_option(std::string_view word, Words& words) {
    const std::size_t equals = word.find('=');
    const auto number = names_.parse(word.substr(0, equals));
    if (!number || *number == 0) return usage_error(fmt::format("'{:.60}' was not expected here", word));
    const Option& option = options_.all()[*number];
    if (!seen_.insert(*number).second) return usage_error(option.names + " is given more than once");
    if (option.value_name.empty()) {
      return equals == std::string_view::npos ? take(option, "") : usage_error(option.names + " takes no value");
    }
    if (equals != std::string_view::npos) return take(option, word.substr(equals + 1));
    if (words.at_end(false)) return usage_error(fmt::format("{} needs {}", option.names, option.value_name));
    return words.next().and_then([&](const std::string& value) { return take(option, value); });
  }

  Step step_;
  Options options_;  // Bound to `step_`.
  Value<std::size_t> names_;
  std::set<std::size_t> seen_;
};

}  // namespace

Result<std::vector<ScriptStep>> read_script(const std::filesystem::path& path, StepContext& context) {
  const auto lines = read_lines(path);
  if (!lines) return lines.error();
  if (lines->size() > kMaxScriptSteps) {
    return usage_error(fmt::format("{}: the limit for a script is {} steps", path.string(), kMaxScriptSteps));
  }
  LineParser parser;
  std::vector<ScriptStep> steps;
  steps.reserve(lines->size());
  for (const auto& [number, text] : *lines) {
    auto edit = parser.parse(Words(text), context);
    if (!edit) return usage_error(fmt::format("{}: line {}: {}", path.string(), number, edit.error().message));
    steps.push_back({std::move(*edit), number});
  }
  return steps;
}

}  // namespace cairn::cli
