#include "formats/minecraft/game_history.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "blocks/block_list.hpp"
#include "formats/minecraft/game_version.hpp"

namespace cairn::minecraft {
namespace {

struct HistoryRow {
  Registry registry;
  int data_version;
  std::string_view names;
};

const std::initializer_list<Release> release_list{
#include "formats/minecraft/releases.inc"
};

const std::initializer_list<HistoryRow> history_rows{
#include "formats/minecraft/game_history.inc"
};

/// The blocks that minecraft-data does not have yet, in the form of block_list.inc.
const std::initializer_list<std::string_view> unlisted_blocks{
#include "blocks/newer_blocks.inc"
};

using FirstReleases = std::map<std::pair<Registry, std::string_view>, int>;

FirstReleases read_history() {
  constexpr int kSulfurCavesRelease = 4903;
  FirstReleases first{{{Registry::biome, "sulfur_caves"}, kSulfurCavesRelease},
                      {{Registry::entity, "sulfur_cube"}, kSulfurCavesRelease},
                      {{Registry::biome, "dappled_forest"}, kNewestDataVersion}};
  for (HistoryRow row : history_rows) {
    while (!row.names.empty()) first[{row.registry, take_until(row.names, ' ')}] = row.data_version;
  }
  for (std::string_view line : unlisted_blocks) {
    while (!line.empty() && !line.starts_with('[')) {
      const std::string_view name = take_until(line, ' ');
      first[{Registry::block, name}] = matches("*sulfur* *cinnabar*", name) ? kSulfurCavesRelease : kNewestDataVersion;
    }
  }
  return first;
}

}  // namespace

std::span<const Release> releases() { return release_list; }

std::optional<int> first_release(Registry registry, std::string_view name) {
  static const FirstReleases first = read_history();
  if (const auto found = first.find({registry, name}); found != first.end()) return found->second;
  return registry == Registry::item ? first_release(Registry::block, name) : std::nullopt;
}

bool version_has(int data_version, Registry registry, std::string_view name) {
  const auto next = std::ranges::lower_bound(releases(), data_version, {}, &Release::data_version);
  return next == releases().end() || first_release(registry, name).value_or(0) <= next->data_version;
}

int first_stable_release(std::string_view block) {
  // The blocks of 1.19.3, 1.19.4, 1.20.3, 1.20.5 and 1.21.2 were all previews of a later release.
  constexpr auto kPreviews =
      std::to_array<std::pair<int, int>>({{3218, 3463}, {3337, 3463}, {3698, 3953}, {3837, 3953}, {4080, 4189}});
  const int first = first_release(Registry::block, block).value_or(kOldestTarget);
  for (const auto& [preview, stable] : kPreviews) {
    if (first == preview) return stable;
  }
  return first;
}

}  // namespace cairn::minecraft
