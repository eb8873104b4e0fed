#include "base/allowance.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "cairn/world.hpp"

namespace cairn {
namespace {

constexpr std::uint64_t kAllowedForEachByte = 128;

/// Stops far above any limit, and short of overflow.
std::uint64_t price_of(std::uint64_t count, std::uint64_t each) {
  constexpr std::uint64_t kPriceless = std::uint64_t{1} << 50;
  return each != 0 && count > kPriceless / each ? kPriceless : count * each;
}

}  // namespace

Allowance::Allowance(std::uint64_t max_memory) : max_memory_(max_memory) {}

std::uint64_t Allowance::limit() const {
  return std::max(std::max(max_memory_, kDefaultMaxMemory) / 4 * 3, kAllowedForEachByte * file_bytes_);
}

std::uint64_t Allowance::room() const { return limit() - std::min(limit(), bytes_.load()); }

Result<void> Allowance::hold(std::uint64_t count, std::uint64_t bytes_each) {
  bytes_ += price_of(count, bytes_each);
  return check();
}

Result<void> Allowance::work(std::uint64_t count, std::uint64_t steps_each) {
  steps_ += price_of(count, steps_each);
  return check();
}

Result<void> Allowance::parse_json(Bytes text) {
  const auto values =
      std::ranges::count_if(text, [](std::uint8_t mark) { return mark == '[' || mark == '{' || mark == ','; });
  CAIRN_TRY(hold(text.size(), 3));
  return hold(values, 112);
}

Result<void> Allowance::check() const {
  const std::uint64_t most = limit();
  if (bytes_ <= most && steps_ <= most) return {};
  return fail(ErrorCode::too_large, "it asks for more {} for an input of its size, and may be damaged{}",
              bytes_ > most ? fmt::format("memory than the limit of {} MiB", most >> 20) : "work than the limit",
              max_memory_ != 0 ? "; if it is sound, raise --max-memory" : "");
}

}  // namespace cairn
