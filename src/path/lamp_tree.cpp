#include "path/lamp_tree.hpp"

#include <algorithm>

#include "path/color.hpp"
#include "path/scalar.hpp"

namespace cairn::paths {
namespace {

constexpr int kMortonBits = 14;
constexpr int kLampNumberBits = 22;

/// Returns the Morton code of each lamp's centre, above its number.
std::vector<std::uint64_t> sorted_morton_codes(std::span<const Lamp> lamps) {
  vec3 low = lamps.front().centre;
  vec3 high = low;
  for (const Lamp& lamp : lamps) {
    low = glm::min(low, lamp.centre);
    high = glm::max(high, lamp.centre);
  }
  const float scale = ((1 << kMortonBits) - 1) / std::max(peak_of(high - low), 1e-6f);
  std::vector<std::uint64_t> codes(lamps.size());
  for (std::size_t i = 0; i < lamps.size(); ++i) {
    const glm::uvec3 at((lamps[i].centre - low) * scale);
    for (int bit = kMortonBits - 1; bit >= 0; --bit)
      codes[i] = codes[i] << 3 | (at.y >> bit & 1) << 2 | (at.z >> bit & 1) << 1 | (at.x >> bit & 1);
    codes[i] = codes[i] << kLampNumberBits | i;
  }
  std::ranges::sort(codes);
  return codes;
}

}  // namespace

LampTree::LampTree(std::vector<Lamp> lamps, Tables& tables) {
  const std::vector<std::uint64_t> codes = sorted_morton_codes(lamps);
  first_lamp_ = tables.reserve(lamps.size() * (kLampWords + kNodeWords));
  first_node_ = first_lamp_ + static_cast<uint>(lamps.size()) * kLampWords;
  powers_.reserve(lamps.size());
  for (const std::uint64_t code : codes) {
    const Lamp& lamp = lamps[code & ((1u << kLampNumberBits) - 1)];
    std::array<uint, kLampWords> record{};
    std::memcpy(record.data(), &lamp, sizeof record);
    tables.put(first_lamp_ + static_cast<uint>(powers_.size()) * kLampWords, record);
    // The limits keep sums and ratios finite.
    powers_.push_back(std::clamp(lamp.power, 1e-20f, 1e25f));
  }
  lamps = std::vector<Lamp>();
  nodes_.reserve(codes.size());
  root_ = build(codes, 0, tables);
}

LampTree::Cluster LampTree::build(std::span<const std::uint64_t> codes, uint first, Tables& tables) {
  if (codes.size() == 1) return cluster_at(kLeafBit | (first_lamp_ + first * kLampWords), tables);
  const std::uint64_t bit = std::bit_floor(codes.front() ^ codes.back());
  const auto split = static_cast<uint>(
      std::ranges::partition_point(codes, [&](std::uint64_t code) { return (code & bit) == 0; }) - codes.begin());
  const Cluster left = build(codes.first(split), first, tables);
  const Cluster right = build(codes.subspan(split), first + split, tables);

  const float share = left.power / (left.power + right.power);
  const vec3 centre = glm::mix(right.centre, left.centre, share);
  // The radius is that of gyration, so a few far lamps do not make a bright cluster seem large.
  const auto spread = [&](const Cluster& part) {
    return scalar::squared(glm::distance(centre, part.centre)) + part.radius * part.radius;
  };
  const uint address = first_node_ + static_cast<uint>(nodes_.size()) * kNodeWords;
  nodes_.push_back({centre, std::sqrt(glm::mix(spread(right), spread(left), share)), left.power + right.power});
  constexpr uint kLeastShare = kCertain / 4096;
  tables.put(address, std::array{std::clamp(static_cast<uint>(share * kCertain), kLeastShare, kCertain - kLeastShare),
                                 left.child, right.child});
  return cluster_at(address, tables);
}

LampTree::Cluster LampTree::cluster_at(uint child, const Tables& tables) const {
  if ((child & kLeafBit) == 0) {
    const Bounds& node = nodes_[(child - first_node_) / kNodeWords];
    return {node.centre, node.radius, node.power, child};
  }
  const uint lamp = child ^ kLeafBit;
  return {scalar::real3_at(tables.pointer(), lamp + kLampCentre),
          glm::length(scalar::real3_at(tables.pointer(), lamp + kLampRadii)),
          powers_[(lamp - first_lamp_) / kLampWords], child};
}

std::array<LampTree::Cluster, 2> LampTree::children(const Cluster& cluster, const Tables& tables) const {
  return {cluster_at(tables.words()[cluster.child + 1], tables), cluster_at(tables.words()[cluster.child + 2], tables)};
}

}  // namespace cairn::paths
