#include <fmt/format.h>
#include <libdeflate.h>
#include <unistd.h>

#include "base/file.hpp"
#include "edit/history.hpp"
#include "harness.hpp"
#include "lod/ladder.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::bench {
namespace {

std::uint64_t gzipped_bytes(const std::filesystem::path& path) {
  constexpr int kGzipDefault = 6;
  const Buffer bytes = must(read_file(path, 1 << 30));
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kGzipDefault), libdeflate_free_compressor);
  Buffer out(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()));
  return libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), out.data(), out.size());
}

/// `state` with a cube of 16 on the corner where eight chunks meet, and its tiers up to date.
WorldState with_cube(const WorldState& state, Vec3i corner) {
  const Box cube{corner - 8, corner + 7};
  std::vector<Vec3i> places;
  for_each_cell(cube.at_tier(kChunkShift), [&](Vec3i place) { places.push_back(place); });
  Index full = must(with_each(state.tiers[0], places, [&](Vec3i place) -> Result<std::optional<Chunk>> {
    ChunkDraft draft(must(state.tiers[0].chunk(place)));
    draft.fill(box_mask(moved(cube.clipped(chunk_box(place)), -place * kChunkSize)), Voxel::colored({200, 0, 0}));
    return draft.finish();
  }));
  return must(update_ladder(state, std::move(full), places));
}

}  // namespace

void store() {
  print_heading("The .cairn file, with all tiers; steps are fully synced",
                {"Map", "Gzipped, kB", ".cairn, kB", "Save, ms", "Open, ms", "Commit, ms", "Undo, ms", "Hash"});
  const auto path = std::filesystem::temp_directory_path() / fmt::format("cairn-bench-{}.cairn", getpid());
  std::uint64_t all_gzipped = 0;
  std::uint64_t all_stored = 0;
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot source = must(open(ace_of_spades_map(map))).snapshot();
    const std::vector<double> whole =
        median_times(3, {[&] { must(save(source, path, {.overwrite = true})); }, [&] { must(open(path)); }});
    const Buffer stored = must(read_file(path, 1 << 30));
    const std::uint64_t gzipped = gzipped_bytes(ace_of_spades_map(map));
    all_gzipped += gzipped;
    all_stored += stored.size();

    World world = must(open(path));
    History& history = Internals::history(world);
    std::vector<double> commits;
    std::vector<double> undos;
    for (int i = 1; i < 16; ++i) {
      const WorldState next = with_cube(Internals::state(must(history.begin())), {32 * i, 32, 32 * i});
      commits.push_back(time_of([&] { must(history.commit(next)); }));
    }
    for (int i = 1; i < 16; ++i) undos.push_back(time_of([&] { must(world.undo()); }));
    const auto figure = [](double value) { return fmt::format("{:.2f}", value); };
    print_row({map, std::to_string(gzipped / 1000), std::to_string(stored.size() / 1000), figure(whole[0]),
               figure(whole[1]), figure(median(commits)), figure(median(undos)),
               hash_of(std::as_bytes(std::span(stored)))});
  }
  std::filesystem::remove(path);
  print_at_most("Ratio of the five maps to their gzipped size",
                static_cast<double>(all_stored) / static_cast<double>(all_gzipped), 2);
}

}  // namespace cairn::bench
