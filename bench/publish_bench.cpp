#include "base/file.hpp"
#include "tiled_save.hpp"

namespace cairn::bench {
namespace {

/// Puts other land in the place of a chunk, by pointing its slot at the record of the chunk five slots on.
void replace_chunk(const fs::path& region, std::size_t slot) {
  Buffer file = must(read_file(region, 1 << 30));
  std::copy_n(&file[4 * (slot + 5)], 4, &file[4 * slot]);
  fs::remove(region);
  std::ofstream(region, std::ios::binary) << as_text(file);
}

}  // namespace

void publishing() {
  const TiledSave save(shared_path("corpus/minecraft/anvil-1.21.1/r.0.0.mca"), 98);
  const fs::path folder = save.world().parent_path();
  const fs::path viewer = CAIRN_SOURCE_DIR "/build/viewer";
  if (!exists(viewer)) {
    fmt::print("\nPublishing is left out, as it needs the viewer that scripts/web builds.\n");
    return;
  }
  const PublishOptions options{.viewer = viewer, .overwrite = true, .grace = {}, .cache = folder / "cache"};

  print_heading("Publishing a save of 100,352 chunks of 1.21.1 on one thread",
                {"Run", "Seconds", "Chunks read", "Files written", "Bytes written", "Hash"});
  const auto measure = [&](const char* name) {
    Publication done;
    const double ms = time_of(
        [&] { with_threads(1, [&] { done = must(publish_file(save.save(), folder / "site", {}, options)); }); });
    const Buffer manifest = must(read_file(folder / "site/world-root/manifest.json", 1 << 30));
    print_row({name, fmt::format("{:.2f}", ms / 1000), std::to_string(done.chunks_read),
               std::to_string(done.files_written), std::to_string(done.bytes_written),
               hash_of(std::as_bytes(std::span(manifest).first(as_text(manifest).find("\"viewer\""))))});
    return std::array{ms, static_cast<double>(done.bytes_written)};
  };
  const auto first = measure("The first");
  measure("Nothing changed");
  for (std::size_t i = 0; i < 10; ++i) replace_chunk(save.save() / "r.4.4.mca", 330 + i % 5 + i / 5 * 32);
  const auto together = measure("10 chunks side by side");
  for (int i = 0; i < 10; ++i)
    replace_chunk(save.save() / fmt::format("r.{}.{}.mca", i, (7 * i + 2) % 9), 100 + 71 * i);
  const auto apart = measure("10 chunks in 10 regions");
  print_at_most("An update's time, % of the first run's", 100 * std::max(together[0], apart[0]) / first[0], 3);
  print_at_most("An update's bytes, % of the first run's", 100 * std::max(together[1], apart[1]) / first[1], 1);
}

}  // namespace cairn::bench
