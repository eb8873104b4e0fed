#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace cairn {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< The caller asked for something that has no meaning.
  io,                ///< The system could not read or write a file.
  damaged,           ///< Data breaks the rules of its own format.
  unsupported,       ///< Data is of a kind that Cairn does not handle.
  too_large,         ///< A stated limit was passed.
  already_exists,    ///< A file would be replaced, and the caller did not allow that.
  busy,              ///< Another writer has the world.
  cancelled,         ///< A progress callback asked to stop.
  device,            ///< A GPU was lost, or refused memory or work.
};

struct Error {
  ErrorCode code = ErrorCode::invalid_argument;
  std::string message;  ///< For people: the file if there is one, what is wrong, and what to do.
};

/// A value, or the reason that there is none. Every call that can fail returns one; only `std::bad_alloc` is thrown.
template <typename T>
class [[nodiscard]] Result : public tl::expected<T, Error> {
 public:
  using tl::expected<T, Error>::expected;

  /// Hands the value to `next`, which returns a `Result` of its own, or passes the error on.
  template <typename Next>
  auto and_then(Next&& next) const& {
    return chain(*this, std::forward<Next>(next));
  }
  template <typename Next>
  auto and_then(Next&& next) && {
    return chain(std::move(*this), std::forward<Next>(next));
  }

 private:
  template <typename Self, typename Next>
  static auto chain(Self&& self, Next&& next) {
    const auto call = [&] {
      if constexpr (std::is_void_v<T>) {
        return std::invoke(std::forward<Next>(next));
      } else {
        return std::invoke(std::forward<Next>(next), *std::forward<Self>(self));
      }
    };
    return self.has_value() ? call() : decltype(call())(tl::unexpect, self.error());
  }
};

}  // namespace cairn
