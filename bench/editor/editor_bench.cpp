// A flight with strokes through the editor's own window, over a small world and a large one.

#include <glm/gtc/constants.hpp>

#include "../harness.hpp"
#include "../terrain_file.hpp"
#include "window/window.hpp"

namespace cairn::bench {
namespace {

using editor::Button;

constexpr Size kWindow{1280, 720};
constexpr int kFrames = 900;

/// The camera circles the part that both worlds have, looking ahead and a little down.
Camera camera_at(int frame) {
  const double angle = glm::two_pi<double>() * frame / kFrames;
  const Vec3d out(std::cos(angle), 0, std::sin(angle));
  const Vec3d eye = Vec3d(512, 330, 512) + 330.0 * out;
  return {.eye = eye, .target = eye + Vec3d(-out.z, -0.5, out.x) - 0.6 * out};
}

/// Makes a stroke of 20 frames in every 60, with each brush in turn.
void sculpt(editor::Editor& on, int frame) {
  const int step = frame % 60;
  on.controls.point(editor::Point(480 + 6 * step, 560));
  if (step == 10) {
    on.brush.tool = static_cast<editor::Tool>(frame / 60 % 3);
    on.controls.press(Button::left);
  }
  if (step == 30) on.controls.release(Button::left);
}

double percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

struct Flight {
  std::vector<double> whole;
  std::vector<double> outside;  ///< The time spent outside drawing.
  std::vector<double> widths;
  std::vector<double> fixed;  ///< The times of the same views at the window's full size.
  double per_second = 0;
  std::string hash;
};

Flight fly(int size) {
  const TerrainFile file(size);
  must(create_world(file.world(), must(Terrain::create({.size = size}))));
  const std::filesystem::path folder = std::filesystem::path(file.world()).parent_path();
  const auto window =
      must(editor::Window::open({.folders = {folder, folder, folder}}, {.gpu = false, .size = kWindow, .scale = 1}));
  editor::Editor& on = window->editor();
  const auto finish = [&] {
    while (on.busy() || on.viewport.due() != editor::kNever) must(window->frame());
    if (!on.status().failure.empty() || on.status().input.empty()) throw std::runtime_error("the editor failed");
  };
  on.files.open(file.world());
  finish();
  on.viewport.navigator.set(camera_at(0));
  finish();

  Flight flight;
  for (int frame = 0; frame < kFrames; ++frame) {
    const double input = time_of([&] {
      on.viewport.navigator.set(camera_at(frame + 1));
      sculpt(on, frame);
    });
    const editor::Window::FrameTimes times = must(window->frame());
    flight.whole.push_back(input + times.whole);
    flight.outside.push_back(input + times.editor);
    flight.widths.push_back(on.viewport.figures().size.width);
    flight.per_second += flight.whole.back();
  }
  flight.per_second = 1000 * kFrames / flight.per_second;
  finish();

  Renderer renderer;
  Frame target_frame;
  for (int frame = 0; frame < kFrames; frame += 3) {
    const RenderOptions options{.size = kWindow, .camera = camera_at(frame), .wait_for_data = false};
    flight.fixed.push_back(time_of([&] { must(renderer.draw(on.status().world, options, target_frame)); }));
  }
  flight.hash = hash_of(must(render(on.status().world, {.size = kWindow, .camera = camera_at(30)})));
  return flight;
}

void compare() {
  print_heading("The editor", {"Columns", "Median frame, ms", "99th percentile", "Frames a second", "Median width",
                               "Outside drawing: median, ms", "Worst", "CPU at full size, ms", "Hash"});
  std::vector<Flight> flights;
  for (const int size : {1024, 16384}) {
    const Flight& flight = flights.emplace_back(fly(size));
    const auto ms = [](double value) { return fmt::format("{:.2f}", value); };
    print_row({fmt::format("{}²", size), ms(median(flight.whole)), ms(percentile(flight.whole, 0.99)),
               ms(flight.per_second), fmt::to_string(median(flight.widths)), ms(median(flight.outside)),
               ms(percentile(flight.outside, 1)), ms(median(flight.fixed)), flight.hash});
  }
  print_at_most("The larger world's median frame over the smaller's",
                median(flights[1].whole) / median(flights[0].whole), 1.5);
  print_at_most("The most ms outside drawing",
                std::max(percentile(flights[0].outside, 1), percentile(flights[1].outside, 1)), 4);
  print_at_least("Frames a second", std::min(flights[0].per_second, flights[1].per_second), 30);
}

constexpr std::array kEditorBenchmarks{Benchmark{"flight", compare}};

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  return cairn::bench::run_benchmarks(cairn::bench::kEditorBenchmarks, {argv + 1, argv + argc});
}
