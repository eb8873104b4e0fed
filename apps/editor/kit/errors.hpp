#pragma once

#include <fmt/core.h>

#include "cairn/result.hpp"

namespace cairn::editor {

template <typename... Values>
tl::unexpected<Error> failure(ErrorCode code, fmt::format_string<Values...> format, Values&&... values) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Values>(values)...)});
}

}  // namespace cairn::editor

/// Returns the error of a `Result`, if it has one.
#define EDITOR_TRY(result) \
  if (const auto& tried = (result); !tried) return tl::unexpected(tried.error())

/// The same, and otherwise declares `name` as its value.
#define EDITOR_LET(name, result)                                    \
  auto name##_result = (result);                                    \
  if (!name##_result) return tl::unexpected(name##_result.error()); \
  auto& name = *name##_result  // NOLINT(bugprone-macro-parentheses): it is a name.
