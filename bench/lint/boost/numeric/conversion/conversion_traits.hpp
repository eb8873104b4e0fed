#pragma once

// A stub for the linter, in place of the one Boost header that OpenVDB includes and Clang 20 or later refuses.

namespace boost::numeric {

template <typename First, typename Second>
struct conversion_traits {
  using supertype = First;
};

}  // namespace boost::numeric
