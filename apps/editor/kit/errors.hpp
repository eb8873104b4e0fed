#pragma once

#include <fmt/core.h>

#include "cairn/result.hpp"

namespace cairn::editor {

template <typename... Values>
Error failure(ErrorCode code, fmt::format_string<Values...> format, Values&&... values) {
  return Error{code, fmt::format(format, std::forward<Values>(values)...)};
}

}  // namespace cairn::editor
