#pragma once

#include <fmt/core.h>

#include <utility>

#include "cairn/result.hpp"

namespace cairn {

/// An error that converts to any `Result`.
template <typename... Args>
[[gnu::cold, gnu::noinline]] tl::unexpected<Error> fail(ErrorCode code, fmt::format_string<Args...> format,
                                                        Args&&... args) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace cairn

/// Returns from the calling function if the `Result` is an error.
#define CAIRN_TRY(...)                                   \
  do {                                                   \
    if (auto tried = (__VA_ARGS__); !tried) [[unlikely]] \
      return tl::unexpected(std::move(tried.error()));   \
  } while (false)

/// As `CAIRN_TRY`, and moves the value into `target`, which may be a declaration.
#define CAIRN_ASSIGN(target, ...) CAIRN_ASSIGN_THROUGH(CAIRN_PASTE(result_at_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define CAIRN_ASSIGN_THROUGH(result, target, ...)     \
  auto result = (__VA_ARGS__);                        \
  if (!result) [[unlikely]]                           \
    return tl::unexpected(std::move(result.error())); \
  target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)

#define CAIRN_PASTE(a, b) CAIRN_PASTE_EXPANDED(a, b)
#define CAIRN_PASTE_EXPANDED(a, b) a##b
