#include "sequence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>
#include <sstream>

#include "cairn/pick.hpp"
#include "common/text_file.hpp"
#include "common/turntable.hpp"

namespace cairn::cli {
namespace {

constexpr int kMaxFrames = 1'000'000;

/// Returns `camera` aimed at the middle of the scene, from far enough to see all of it from every side.
Result<Camera> framed_for_orbit(Camera camera, const Scene& scene, Size size) {
  constexpr int kSides = 24;
  std::vector<Camera> framed;
  Vec3d middle(0);
  for (int side = 0; side < kSides; ++side) {
    auto found = frame_all(turned_camera(camera, static_cast<double>(side) / kSides), scene, size);
    if (!found) return found;
    framed.push_back(*found);
    middle += found->target / static_cast<double>(kSides);
  }
  const Vec3d back = glm::normalize(camera.eye - camera.target);
  const double slope = std::tan(camera.fov_degrees * std::numbers::pi / 360);
  double distance = 0;
  camera.height = 0;
  for (const Camera& side : framed) {
    // Moving the aim sideways uncovers an edge, unless the view also widens by as much.
    const Vec3d axis = glm::normalize(side.eye - side.target);
    const double along = glm::dot(side.eye - middle, axis);
    const double aside = glm::length(side.eye - middle - along * axis);
    distance = std::max(distance, along + aside / slope / std::max(1.0, static_cast<double>(size.width) / size.height));
    camera.height = std::max(camera.height, side.height + 2 * aside);
  }
  camera.target = middle;
  camera.eye = middle + distance * back;
  return camera;
}

/// Normalises a line to have only commas and spaces between its numbers. Where semicolons separate them, a comma is a
/// decimal point.
std::string plain_line(std::string line) {
  line.erase(std::min(line.find('#', 1), line.size()));
  std::erase(line, '"');
  if (line.find(';') != std::string::npos) {
    std::ranges::replace(line, ',', '.');
    std::ranges::replace(line, ';', ',');
  }
  return line.erase(line.find_last_not_of(", \t") + 1);
}

/// Whether each of a line's words starts with a letter, as in "x0,y0,z0".
bool is_heading(const std::string& line) {
  const auto starts_number = [](char before, char mark) {
    return std::isalnum(static_cast<unsigned char>(before)) == 0 && before != '_' && mark >= '0' && mark <= '9';
  };
  const std::string padded = ' ' + line;
  return !line.starts_with('#') && std::ranges::adjacent_find(padded, starts_number) == padded.end();
}

/// A line is an eye, a target and an optional field of view: six or seven numbers, between commas or spaces.
Result<Camera> parse_camera(const std::string& line, Camera camera) {
  std::vector<double> numbers;
  std::istringstream cells(line);
  for (std::string cell; std::getline(cells, cell, ',');) {
    if (trimmed(cell).empty()) return usage_error("a number is missing before a comma");
    std::istringstream words(cell);
    for (std::string word; words >> word;) {
      const auto number = real_value("").parse(word);
      if (!number) return usage_error(fmt::format("'{}' is not a number", word));
      numbers.push_back(*number);
    }
  }
  if (numbers.size() != 6 && numbers.size() != 7) {
    return usage_error("expected an eye, a target and perhaps an angle, as in 10,60,10 256,0,256 45");
  }
  camera.eye = {numbers[0], numbers[1], numbers[2]};
  camera.target = {numbers[3], numbers[4], numbers[5]};
  camera.up = Camera{}.up;
  if (numbers.size() == 7) camera.fov_degrees = numbers[6];
  return ray_through(camera, {1, 1}, 0, 0).and_then([&](const Ray& /*valid*/) -> Result<Camera> { return camera; });
}

/// Samples a Catmull-Rom spline through `keys`, with `steps` frames from each to the next.
std::vector<Camera> between(const std::vector<Camera>& keys, int steps) {
  std::vector<Camera> cameras;
  for (std::size_t key = 0; key + 1 < keys.size(); ++key) {
    const Camera& from = keys[key];
    const Camera& to = keys[key + 1];
    const Camera& before = keys[std::max<std::size_t>(key, 1) - 1];
    const Camera& after = keys[std::min(key + 2, keys.size() - 1)];
    for (int step = 0; step < steps; ++step) {
      const double t = static_cast<double>(step) / steps;
      const auto curve = [&](Vec3d Camera::* point) {
        const Vec3d change = to.*point - from.*point;
        const Vec3d leaving = (to.*point - before.*point) / 2.0 - change;
        const Vec3d arriving = (after.*point - from.*point) / 2.0 - change;
        return from.*point + t * (change + (1 - t) * ((1 - t) * leaving - t * arriving));
      };
      Camera& camera = cameras.emplace_back(from);
      camera.eye = curve(&Camera::eye);
      camera.target = curve(&Camera::target);
      camera.fov_degrees = std::lerp(from.fov_degrees, to.fov_degrees, t);
    }
  }
  cameras.push_back(keys.back());
  return cameras;
}

Result<std::vector<Camera>> read_path(const std::filesystem::path& path, const Camera& base, int steps) {
  const auto lines = read_lines(path);
  if (!lines) return lines.error();
  std::vector<Camera> keys;
  for (const Line& line : *lines) {
    const std::string text = plain_line(line.text);
    if (text.empty() || (keys.empty() && is_heading(text))) continue;
    const auto camera = parse_camera(text, base);
    if (!camera) return usage_error(fmt::format("{}: line {}: {}", path.string(), line.number, camera.error().message));
    keys.push_back(*camera);
  }
  if (keys.empty()) return usage_error(fmt::format("{}: there is no camera in it", path.string()));
  if ((keys.size() - 1) * steps >= kMaxFrames) {
    return usage_error(fmt::format("{}: the limit is {} frames", path.string(), kMaxFrames));
  }
  return between(keys, steps);
}

}  // namespace

void SequenceOptions::declare(Options& options) {
  options.add("--orbit", orbit_, int_value(1, kMaxFrames), "Write N numbered frames, once round the target");
  options.add("--path", path_, path_value(), "Write a numbered frame for each line of FILE: EYE TARGET [DEGREES]");
  options.add("--steps", steps_, int_value(1, kMaxFrames), "Frames from each line of --path to the next, on a curve");
  options.add_flag("--animate", animate_, "Write numbered frames that play the input's animations once");
  options.add("--start", start_, real_value("SECONDS", 0), "The time in the animations of the picture, or of frame 0");
  options.add_flag("--still", still_, "Hold the animations at one time while the camera moves");
  options.add("--fps", fps_, real_value("N", 0.001),
              "Frames a second, for a video, animations and --fade; 30 by default, or with --animate the input's");
  options.add("--shard", shard_, shard_value(), "Write only share K of N, from 0, of a sequence's frames");
}

Result<void> SequenceOptions::start(Scene& scene) {
  if (animate_ && still_) return usage_error("--animate and --still contradict each other; give one of them");
  if (animate_ && scene.timeline().fps == 0)
    return usage_error("--animate needs a .vox file with several frames, or a scene that plays one");
  if (animate_ && !fps_) fps_ = scene.timeline().fps;
  return seek(scene, 0);
}

Result<void> SequenceOptions::seek(Scene& scene, std::size_t frame) const {
  const bool plays = given() && !still_;
  if (!plays && !start_) return {};
  return scene.set_time(start_.value_or(0) + (plays ? static_cast<double>(frame) * seconds_per_frame() : 0));
}

Result<std::size_t> SequenceOptions::animated_frames(const Scene& scene) const {
  constexpr double kRounding = 1e-6;
  const double frames = std::ceil(scene.timeline().seconds / seconds_per_frame() - kRounding);
  if (frames > kMaxFrames) return usage_error(fmt::format("the animation passes the limit of {} frames", kMaxFrames));
  return static_cast<std::size_t>(std::max(frames, 1.0));
}

Result<std::vector<Camera>> SequenceOptions::cameras(const CameraOptions& view, const Scene& scene, Size size,
                                                     bool is_cropped) const {
  if (orbit_ && path_) return usage_error("--orbit and --path both move the camera; give one of them");
  if (shard_ && !given()) return usage_error("--shard divides a sequence, so it needs --orbit or --path, or --animate");
  if (steps_ > 1 && !path_) return usage_error("--steps needs --path");
  if (path_)
    return view.projection_only().and_then(
        [&](const Camera& projection) { return read_path(*path_, projection, steps_); });
  const auto first =
      view.camera(scene, size, !orbit_ && !(is_cropped && comes_from(scene, "vox")))
          .and_then([&](const Camera& camera) {
            return orbit_ && view.frames_all(scene) ? framed_for_orbit(camera, scene, size) : Result<Camera>(camera);
          });
  if (!first) return first.error();
  if (animate_ && !orbit_) {
    CAIRN_ASSIGN(const std::size_t count, animated_frames(scene));
    return std::vector<Camera>(count, *first);
  }
  std::vector<Camera> cameras{*first};
  const int frames = orbit_.value_or(1);
  for (int frame = 1; frame < frames; ++frame)
    cameras.push_back(turned_camera(*first, static_cast<double>(frame) / frames));
  return cameras;
}

std::pair<std::size_t, std::size_t> SequenceOptions::own_frames(std::size_t count) const {
  const auto [index, shards] = shard_.value_or(Shard{});
  return {count * index / shards, count * (index + 1) / shards};
}

std::filesystem::path SequenceOptions::numbered(const std::filesystem::path& path, std::size_t frame) const {
  if (!given()) return path;
  std::string stem = path.stem().string();
  const std::size_t percent = stem.rfind('%');
  const std::size_t letter = percent == std::string::npos ? percent : stem.find_first_not_of("0123456789", percent + 1);
  if (const std::size_t last = stem.rfind('#'); last != std::string::npos) {
    const std::size_t first = stem.find_last_not_of('#', last) + 1;
    stem.replace(first, last + 1 - first, fmt::format("{:0{}}", frame, last + 1 - first));
  } else if (letter != std::string::npos && stem[letter] == 'd' && letter - percent <= 3) {
    const int width = letter - percent > 1 ? stem[letter - 1] - '0' : 0;
    stem.replace(percent, letter + 1 - percent, fmt::format("{:0{}}", frame, std::max(width, 1)));
  } else {
    stem += fmt::format("_{:04}", frame);
  }
  return path.parent_path() / (stem + path.extension().string());
}

}  // namespace cairn::cli
