#pragma once

#include <charconv>
#include <string_view>

#ifndef __cpp_lib_to_chars
#include <fast_float/fast_float.h>
#endif

namespace cairn {

struct NumberRead {
  std::string_view rest;  ///< The text after the number, or all of it if it does not start with one.
  std::errc error{};
};

/// Wraps `std::from_chars`, which parses only integers in libc++ before version 20.
template <typename T, typename... Base>
NumberRead read_number(std::string_view text, T& value, Base... base) {
  const auto with = [&](auto read) { return NumberRead{text.substr(read.ptr - text.data()), read.ec}; };
#ifndef __cpp_lib_to_chars
  if constexpr (std::is_floating_point_v<T>)
    return with(fast_float::from_chars(text.data(), text.data() + text.size(), value));
  else
#endif
    return with(std::from_chars(text.data(), text.data() + text.size(), value, base...));
}

}  // namespace cairn
