#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "embree_peer.hpp"
#include "harness.hpp"
#include "view/residency.hpp"
#include "world/world_state.hpp"

namespace cairn::bench {
namespace {

/// Opens a file and prepares every chunk of every tier for rays, which is more than any one frame needs.
void open_and_prepare(const std::filesystem::path& path, Residency& residency) {
  const Snapshot world = must(open(path)).snapshot();
  const WorldState& state = Internals::state(world);
  const ShownWorld& shown = *must(residency.use(world));
  for (int tier = 0; tier < std::ssize(state.tiers); ++tier) {
    for (const Vec3i place : must(state.tiers[tier].chunks_in())) {
      const ResidentChunk& resident = *must(residency.site(shown, {tier, place}, Loading::wait))->resident;
      residency.surface(resident);
      if (!resident.is_plain) residency.non_solids(resident, {shown.render_materials.get(), tier});
    }
  }
}

std::string megabytes(std::uint64_t bytes) { return fmt::format("{:.2f}", static_cast<double>(bytes) / 1e6); }

}  // namespace

void loading() {
  constexpr int kRounds = 9;
  print_heading(
      "From file to ready to draw, with all tiers, on one thread",
      {"Map", "Embree's quads", "Embree's build, ms", "Cairn, ms", "Ratio", "File, MB", "Tier 0, MB", "All tiers, MB"});
  double most_time = 0;
  double most_memory = 0;
  double most_for_ladder = 0;
  with_threads(1, [&] {
    for (const char* map : kAceOfSpadesMaps) {
      const auto path = ace_of_spades_map(map);
      const Snapshot world = must(open(path)).snapshot();
      EmbreePeer peer(world);
      std::vector<double> theirs;
      std::vector<double> ours;
      for (int round = 0; round < kRounds; ++round) {
        theirs.push_back(peer.build());
        Residency residency;  // It holds the world, so freeing is not timed, as it is not for Embree.
        ours.push_back(time_of([&] { open_and_prepare(path, residency); }));
      }
      const double ratio = median(ours) / median(theirs);
      const std::uint64_t file = std::filesystem::file_size(path);
      const std::uint64_t finest = Internals::state(world).tiers[0].memory_bytes();
      print_row({map, std::to_string(peer.quad_count()), fmt::format("{:.1f}", median(theirs)),
                 fmt::format("{:.1f}", median(ours)), fmt::format("{:.2f}", ratio), megabytes(file), megabytes(finest),
                 megabytes(world.memory_bytes())});
      most_time = std::max(most_time, ratio);
      most_memory = std::max(most_memory, static_cast<double>(world.memory_bytes()) / static_cast<double>(file));
      most_for_ladder =
          std::max(most_for_ladder, static_cast<double>(world.memory_bytes()) / static_cast<double>(finest));
    }
  });
  print_at_most("Greatest ratio to Embree's build", most_time, 0.5);
  print_at_most("Greatest ratio of all tiers to the file", most_memory, 2);
  print_at_most("Greatest ratio of all tiers to tier 0", most_for_ladder, 1.5);

  const auto image = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}.png", getpid());
  const std::uint64_t peak = peak_memory_of_cairn({"render", voxlap_map(), "-o", image});
  std::filesystem::remove(image);
  print_at_most("Peak memory of `cairn render` on the Voxlap map, MB", static_cast<double>(peak) / 1e6, 200);
}

}  // namespace cairn::bench
