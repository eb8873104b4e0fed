#include "common/store_options.hpp"

#include <fmt/core.h>

#include <cctype>
#include <cmath>

#include "cairn/world.hpp"
#include "platform/process.hpp"

namespace cairn::cli {
namespace {

/// Parses 512M, 1.5g, 2GiB or a plain count of bytes. All units are binary.
Result<std::uint64_t> parse_memory(std::string_view given, std::uint64_t least) {
  std::string text;
  for (const unsigned char letter : given) text += static_cast<char>(std::toupper(letter));
  text.erase(text.find_last_not_of(' ') + 1);
  if (text.ends_with('B')) text.resize(text.size() - (text.ends_with("IB") ? 2 : 1));
  const std::size_t unit = text.empty() ? std::string_view::npos : std::string_view("KMGT").find(text.back());
  const int shift = unit == std::string_view::npos ? 0 : 10 * static_cast<int>(unit + 1);
  if (shift != 0) text.pop_back();

  const Result<double> number = real_value("", 0).parse(text);
  if (!number) return usage_error("expected a size, as in 512M or 2G");
  const double bytes = std::min(std::ldexp(*number, shift), 0x1p60);
  if (bytes < static_cast<double>(least)) return usage_error(fmt::format("the least is {}M", least >> 20));
  return static_cast<std::uint64_t>(bytes);
}

Result<double> parse_metres(std::string_view text) {
  Result<double> number = real_value("").parse(text);
  if (!number || *number <= 0) return usage_error("expected a number above 0");
  return number;
}

/// Each heap holds back up to 16 MiB, and a small cap has no room for that. Returns the cap.
std::uint64_t fit_heaps_to(std::uint64_t cap) {
  constexpr std::uint64_t kTightCap = 128 << 20;
  if (cap < kDefaultMaxMemory) limit_heaps(1 + static_cast<int>((std::max(cap, kTightCap) - kTightCap) >> 24));
  return cap;
}

}  // namespace

Value<std::uint64_t> bytes_value(std::uint64_t least) {
  return {"SIZE", [=](std::string_view text) { return parse_memory(text, least); }};
}

void declare_max_memory(Options& options, std::uint64_t& bytes) {
  options.add("--max-memory", bytes, bytes_value(kLeastMaxMemory).map(fit_heaps_to),
              fmt::format("Keep voxels within this, as in 512M; the default is {}G", kDefaultMaxMemory >> 30));
}

void declare_shard(Options& options, std::optional<Shard>& shard) {
  options.add("--shard", shard, shard_value(), "Do only share K of N, from 0, and write a part for 'cairn merge'");
}

void declare_metres_per_voxel(Options& options, std::optional<double>& metres) {
  options.add("--metres-per-voxel", metres, Value<double>{"METRES", parse_metres},
              "The size of a voxel, which a .cairn world records");
}

}  // namespace cairn::cli
