#include "work/places.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <sstream>

#include "cairn/blocks.hpp"
#include "cairn/find.hpp"
#include "cairn/framing.hpp"
#include "common/landmarks.hpp"
#include "common/values.hpp"
#include "kit/disk.hpp"
#include "kit/errors.hpp"
#include "work/replacement.hpp"

namespace cairn::editor {
namespace {

Result<std::string> pattern_for(const Snapshot& world, std::string_view text) {
  std::string words(cli::landmark_pattern(block_words(text)));
  if (words.empty()) return failure(ErrorCode::invalid_argument, "type a block to look for, such as bell or *_ore");
  const Result<void> whole = check_block_pattern(words, world.materials());
  if (whole) return words;
  std::string part = fmt::format("*{}*", words);
  if (check_block_pattern(part, world.materials())) return part;
  return whole.error();
}

/// Groups cells around the nearest that is not yet in a group.
std::vector<Place> grouped_places(std::vector<Vec3i> cells, Vec3d from) {
  constexpr double kPlaceRadius = 24;
  constexpr std::size_t kMostPlaces = 100;
  const auto distance = [&](Vec3i cell) { return glm::distance(Vec3d(cell) + 0.5, from); };
  std::vector<Place> places;
  while (!cells.empty() && places.size() < kMostPlaces) {
    const Vec3i nearest = std::ranges::min(cells, {}, distance);
    const Box near = box_around(nearest, kPlaceRadius);
    places.push_back(
        {nearest, std::erase_if(cells, [&](Vec3i cell) { return near.contains(cell); }), distance(nearest)});
  }
  return places;
}

}  // namespace

Result<Vec3i> parse_place(const Snapshot& world, std::string_view text) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [](char mark) { return std::string_view(",;/:=()[]").find(mark) != std::string::npos; }, ' ');
  std::vector<double> numbers;
  std::istringstream words(spaced);
  bool is_relative = false;
  for (std::string word; words >> word;) {
    if (const auto number = cli::real_value("").parse(word)) numbers.push_back(*number);
    is_relative = is_relative || (word.size() > 1 && word.starts_with('~'));
  }
  // The game's F3+C adds the two angles of the view.
  const bool has_angles = numbers.size() == 5 && text.find("tp ") != std::string_view::npos;
  if (is_relative || (numbers.size() != 2 && numbers.size() != 3 && !has_angles))
    return failure(ErrorCode::invalid_argument, "expected X Y Z, or X Z for the surface there, as in 120 64 -35");
  const Vec3d point =
      numbers.size() == 2 ? Vec3d(numbers[0], 0, numbers[1]) : Vec3d(numbers[0], numbers[1], numbers[2]);
  Vec3i cell = cell_at(point);
  if (glm::distance(Vec3d(cell), point) > 2)
    return failure(ErrorCode::invalid_argument, "a coordinate must be within 2,147,483,647 of zero");
  if (numbers.size() > 2) return cell;
  CAIRN_ASSIGN(const std::optional<Run> top, world.view().run_at_or_below({cell.x, Box::everywhere().max.y, cell.z}));
  if (!top) return failure(ErrorCode::invalid_argument, "the world has nothing at X {}, Z {}", cell.x, cell.z);
  cell.y = top->top;
  return cell;
}

Result<FoundPlaces> find_places(const Snapshot& world, std::string_view text, Vec3d from,
                                const ProgressCallback& progress) {
  constexpr std::uint64_t kMostListed = 100'000;
  constexpr double kEndlessReach = 512;
  FoundPlaces found;
  CAIRN_ASSIGN(found.pattern, pattern_for(world, text));
  FindOptions options{.limit = kMostListed, .progress = progress};
  if (world.is_endless()) options.region = box_around(cell_at(from), kEndlessReach);
  CAIRN_ASSIGN(FoundBlocks blocks, find_blocks(world, found.pattern, options));
  found.count = blocks.count;
  // A list that was cut short may lack the nearest, so the search closes in until it has them all.
  const Box bounds = bounds_of(world);
  const Vec3i centre = bounds.empty() ? Vec3i(0) : glm::clamp(cell_at(from), bounds.min, bounds.max);
  for (int reach = 1024; reach >= 16 && blocks.count > blocks.positions.size(); reach /= 4) {
    options.region = box_around(centre, reach);
    CAIRN_ASSIGN(FoundBlocks nearer, find_blocks(world, found.pattern, options));
    if (nearer.count == 0) break;
    blocks = std::move(nearer);
  }
  found.places = grouped_places(std::move(blocks.positions), from);
  return found;
}

Result<Vantage> vantage_of(const Snapshot& world, Vec3i cell, const Camera& camera) {
  constexpr double kDistance = 28;
  constexpr double kNearEnough = 2;
  const Vec3d target = Vec3d(cell) + 0.5;
  const double azimuth = angles_of(camera).azimuth;
  const auto from = [&](double turn, double elevation) {
    const Camera angled = angled_camera({azimuth + turn, elevation});
    return Camera{.eye = target + kDistance * glm::normalize(angled.eye - angled.target), .target = target};
  };
  const PickOptions clear{.max_distance = kDistance - kNearEnough, .passes = {.water = true, .glass = true}};
  for (const double elevation : {28, 15, 50, 75}) {
    for (const double turn : {0, 45, -45, 90, -90, 135, -135, 180}) {
      const Camera trial = from(turn, elevation);
      CAIRN_ASSIGN(const std::optional<Hit> hit, pick(world, {trial.eye, target - trial.eye}, clear));
      if (!hit) return Vantage{trial};
    }
  }
  return Vantage{from(0, 55), cell.y};
}

}  // namespace cairn::editor
