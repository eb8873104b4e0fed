#include <fmt/format.h>
#include <unistd.h>

#include <random>

#include "../tests/blocks/game_check.hpp"
#include "base/file.hpp"
#include "bedrock_copy.hpp"
#include "cairn/find.hpp"
#include "cairn/minecraft_save.hpp"
#include "formats/minecraft/region_file.hpp"
#include "harness.hpp"
#include "tiled_save.hpp"

namespace cairn::bench {

void faces() {
  const fs::path path = shared_path("blocks/blocks-26.3.json");
  const BlockTable table = must(BlockTable::read(path));
  const auto pairs = game_check_pairs(table, shared_path("blocks/game-check-neighbours.txt"));
  const FaceVisibility rules = must(FaceVisibility::create({.blocks = path}));
  std::vector<BlockFaces> states(table.states.size());
  for (std::uint32_t id = 0; id < states.size(); ++id) states[id] = must(rules.prepare(id));
  std::vector<std::uint16_t> answers(pairs.size());
  const auto decide = [&] {
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      unsigned bits = 0;
      for (unsigned turn = 0; turn < 12; ++turn) {
        const bool drawn =
            FaceVisibility::visible(states[pairs[i][0]], states[pairs[i][1]], static_cast<Face>(turn % 6), turn >= 6);
        bits |= (drawn ? 1u : 0u) << turn;
      }
      answers[i] = static_cast<std::uint16_t>(bits);
    }
  };
  const double each = median_times(7, {decide})[0] * 1e6 / (12.0 * static_cast<double>(pairs.size()));
  print_heading("Face visibility, one call for each case of the check against the game", {"Cases", "ns each", "Hash"});
  print_row(
      {std::to_string(12 * pairs.size()), fmt::format("{:.1f}", each), hash_of(std::as_bytes(std::span(answers)))});
  print_at_most("Deciding a case, ns", each, 5);
}

void save_import() {
  print_heading(
      "Importing 4,096 finished chunks into a .cairn file with all tiers",
      {"Version", "libdeflate, µs a chunk", "One thread", "Ratio", "Chunks a second", "On all cores", "File's hash"});
  double worst = 0;
  for (const char* name :
       {"1.8.9/r.-1.0", "1.12.2/r.0.-1", "1.14.4/r.0.-1", "1.16/r.0.-1", "1.18.2/r.0.0", "1.21.1/r.0.0"}) {
    const TiledSave save(shared_path(fmt::format("corpus/minecraft/anvil-{}.mca", name)), 4);
    const auto ms = median_times(3, {[&] { save.inflate_all(); }, [&] { save.import(1); }, [&] { save.import(0); }});
    const Buffer file = must(read_file(save.world(), 1 << 30));
    print_row({fs::path(name).parent_path(), fmt::format("{:.0f}", 1000 * ms[0] / save.chunks()),
               fmt::format("{:.0f}", 1000 * ms[1] / save.chunks()), fmt::format("{:.1f}", ms[1] / ms[0]),
               fmt::format("{:.0f}", 1000 * save.chunks() / ms[1]), fmt::format("{:.0f}", 1000 * save.chunks() / ms[2]),
               hash_of(std::as_bytes(std::span(file)))});
    worst = std::max(worst, ms[1] / ms[0]);
  }
  print_at_most("The worst import on one thread against inflating alone", worst, 6);
}

void bedrock_import() {
  const TiledSave java(shared_path("corpus/minecraft/anvil-1.21.1/r.0.0.mca"), 4);
  const std::array inputs{java.save(), java.world().replace_filename("bedrock")};
  write_bedrock_copy(must(open(inputs[0])).snapshot(), 64, inputs[1]);
  const auto output = [&](std::size_t edition) { return fs::path(inputs[edition]) += ".cairn"; };
  const auto job = [&](std::size_t edition, int threads) {
    return [&, edition, threads] {
      with_threads(threads, [&] { must(import_minecraft(inputs[edition], output(edition), {}, {.overwrite = true})); });
    };
  };
  const auto ms = median_times(3, {job(0, 1), job(1, 1), job(0, 0), job(1, 0)});
  print_heading("Importing the same 4,096 chunks of both editions into a .cairn file with all tiers",
                {"Edition", "Blocks", "Million a second on one thread", "On all cores", "File's hash"});
  std::array<double, 4> rates{};
  for (std::size_t edition = 0; edition < inputs.size(); ++edition) {
    const std::uint64_t blocks = must(must(open(output(edition))).snapshot().statistics()).voxels;
    for (const std::size_t run : {edition, edition + 2}) rates[run] = static_cast<double>(blocks) / ms[run] / 1000;
    const Buffer file = must(read_file(output(edition), 1 << 30));
    print_row({edition == 0 ? "Java" : "Bedrock", std::to_string(blocks), fmt::format("{:.0f}", rates[edition]),
               fmt::format("{:.0f}", rates[edition + 2]), hash_of(std::as_bytes(std::span(file)))});
  }
  print_at_least("Bedrock's blocks a second against Java's", std::min(rates[1] / rates[0], rates[3] / rates[2]), 0.5);
}

namespace {

/// Times opening the world and searching it. The save repeats its chunks, so the rare blocks are added at random.
void find_rare_blocks(const fs::path& path) {
  constexpr int kBlocks = 500;
  {
    World world = must(open(path));
    const Snapshot imported = world.snapshot();
    const Box bounds = must(imported.view().bounds());
    std::mt19937 random(1);
    std::vector<Edit> edits;
    for (int i = 0; i < kBlocks; ++i) {
      Vec3i cell = bounds.min;
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] += static_cast<int>(random() % (bounds.max[axis] - cell[axis] + 1));
      edits.emplace_back(Add{Box{cell, cell}, must(block_material("beacon"))});
    }
    must(world.apply(edits));
  }
  print_heading("Finding blocks in its .cairn world", {"Block", "Count", "Seconds", "Hash"});
  const auto measure = [&](const char* block, const FindOptions& options) {
    FoundBlocks found;
    const double ms = time_of([&] { found = must(find_blocks(must(open(path)).snapshot(), block, options)); });
    print_row({block, std::to_string(found.count), fmt::format("{:.2f}", ms / 1000),
               hash_of(std::as_bytes(std::span(found.positions)))});
    return ms / 1000;
  };
  const double rare = measure("beacon", {});
  measure("dragon_egg", {});
  measure("*diamond_ore", {.limit = 1000});
  print_at_most("A rare block, s", rare, 1);
}

/// Digs through ten chunks, which lie `spacing` blocks apart, and times writing that back. Undoes the edit afterwards.
std::array<double, 2> write_back(const TiledSave& save, const char* name, int spacing) {
  std::vector<Edit> edits;
  for (int x = 0; x < 10 * spacing; x += spacing) edits.emplace_back(Remove{Box{{x, 20, 6}, {x + 15, 23, 9}}});
  must(must(open(save.world())).apply(edits));

  const fs::path base = save.save().parent_path();
  const fs::path copy = save.world().replace_filename("copy");
  std::array<std::vector<double>, 2> times;
  WrittenSave written;
  for (int round = 0; round < 7; ++round) {
    for (std::size_t job = 0; job < times.size(); ++job) {
      fs::remove_all(copy);
      sync();
      times[job].push_back(time_of([&] {
        if (job == 0) {
          fs::copy(base, copy, fs::copy_options::recursive);
          return;
        }
        written = must(write_minecraft_save(Scene(must(open(save.world())).snapshot()), copy, SaveBase{.path = base}));
      }));
    }
  }
  must(must(open(save.world())).undo());
  const std::array ms{median(times[0]), median(times[1])};
  const Buffer file = must(read_file(copy / "region/r.0.0.mca", 1 << 30));
  print_row({name, std::to_string(written.changed_chunks), fmt::format("{:.0f}", ms[0]), fmt::format("{:.0f}", ms[1]),
             fmt::format("{:.2f}", ms[1] / ms[0]),
             hash_of(std::as_bytes(std::span(file)).subspan(minecraft::kRegionHeaderBytes))});
  return ms;
}

}  // namespace

void large_save() {
  const TiledSave save(shared_path("corpus/minecraft/anvil-1.21.1/r.0.0.mca"), 98);
  print_heading("A save of 100,352 chunks of 1.21.1, with --max-memory 512M on all cores",
                {"Command", "Seconds", "Peak, MiB"});
  double worst = 0;
  const auto measure = [&](std::vector<std::string> words) {
    words.insert(words.end(), {"--max-memory", "512M"});
    double peak = 0;
    const double ms = time_of([&] { peak = static_cast<double>(peak_memory_of_cairn(words)) / (1 << 20); });
    print_row({words[0], fmt::format("{:.1f}", ms / 1000), fmt::format("{:.0f}", peak)});
    worst = std::max(worst, peak);
  };
  measure({"convert", save.save(), save.world()});
  measure({"render", save.save(), "-o", save.world().replace_extension(".png")});
  measure({"get", save.save(), "--at", "2000,60,2000"});
  print_at_most("Peak memory, MiB", worst, 512);

  print_heading("Writing an edit back", {"Edit", "Chunks", "A plain copy, ms", "Cairn, ms", "Ratio", "Hash"});
  const auto tunnel = write_back(save, "A tunnel", 16);
  const auto apart = write_back(save, "In ten regions", 512);
  print_at_most("Writing back against a plain copy", std::max(tunnel[1] / tunnel[0], apart[1] / apart[0]), 1.2);
  find_rare_blocks(save.world());
}

void save_shards() {
  const TiledSave save(shared_path("corpus/minecraft/anvil-1.21.1/r.0.0.mca"), 144);
  measure_shards("Importing 147,456 chunks of 1.21.1", [&](const fs::path& path, std::optional<Shard> shard) {
    must(import_minecraft(save.save(), path, {}, {.shard = shard}));
  });
}

}  // namespace cairn::bench
