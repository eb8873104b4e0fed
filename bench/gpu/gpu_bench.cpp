// The benchmarks for a machine with a GPU. They need no peer library, so the program is easy to copy there.

#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "../harness.hpp"
#include "cairn/gpu.hpp"
#include "gpu/device.hpp"
#include "naive_cubes.hpp"

namespace cairn::bench {
namespace {

constexpr Size kUltraHd{3840, 2160};

std::string fixed(double value, int digits = 2) { return fmt::format("{:.{}f}", value, digits); }
double mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }
const char* name_of(GpuMethod method) { return method == GpuMethod::rays ? "gpu" : "raster"; }

/// Returns the median time by the device's clock, after the GPU has warmed up.
double device_time(GpuRenderer& renderer, const Snapshot& world, const RenderOptions& options, Frame& frame) {
  // An idle GPU takes most of a second to raise its clocks.
  must(renderer.draw(world, options, frame));
  for (double spent = 0; spent < 1000;) spent += time_of([&] { must(renderer.draw(world, options, frame)); });
  std::vector<double> times(std::size_t{2} * kFrameRounds);
  for (double& time : times) {
    must(renderer.draw(world, options, frame));
    time = renderer.statistics().milliseconds;
  }
  return median(times);
}

/// An image on the device, as a window would have.
class Screen {
 public:
  Screen(GpuRenderer& renderer, Size size) : renderer_(renderer), host_(gpu::Device::borrowed(renderer.vulkan())) {
    image_ = must(host_->image(VK_FORMAT_R8G8B8A8_UNORM, size, VK_IMAGE_USAGE_TRANSFER_DST_BIT, cleanup_));
  }

  /// Returns once the image is complete.
  void show(const Snapshot& world, const RenderOptions& options) {
    send(world, options);
    must(gpu::check(vkQueueWaitIdle(host_->queue), "draw"));
  }

  /// Returns once the frame is on the queue, as in a window.
  void send(const Snapshot& world, const RenderOptions& options) {
    must(renderer_.draw_into({image_}, Scene(world), options, frame));
  }

  Frame frame;

 private:
  GpuRenderer& renderer_;
  std::unique_ptr<gpu::Device> host_;
  gpu::Cleanup cleanup_;
  VkImage image_ = nullptr;
};

void maps() {
  GpuRenderer rays = must(GpuRenderer::create());
  GpuRenderer raster = must(GpuRenderer::create({.method = GpuMethod::raster}));
  print_heading("The maps at 1920x1080 and tier 0, in ms, on " + rays.device(),
                {"Map", "View", "gpu: depth", "lit", "raster: flat", "lit", "Naive cubes", "Bytes a face: gpu",
                 "raster", "naive", "Same depth as the CPU, %", "Hash"});
  std::vector<double> visibility;
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    for (const View& view : kViews) {
      const RenderOptions depth{.camera = view.camera, .color = false, .depth = true, .tier = 0};
      const RenderOptions lit{.camera = view.camera, .tier = 0};
      Frame ours;
      Frame other;
      if (must(world.view().solid(view.camera.eye))) continue;
      visibility.push_back(device_time(rays, world, depth, ours));
      std::vector<std::string> row{map, view.name, fixed(visibility.back(), 3),
                                   fixed(device_time(rays, world, lit, other), 3)};
      row.push_back(
          fixed(device_time(raster, world, {.camera = view.camera, .shading = Shading::flat, .tier = 0}, other)));
      row.push_back(fixed(device_time(raster, world, lit, other)));
      const NaiveFigures naive = draw_naive_cubes(world, view.camera);
      const auto ratio = [](std::uint64_t bytes, std::uint64_t faces) {
        return fixed(static_cast<double>(bytes) / static_cast<double>(faces), 1);
      };
      must(Renderer().draw(world, depth, other));
      row.insert(row.end(),
                 {fixed(naive.milliseconds), ratio(rays.statistics().resident_bytes, rays.statistics().faces),
                  ratio(raster.statistics().resident_bytes, raster.statistics().faces),
                  ratio(naive.bytes, must(world.statistics()).exposed_faces),
                  fixed(agreement(ours.depth, other.depth), 4), hash_of(ours.depth)});
      print_row(row);
    }
  }
  fmt::print("The geometric mean of visibility is {:.3f} ms.\n", geometric_mean(visibility));
  print_at_most("The slowest visibility, ms", std::ranges::max(visibility), 0.15);
}

void path_samples() {
  GpuRenderer renderer = must(GpuRenderer::create());
  print_heading("One path-traced sample with 4 bounces at 1920x1080, on " + renderer.device(),
                {"Map", "View", "Device, ms", "Hash"});
  std::vector<double> times;
  for (const char* map : kAceOfSpadesMaps) {
    const Snapshot world = must(open(ace_of_spades_map(map))).snapshot();
    for (const View& view : kViews) {
      if (is_buried(view, world)) continue;
      Frame frame;
      must(renderer.draw(
          world, {.camera = view.camera, .shading = Shading::path, .samples = 128, .path = {.bounces = 4}}, frame));
      times.push_back(renderer.statistics().milliseconds / frame.samples);
      print_row({map, view.name, fixed(times.back()), hash_of(frame.image)});
    }
  }
  fmt::print("The geometric mean is {:.2f} ms.\n", geometric_mean(times));
  print_at_most("The slowest sample, ms", std::ranges::max(times), 2.5);
}

/// It takes minutes to make, so it is kept in the temporary folder for later runs.
World wide_world() {
  const auto path = std::filesystem::temp_directory_path() / "cairn-bench-16384.cairn";
  if (!exists(path))
    must(create_world(path, must(Terrain::create({.size = 16'384})), {.max_memory = std::uint64_t{4} << 30}));
  return must(open(path));
}

void horizon() {
  const Snapshot world = wide_world().snapshot();
  print_heading("Lit frames to the horizon of 16,384 x 16,384 columns, 23,170 voxels away, in 512 MB",
                {"Back end", "Picture", "Device, ms", "Flat", "Depth alone", "Chunks", "Resident, MiB", "Bytes a face",
                 "Coarsening", "Hash"});
  double ultra_hd = 0;
  for (const GpuMethod method : {GpuMethod::rays, GpuMethod::raster}) {
    for (const Size size : {Size{1920, 1080}, kUltraHd}) {
      GpuRenderer renderer = must(GpuRenderer::create({.method = method}));
      Frame frame;
      const double time = device_time(renderer, world, {.size = size, .camera = kToHorizon}, frame);
      const GpuStatistics own = renderer.statistics();
      Frame other;
      const double flat =
          device_time(renderer, world, {.size = size, .camera = kToHorizon, .shading = Shading::flat}, other);
      const double depth =
          device_time(renderer, world, {.size = size, .camera = kToHorizon, .color = false, .depth = true}, other);
      print_row({name_of(method), fmt::format("{}x{}", size.width, size.height), fixed(time), fixed(flat), fixed(depth),
                 std::to_string(own.chunks), fixed(mebibytes(own.resident_bytes), 0),
                 fixed(static_cast<double>(own.resident_bytes) / static_cast<double>(own.faces), 1),
                 fixed(own.coarsening), hash_of(frame.image)});
      if (method == GpuMethod::rays) ultra_hd = time;
    }
  }
  print_at_most("gpu at 3840x2160, ms", ultra_hd, 1.5);
}

/// The camera moves by a voxel a frame, and turns by 30 degrees in 1,200 frames.
Camera flying_camera(int frame) {
  const double angle = 0.5 + 0.52 * frame / 1200;
  const Vec3d eye = kToHorizon.eye + Vec3d(0.707, 0, 0.707) * static_cast<double>(frame);
  return {.eye = eye, .target = eye + Vec3d(std::cos(angle), -0.17, std::sin(angle))};
}

void whole_frames() {
  constexpr int kFrames = 200;
  const Snapshot world = wide_world().snapshot();
  const Scene scene(world);
  print_heading("Whole lit frames of a flight over that world, one after another, in ms",
                {"Picture", "Device", "Into an image", "Ratio", "draw", "queue and take", "Coarsening", "Hash"});
  double worst = 0;
  for (const Size size : {Size{1920, 1080}, kUltraHd}) {
    GpuRenderer renderer = must(GpuRenderer::create());
    Screen screen(renderer, size);
    Frame frame;
    std::vector<double> device;
    const auto fly = [&](bool waits, const std::function<void(const RenderOptions&)>& draw) {
      must(renderer.draw(scene, {.size = size, .camera = flying_camera(0)}, frame));
      const double time = time_of([&] {
        for (int number = 0; number < kFrames; ++number)
          draw({.size = size, .camera = flying_camera(number), .wait_for_data = waits});
      });
      return time / kFrames;
    };
    const auto send = [&](const RenderOptions& options) {
      screen.send(world, options);
      device.push_back(renderer.statistics().milliseconds);
    };
    fly(true, send);
    fly(false, send);
    device.clear();
    const double in_flight = fly(false, send);
    const double serial = fly(true, [&](const RenderOptions& options) { must(renderer.draw(scene, options, frame)); });
    int queued = 0;
    const double overlapped = fly(true, [&](const RenderOptions& options) {
      must(renderer.queue(scene, options));
      if (++queued > 1) must(renderer.take(frame));
    });
    must(renderer.take(frame));
    worst = std::max(worst, in_flight / median(device));
    print_row({fmt::format("{}x{}", size.width, size.height), fixed(median(device)), fixed(in_flight),
               fixed(in_flight / median(device)), fixed(serial), fixed(overlapped),
               fixed(renderer.statistics().coarsening), hash_of(frame.image)});
  }
  print_at_most("A frame into an image, against the device's time", worst, 1.3);
}

void flight() {
  constexpr int kFrames = 1200;
  constexpr std::chrono::microseconds kPeriod(8333);
  const Snapshot world = wide_world().snapshot();
  print_heading(
      "Ten seconds of flight at 120 voxels and 120 frames a second, turning by 30 degrees, without waiting for data",
      {"Picture", "Median frame, ms", "99th percentile", "Slowest", "Device's median", "Coarsening"});
  double percentile = 0;
  for (const Size size : {Size{1920, 1080}, kUltraHd}) {
    GpuRenderer renderer = must(GpuRenderer::create());
    Screen screen(renderer, size);
    const auto options_at = [&](int number) {
      return RenderOptions{.size = size, .camera = flying_camera(number), .wait_for_data = false};
    };
    for (int warming = 0; warming < 20 * kFrames && (warming == 0 || !screen.frame.complete); ++warming)
      screen.show(world, options_at(0));
    std::vector<double> times(kFrames);
    std::vector<double> device(kFrames);
    for (int number = 0; number < kFrames; ++number) {
      const auto next = std::chrono::steady_clock::now() + kPeriod;
      times[number] = time_of([&] { screen.show(world, options_at(number)); });
      device[number] = renderer.statistics().milliseconds;
      std::this_thread::sleep_until(next);
    }
    std::ranges::sort(times);
    percentile = times[kFrames * 99 / 100];
    print_row({fmt::format("{}x{}", size.width, size.height), fixed(median(times)), fixed(percentile),
               fixed(times.back()), fixed(median(device)), fixed(renderer.statistics().coarsening)});
  }
  print_at_most("The 99th percentile at 3840x2160, ms", percentile, 8);
}

void brush() {
  print_heading("From a brush of radius 16 on harbor2 to the lit picture at 1920x1080",
                {"Back end", "Median, ms", "Slowest", "Uploaded, KiB"});
  for (const GpuMethod method : {GpuMethod::raster, GpuMethod::rays}) {
    World world = must(open(ace_of_spades_map("harbor2")));
    GpuRenderer renderer = must(GpuRenderer::create({.method = method}));
    const RenderOptions options{.camera = kViews[1].camera};
    Screen screen(renderer, options.size);
    screen.show(world.snapshot(), options);
    std::vector<double> times(40);
    for (int step = 0; step < std::ssize(times); ++step) {
      const Sphere sphere{{170 + 3 * step, 20, 190 + 2 * step}, 16};
      times[step] = time_of([&] {
        must(world.apply(step % 2 == 0 ? Edit(Add{sphere, Color{200, 60, 30}}) : Edit(Remove{sphere})));
        screen.show(world.snapshot(), options);
      });
    }
    print_row({name_of(method), fixed(median(times)), fixed(std::ranges::max(times)),
               fixed(1024 * mebibytes(renderer.statistics().uploaded_bytes), 0)});
    if (method == GpuMethod::rays) print_at_most("gpu's median, ms", median(times), 4);
  }
}

}  // namespace
}  // namespace cairn::bench

int main(int argc, char** argv) {
  using namespace cairn::bench;
  constexpr std::array kAll{Benchmark{"maps", maps},       Benchmark{"samples", path_samples},
                            Benchmark{"horizon", horizon}, Benchmark{"frames", whole_frames},
                            Benchmark{"flight", flight},   Benchmark{"brush", brush},
                            Benchmark{"threads", threads}};
  return run_benchmarks(kAll, {argv + 1, argv + argc});
}
