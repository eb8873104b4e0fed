#include "base/resource_budget.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace cairn {
namespace {

constexpr std::int64_t kMaxJsonValues = 1 << 24;

/// Multiplies with saturation. The ceiling is far above any limit, and low enough that sums do not overflow.
std::uint64_t saturating_product(std::uint64_t count, std::uint64_t each) {
  constexpr std::uint64_t kCeiling = std::uint64_t{1} << 50;
  return each != 0 && count > kCeiling / each ? kCeiling : count * each;
}

}  // namespace

ResourceBudget::ResourceBudget(std::uint64_t max_memory, std::uint64_t most_steps)
    : most_bytes_(std::max(max_memory, kMostBytes)), most_steps_(most_steps) {}

std::uint64_t ResourceBudget::room() const { return most_bytes_ - std::min(most_bytes_, bytes_.load()); }

Result<void> ResourceBudget::hold(std::uint64_t count, std::uint64_t bytes_each) {
  bytes_ += saturating_product(count, bytes_each);
  return check();
}

Result<void> ResourceBudget::work(std::uint64_t count, std::uint64_t steps_each) {
  steps_ += saturating_product(count, steps_each);
  return check();
}

Result<void> ResourceBudget::parse_json(Bytes text) {
  const auto values =
      std::ranges::count_if(text, [](std::uint8_t mark) { return mark == '[' || mark == '{' || mark == ','; });
  if (values > kMaxJsonValues)
    return fail(ErrorCode::too_large, "its JSON passes the limit of {} values", kMaxJsonValues);
  CAIRN_TRY(hold(text.size(), 3));
  return hold(values, 112);
}

Result<void> ResourceBudget::check() const {
  if (bytes_ > most_bytes_) {
    return fail(ErrorCode::too_large,
                "it asks for more memory than the limit of {} MiB; a higher OpenOptions::max_memory raises that",
                most_bytes_ >> 20);
  }
  if (steps_ > most_steps_) {
    return fail(ErrorCode::too_large,
                "it asks for more work than the limit, as instances, overlapping surfaces or repeated chunks can");
  }
  return {};
}

}  // namespace cairn
