// Rendering, and image files.

#include <cstring>

#include "cairn/framing.hpp"
#include "cairn/gpu.hpp"
#include "cairn/image_files.hpp"
#include "files.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

using SkyMap = std::shared_ptr<const Raster<Radiance>>;

struct Environment {
  SkyMap map;
};

template <typename T, typename Number, int Channels>
Raster<T> raster_of(const Dense<const Number, nb::shape<-1, -1, Channels>>& array) {
  require(array.size() != 0 && std::max(array.shape(0), array.shape(1)) <= kMaxImageSide);
  Raster<T> raster{{static_cast<int>(array.shape(1)), static_cast<int>(array.shape(0))}};
  raster.pixels.resize(array.size() / Channels);
  std::memcpy(static_cast<void*>(raster.pixels.data()), array.data(), array.nbytes());
  return raster;
}

void take_light(const nb::dict& given, RenderOptions& options) {
  Sky& sky = options.sky;
  if (given.contains("sky_map")) {
    sky.kind = SkyKind::map;
    sky.map = nb::cast<const Environment&>(given["sky_map"]).map;
  } else if (given.contains("sky_color")) {
    sky.kind = SkyKind::even;
    take(given, "sky_color", sky.color);
  }
  take(given, "time", sky.hour);
  take(given, "sky_strength", sky.strength);
  take(given, "sky_rotation", sky.map_degrees);
  take(given, "sun_size", sky.sun_degrees);
  const bool asks_for_sun = given.contains("sun") || given.contains("time");
  if (asks_for_sun && sky.kind != SkyKind::automatic && sky.sun_strength.value_or(0) == 0) sky.sun_strength = 1;
  take(given, "sun_strength", sky.sun_strength);
  take(given, "sun", options.sun);
  take(given, "haze", options.haze);
  take(given, "exposure", options.exposure);
  take(given, "background", options.background);
  take(given, "transparent", options.transparent);
  bool has_ground = options.ground && !options.transparent;
  take(given, "ground", has_ground);
  Ground ground = options.ground.value_or(Ground{});
  take(given, "ground_color", ground.color);
  options.ground = has_ground ? std::optional(ground) : std::nullopt;
}

RenderOptions render_options(const Scene& scene, const nb::dict& given) {
  RenderOptions options{.blocks = models_in(given)};
  take(given, "shading", options.shading);
  if (options.shading == Shading::path && !given.contains("sky_map") && !given.contains("sky_color")) {
    // A time of day replaces all of the stored lighting but the ground.
    if (!given.contains("time")) apply_stored_lighting(scene.world(), options);
    if (const auto& stored = scene.world().source().lighting) options.ground = stored->ground;
  }
  take_light(given, options);
  take(given, "size", options.size);
  take(given, "camera", options.camera);
  take(given, "samples", options.samples);
  take(given, "tier", options.tier);
  take(given, "lod_pixels", options.lod_pixels);
  take(given, "slice", options.slice);
  take(given, "radiance", options.radiance);
  take(given, "bounces", options.path.bounces);
  take(given, "denoise", options.path.denoise);
  take(given, "seed", options.path.seed);
  take(given, "time_limit", options.path.seconds);
  take(given, "aperture", options.path.aperture);
  take(given, "focus", options.path.focus);
  take(given, "bloom", options.path.bloom);
  if (given.contains("default_sun") && options.camera) options.sun = default_sun(scene, *options.camera, options.sun);
  return options;
}

/// A renderer of any back end. The Python layer lets one thread at a time use it.
struct AnyRenderer {
  /// Without a "method" it is the CPU's.
  explicit AnyRenderer(const nb::dict& given) {
    if (!given.contains("method")) return;
    GpuOptions options;
    take(given, "method", options.method);
    take(given, "memory", options.memory);
    take(given, "allow_software", options.allow_software);
    renderer = std::make_unique<GpuRenderer>(Job().run([&] { return GpuRenderer::create(options); }));
  }

  /// Returns the image, the radiance or None, how much a GPU coarsened the view, and warnings.
  nb::tuple draw(const Scene& scene, const nb::dict& given, nb::handle progress) const {
    Job job(progress);
    RenderOptions options = render_options(scene, given);
    options.progress = job.progress();
    Frame frame;
    job.run([&] { return renderer->draw(scene, options, frame); });
    const auto width = static_cast<std::size_t>(options.size.width);
    const auto height = static_cast<std::size_t>(options.size.height);
    nb::object radiance = nb::none();
    if (!frame.radiance.pixels.empty())
      radiance = to_numpy<float>(std::move(frame.radiance.pixels), {height, width, 3});
    return nb::make_tuple(to_numpy<std::uint8_t>(std::move(frame.image.pixels), {height, width, 4}), radiance,
                          renderer->status().gpu.value_or(GpuStatistics{}).coarsening, list_of(frame.lod.refused));
  }

  std::unique_ptr<FrameRenderer> renderer = std::make_unique<Renderer>();
};

void write_picture(nb::handle file, const Dense<const std::uint8_t, nb::shape<-1, -1, 4>>& array, bool is_jpeg) {
  const Image image = raster_of<Pixel, std::uint8_t, 4>(array);
  const auto path = as<std::filesystem::path>(file);
  Job().run([&] { return is_jpeg ? write_jpeg(image, path) : write_png(image, path); });
}

}  // namespace

void bind_pictures(nb::module_& module) {
  nb::class_<Environment>(module, "Environment")
      .def_static("read",
                  [](nb::handle file) {
                    const auto path = as<std::filesystem::path>(file);
                    auto map = Job().run([&] { return read_environment_map(path); });
                    return Environment{std::make_shared<const Raster<Radiance>>(std::move(map))};
                  })
      .def_static("of", [](const Dense<const float, nb::shape<-1, -1, 3>>& array) {
        return Environment{std::make_shared<const Raster<Radiance>>(raster_of<Radiance, float, 3>(array))};
      });
  nb::class_<AnyRenderer>(module, "Renderer")
      .def(nb::init<const nb::dict&>())
      .def("draw", &AnyRenderer::draw, nb::arg(), nb::arg(), nb::arg().none())
      .def("backend", [](const AnyRenderer& self) { return to_python(self.renderer->status().backend); })
      .def("device", [](const AnyRenderer& self) { return to_python(self.renderer->status().device); });
  module.def("write_image", write_picture);
}

}  // namespace cairn::python
