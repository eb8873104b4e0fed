#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/values.hpp"

namespace cairn::cli {

struct Option {
  std::string names;       ///< As in "-o,--output". A name with no dash, such as "INPUT", is a required positional.
  std::string value_name;  ///< As in "X,Y,Z". Empty for a flag.
  std::string help;
  std::function<Result<void>(std::string_view)> take;  ///< Called for each value given.
  bool required = false;
  bool repeats = false;
  bool may_be_absent = false;  ///< Only the last positional may set this.
};

/// The options of a command. A target keeps its value when its option is not given, and must outlive the parse. A
/// returned reference is valid until the next option is added.
class Options {
 public:
  /// `target` is a `T`, or a `std::optional<T>`.
  template <typename Target, typename T>
  Option& add(std::string names, Target& target, Value<T> value, std::string help) {
    return add_each(std::move(names), std::move(value), std::move(help),
                    [&target](T parsed) { target = std::move(parsed); });
  }

  /// An option that may be given many times.
  template <typename T>
  Option& add_list(std::string names, std::vector<T>& target, Value<T> value, std::string help) {
    Option& option = add_each(std::move(names), std::move(value), std::move(help),
                              [&target](T parsed) { target.push_back(std::move(parsed)); });
    option.repeats = true;
    return option;
  }

  void add_flag(std::string names, bool& target, std::string help) {
    add(std::move(names), target, Value<bool>{"", [](std::string_view) { return true; }}, std::move(help));
  }

  const std::vector<Option>& all() const { return options_; }

 private:
  template <typename T, typename Store>
  Option& add_each(std::string names, Value<T> value, std::string help, Store store) {
    auto take = [parse = std::move(value.parse), store](std::string_view text) -> Result<void> {
      Result<T> parsed = parse(text);
      if (!parsed) return parsed.error();
      store(std::move(*parsed));
      return {};
    };
    return options_.emplace_back(Option{std::move(names), std::move(value.name), std::move(help), std::move(take)});
  }

  std::vector<Option> options_;
};

}  // namespace cairn::cli
