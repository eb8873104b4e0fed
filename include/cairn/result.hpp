#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace cairn {

enum class ErrorCode : std::uint8_t {
  invalid_argument,  ///< An argument or an option is invalid.
  io,                ///< The system could not read or write a file.
  damaged,           ///< Data breaks the rules of its own format.
  unsupported,       ///< Data is of a kind that Cairn does not handle.
  too_large,         ///< A documented limit was exceeded.
  already_exists,    ///< A file would be replaced, and the caller did not allow that.
  busy,              ///< Another writer has locked the world.
  cancelled,         ///< A progress callback asked to stop.
  device,            ///< A GPU was lost, or refused memory or work.
};

struct Error {
  ErrorCode code = ErrorCode::invalid_argument;
  std::string message{};  ///< For display. It names the file if there is one, what is wrong, and what to do.
};

/// A value, or the reason that there is none. Every call that can fail returns one. Test it as a `bool`, and then use
/// `*`, `->` or `error()`. To fail, return an `Error`.
///
/// Cairn throws only `std::bad_alloc`, and `std::system_error` or `std::runtime_error` if the system refuses a thread.
/// An exception from your own callback or generator passes through to you. `value()` throws if there is an error.
template <typename T>
class [[nodiscard]] Result : public tl::expected<T, Error> {
 public:
  using tl::expected<T, Error>::expected;

  Result() = default;

  template <std::same_as<Error> Failure>  // As a template, it is never chosen for a list in braces.
  Result(Failure error) : tl::expected<T, Error>(tl::unexpect, std::move(error)) {}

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
    return self.has_value() ? call() : decltype(call())(self.error());
  }
};

}  // namespace cairn

/// Evaluates a `Result`. If it is an error, the calling function returns that.
#define CAIRN_TRY(...) CAIRN_TRY_THROUGH(CAIRN_PASTE(cairn_tried_at_, __LINE__), __VA_ARGS__)

/// Works like `CAIRN_TRY`, and on success moves the value into `target`, which may be a declaration. It expands to
/// several statements.
#define CAIRN_ASSIGN(target, ...) CAIRN_ASSIGN_THROUGH(CAIRN_PASTE(cairn_result_at_, __LINE__), target, __VA_ARGS__)

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses.
#define CAIRN_TRY_THROUGH(result, ...)                     \
  do {                                                     \
    if (auto result = (__VA_ARGS__); !result) [[unlikely]] \
      return ::tl::unexpected(std::move(result.error()));  \
  } while (false)

#define CAIRN_ASSIGN_THROUGH(result, target, ...)       \
  auto result = (__VA_ARGS__);                          \
  if (!result) [[unlikely]]                             \
    return ::tl::unexpected(std::move(result.error())); \
  target = std::move(*result)
// NOLINTEND(bugprone-macro-parentheses)

#define CAIRN_PASTE(a, b) CAIRN_PASTE_EXPANDED(a, b)
#define CAIRN_PASTE_EXPANDED(a, b) a##b
