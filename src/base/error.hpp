#pragma once

#include <fmt/core.h>

#include <utility>

#include "base/compiler.hpp"
#include "cairn/result.hpp"

namespace cairn {

/// Formats an error that converts to any `Result`.
template <typename... Args>
CAIRN_COLD CAIRN_NOINLINE tl::unexpected<Error> fail(ErrorCode code, fmt::format_string<Args...> format,
                                                     Args&&... args) {
  return tl::unexpected(Error{code, fmt::format(format, std::forward<Args>(args)...)});
}

}  // namespace cairn
