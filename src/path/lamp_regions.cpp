#include "path/lamp_regions.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/render.hpp"
#include "path/scalar.hpp"
#include "view/longest_axis.hpp"

namespace cairn::paths {
namespace {

using Cluster = LampTree::Cluster;

constexpr std::size_t kRegionVertices = 16;  ///< A region with more is split, unless it is no wider than the next.
constexpr float kNarrowestRegion = 1.5f;
constexpr std::size_t kRegionsPerBatch = 32;

/// Each cluster gets the first number of probes. Then the second number is shared out by their chances.
constexpr int kFirstProbes = 2;
constexpr int kSecondProbes = 64;
constexpr int kSkyProbes = 8;  ///< In each round.

constexpr float kLeastLampShare = 1.0f / 16;

Result<std::vector<Vertex>> pilot_vertices(Size image, Workers& workers) {
  const double pixels = static_cast<double>(image.width) * image.height;
  const double paths = std::min(std::clamp(pixels / 16, 8192.0, 131072.0), 4 * pixels);
  const int stride = std::max(static_cast<int>(std::sqrt(pixels / paths)), 1);
  const auto samples = static_cast<uint>(std::ceil(paths / pixels));
  const glm::ivec2 size = (glm::ivec2(image.width, image.height) + stride - 1) / stride;
  const int rows = std::max(1, 2048 / (size.x * static_cast<int>(samples)));
  std::vector<std::vector<Vertex>> found((size.y + rows - 1) / rows);
  CAIRN_TRY(parallel_for(found.size(), [&](std::size_t i) {
    const int row = static_cast<int>(i) * rows;
    // These samples are none of the image's own.
    const PixelBatch batch{
        {0, row * stride}, {size.x, std::min(rows, size.y - row)}, stride, kMaxPathSamples / 2, samples};
    return workers.run([&](Wavefront& wavefront) { return wavefront.find_vertices(batch, found[i]); });
  }));
  // A closed white room has many vertices for each path. The earliest matter most.
  std::vector<Vertex> vertices;
  const std::size_t most = std::size_t{4} * rows * size.x * samples;
  for (const std::vector<Vertex>& part : found) {
    const auto kept = std::span(part).first(std::min(part.size(), most));
    vertices.insert(vertices.end(), kept.begin(), kept.end());
  }
  return vertices;
}

/// Estimates the light of a cluster at a point, with no shadows.
struct Estimate {
  Estimate(const Cluster& cluster, const Vertex& at, float blur) {
    const vec3 way = cluster.centre - at.point;
    const float radius2 = cluster.radius * cluster.radius + blur * blur;
    const float distance2 = glm::dot(way, way) + 0.5f * radius2 + 1e-6f;
    const float rise = at.side < 6 ? glm::dot(way, vec3(normal(static_cast<Face>(at.side)))) : std::sqrt(distance2);
    fluence = cluster.power / distance2;
    irradiance = fluence * std::clamp((rise + 0.5f * std::sqrt(radius2)) / std::sqrt(distance2), 0.02f, 1.0f);
    spread = radius2 / distance2;
  }

  float fluence;
  float irradiance;
  float spread;
};

class Region {
 public:
  Region(std::span<const Vertex> vertices, const LampTree& tree, const Tables& tables, float in_the_open)
      : vertices_(vertices), daylight_(in_the_open), sky_probes_(in_the_open > 0 ? kSkyProbes : 0) {
    choose_cut(tree, tables);
    const std::size_t count = std::min(vertices.size(), kRegionVertices / 2);
    for (Entry& entry : entries_) {
      // The root of the mean square is the weight that gives the least variance over the region.
      double squares = 0;
      for (std::size_t i = 0; i < count; ++i) {
        const Estimate estimate(entry.cluster, vertices[i * vertices.size() / count], blur_);
        squares += static_cast<double>(estimate.irradiance) * static_cast<double>(estimate.irradiance);
        entry.fluence += estimate.fluence / static_cast<float>(count);
      }
      entry.irradiance = static_cast<float>(std::clamp(std::sqrt(squares / static_cast<double>(count)), 1e-30, 1e30));
    }
  }

  void add_probes(int round, std::vector<Probe>& probes) {
    float total = 0;
    for (const Entry& entry : entries_) total += entry.weight();
    for (Entry& entry : entries_) {
      const int share = std::min(static_cast<int>(kSecondProbes * (entry.weight() / total) + 0.7f), kSecondProbes / 4);
      entry.pending = round == 0 ? kFirstProbes : share;
      for (int i = 0; i < entry.pending; ++i) probes.push_back({next_vertex(), entry.cluster.child});
    }
    for (int i = 0; i < sky_probes_; ++i) probes.push_back({next_vertex(), 0});
  }

  /// Takes its probes' answers from the start of `seen`.
  void take_answers(std::span<const std::uint8_t>& seen) {
    for (Entry& entry : entries_) {
      for (const std::uint8_t answer : seen.first(entry.pending)) entry.seen += answer;
      entry.probes += entry.pending;
      seen = seen.subspan(entry.pending);
    }
    for (const std::uint8_t answer : seen.first(sky_probes_)) sky_seen_ += answer;
    seen = seen.subspan(sky_probes_);
  }

  struct Summary {
    float fluence = 0;
    float share = 1;
    std::array<float, kCutSize> weights{};
    std::array<uint, kCutSize> children{};
  };

  Summary summary() const {
    Summary all;
    all.children.fill(entries_.front().cluster.child);
    float lamplight = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      lamplight += entries_[i].irradiance * entries_[i].visibility();
      all.fluence += entries_[i].fluence * entries_[i].visibility();
      all.weights[i] = entries_[i].weight();
      all.children[i] = entries_[i].cluster.child;
    }
    // A region may be partly in the shade, so the daylight counts by the square of the share that sees it.
    const float from_sky = daylight_ * scalar::squared(static_cast<float>(sky_seen_) / (2 * kSkyProbes));
    all.share = std::clamp(8 * lamplight / std::max(from_sky, 1e-20f), kLeastLampShare, 1.0f);
    return all;
  }

 private:
  struct Entry {
    Cluster cluster;
    float urgency = 0;  ///< How much splitting it would help.
    float fluence = 0;
    float irradiance = 0;
    int probes = 0;
    int seen = 0;
    int pending = 0;

    float visibility() const { return (static_cast<float>(seen) + 0.06f) / (static_cast<float>(probes) + 0.06f); }
    float weight() const { return irradiance * std::sqrt(visibility()) * (seen > 0 ? 1 : 0.3f); }
  };

  const Vertex& next_vertex() {
    constexpr std::size_t kPrimeStride = 7919;
    return vertices_[++probe_count_ * kPrimeStride % vertices_.size()];
  }

  void choose_cut(const LampTree& tree, const Tables& tables) {
    Vertex middle{vec3(0), vertices_.front().side};
    for (const Vertex& vertex : vertices_) middle.point += vertex.point / static_cast<float>(vertices_.size());
    float radius = 0;
    for (const Vertex& vertex : vertices_) radius = std::max(radius, glm::distance(vertex.point, middle.point));
    blur_ = radius / 3;
    const auto entry_for = [&](const Cluster& cluster) {
      const Estimate estimate(cluster, middle, radius);
      // A far cluster still needs splitting if it is bright, as only part of it may be in sight.
      return Entry{cluster,
                   (cluster.child & kLeafBit) != 0 ? -1 : estimate.irradiance * (0.1f + std::sqrt(estimate.spread))};
    };
    entries_ = {entry_for(tree.root())};
    while (entries_.size() < kCutSize) {
      Entry& worst = *std::ranges::max_element(entries_, {}, &Entry::urgency);
      if (worst.urgency < 0) break;
      const auto [left, right] = tree.children(worst.cluster, tables);
      worst = entry_for(left);
      entries_.push_back(entry_for(right));
    }
  }

  std::span<const Vertex> vertices_;
  float daylight_;
  int sky_probes_;
  int sky_seen_ = 0;
  float blur_ = 0;  ///< It stands for the points between the vertices.
  std::vector<Entry> entries_;
  std::size_t probe_count_ = 0;
};

/// Builds the k-d trees. Their nodes refer to each other by indices into `words`.
class RegionSplitter {
 public:
  struct Leaf {
    std::span<const Vertex> vertices;
    uint parent_word = 0;  ///< The index in `words` that refers to it.
  };

  /// Fills in the node at this index of `words`.
  void split(std::span<Vertex> vertices, uint node, int depth = 0) {
    constexpr int kDeepest = 40;
    vec3 low = vertices.front().point;
    vec3 high = low;
    for (const Vertex& vertex : vertices) {
      low = glm::min(low, vertex.point);
      high = glm::max(high, vertex.point);
    }
    const vec3 size = high - low;
    const int along = longest_axis(size);
    const uint word = (std::bit_cast<uint>(low[along] + size[along] / 2) & ~3u) | static_cast<uint>(along);
    const auto second = std::ranges::partition(
        vertices, [&](const Vertex& vertex) { return vertex.point[along] < std::bit_cast<float>(word); });
    // A narrow region is split all the same once it is crowded, for the sake of small models.
    const std::size_t most = size[along] > kNarrowestRegion ? kRegionVertices : 16 * kRegionVertices;
    if (vertices.size() <= most || second.empty() || second.size() == vertices.size() || depth == kDeepest) {
      leaves.push_back({vertices, node + 1});
      return;
    }
    const auto child = static_cast<uint>(words.size());
    words[node] = word;
    words[node + 1] = child;
    inner_slots.push_back(node + 1);
    words.resize(child + 2 * kSplitWords);
    split(vertices.first(vertices.size() - second.size()), child, depth + 1);
    split(vertices.last(second.size()), child + kSplitWords, depth + 1);
  }

  std::vector<uint> words = std::vector<uint>(std::size_t{kSides} * kSplitWords);
  std::vector<uint> inner_slots;
  std::vector<Leaf> leaves;
};

Result<void> learn(std::span<const RegionSplitter::Leaf> leaves, const LampTree& tree, const Tables& tables,
                   float daylight, uint seed, Wavefront& wavefront, std::span<Region::Summary> summaries) {
  std::vector<Region> regions;
  regions.reserve(leaves.size());
  for (const RegionSplitter::Leaf& leaf : leaves) regions.emplace_back(leaf.vertices, tree, tables, daylight);
  std::vector<Probe> probes;
  std::vector<std::uint8_t> seen;
  for (int round = 0; round < 2; ++round) {
    probes.clear();
    for (Region& region : regions) region.add_probes(round, probes);
    seen.resize(probes.size());
    CAIRN_TRY(wavefront.probe(probes, scalar::scramble(2 * seed + round), seen));
    std::span<const std::uint8_t> answers = seen;
    for (Region& region : regions) region.take_answers(answers);
  }
  std::ranges::transform(regions, summaries.begin(), &Region::summary);
  return {};
}

}  // namespace

Result<uint> add_lamp_regions(const LampTree& tree, Size image, float daylight, Workers& workers, Tables& tables) {
  CAIRN_ASSIGN(std::vector<Vertex> vertices, pilot_vertices(image, workers));
  // Every side needs a region, and one that no path found borrows a point.
  const vec3 somewhere = vertices.empty() ? tree.root().centre : vertices.front().point;
  for (uint side = 0; side < kSides; ++side) {
    if (std::ranges::find(vertices, side, &Vertex::side) == vertices.end()) vertices.push_back({somewhere, side});
  }
  RegionSplitter splitter;
  std::span<Vertex> rest = vertices;
  for (uint side = 0; side < kSides; ++side) {
    const std::size_t others =
        std::ranges::partition(rest, [&](const Vertex& vertex) { return vertex.side == side; }).size();
    splitter.split(rest.first(rest.size() - others), side * kSplitWords);
    rest = rest.last(others);
  }

  const std::span<const RegionSplitter::Leaf> leaves = splitter.leaves;
  std::vector<Region::Summary> summaries(leaves.size());
  CAIRN_TRY(parallel_for((leaves.size() + kRegionsPerBatch - 1) / kRegionsPerBatch, [&](std::size_t batch) {
    const std::size_t first = batch * kRegionsPerBatch;
    const std::size_t count = std::min(kRegionsPerBatch, leaves.size() - first);
    return workers.run([&](Wavefront& wavefront) {
      return learn(leaves.subspan(first, count), tree, tables, daylight, static_cast<uint>(batch), wavefront,
                   std::span(summaries).subspan(first, count));
    });
  }));

  const uint roots = tables.reserve(splitter.words.size());
  for (const uint slot : splitter.inner_slots) splitter.words[slot] += roots;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const uint region = tables.reserve(kRegionNodes + kCutSize);
    tables.put(region, summaries[i].fluence);
    tables.put(region + kRegionShare, summaries[i].share);
    tables.put_distribution(region + kRegionChances, summaries[i].weights);
    tables.put(region + kRegionNodes, summaries[i].children);
    splitter.words[leaves[i].parent_word] = region | kLeafBit;
  }
  for (uint i = 0; i < splitter.words.size(); ++i) tables.put(roots + i, splitter.words[i]);
  return roots;
}

}  // namespace cairn::paths
