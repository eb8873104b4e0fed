#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cairn/block_models.hpp"
#include "cairn/camera.hpp"
#include "cairn/image.hpp"
#include "cairn/progress.hpp"
#include "cairn/scene.hpp"

namespace cairn {

enum class Shading : std::uint8_t {
  lit,   ///< A sun with shadows, sky light with ambient occlusion, and haze.
  flat,  ///< Each voxel's own colour.
  path,  ///< Path tracing: global illumination, with reflections, refraction and soft shadows.
};

/// False-colour views that show how an image is made. `GpuMethod::raster` has only `tiers`.
enum class DebugView : std::uint8_t {
  none,
  tiers,       ///< Each tier is tinted with a colour of its own.
  chunks,      ///< The cells along the borders of chunks have their tier's colour.
  normals,     ///< X, Y and Z as red, green and blue.
  uv_checker,  ///< On each face, red rises with U and green with V, under a checker of two by two.
  cost,        ///< A heat map of traversal cost, from blue to red: per tile on the CPU, and per ray on a GPU.
};

/// The directions from which a camera can frame a scene.
enum class NamedView : std::uint8_t {
  overview,   ///< In perspective, from above the corner at +X and +Z.
  top,        ///< Orthographic, from +Y, with -Z pointing up in the image.
  front,      ///< Orthographic, from +Z.
  side,       ///< Orthographic, from +X.
  isometric,  ///< Orthographic, from (1, 1, 1).
};

/// Returns a camera with the direction and projection of `view`. Use `frame_all` to position it.
Camera named_camera(NamedView view);

/// Returns `camera` moved, without turning, so that all of `scene` just fills an image of `size`. `slice` is as in
/// `RenderOptions`.
Result<Camera> frame_all(const Camera& camera, const Scene& scene, Size size, std::optional<int> slice = {});

inline constexpr int kMaxSamples = 1024;
inline constexpr int kMaxPathSamples = 1 << 20;
inline constexpr int kDefaultPathSamples = 64;
inline constexpr int kMaxBounces = 1024;
inline constexpr double kMaxExposure = 32;  ///< In stops, either way.

/// The options that only `Shading::path` has.
struct PathOptions {
  int bounces = 16;        ///< The most scattering events on a path. 0 shows only what emits.
  bool denoise = true;     ///< With false, `Frame::radiance` is the raw, unclamped estimate.
  std::uint32_t seed = 0;  ///< Chooses the random sequence.
  /// Stops early, with fewer samples, to finish in about this time. The image then depends on the machine's speed.
  std::optional<double> seconds{};

  double aperture = 0;            ///< The diameter of the lens in voxels, for depth of field.
  std::optional<double> focus{};  ///< The depth that is sharp. By default it is that of the camera's target.
  double bloom = 1;               ///< How much bright light glows in `Frame::image`, from 0 to 16.

  bool layers = false;  ///< Whether to make `Frame::albedo` and `Frame::normal`.
  bool sample_lamps =
      true;  ///< With false, paths find emissive voxels only by chance. The image converges to the same.
};

struct RenderOptions {
  Size size{1920, 1080};
  std::optional<Camera> camera{};  ///< Without one, `default_camera` chooses.

  bool color = true;   ///< Whether to make `Frame::image`.
  bool depth = false;  ///< Whether to make `Frame::depth`.

  Shading shading = Shading::lit;
  /// Rays or paths for each pixel. 0 means 1, or `kDefaultPathSamples`. Depth is always that of the pixel's centre.
  int samples = 0;
  std::optional<Color> background{};  ///< In place of the sky.
  Vec3d sun{-0.52, 0.7, 0.49};        ///< The direction to the sun.
  double haze = 1;                    ///< From 0, clear air, upward. At 1 it suits the size of the world.

  /// One tier everywhere. By default, each place shows the coarsest tier whose cells span at most `lod_pixels`.
  std::optional<int> tier{};
  double lod_pixels = 1;
  DebugView debug = DebugView::none;

  /// With true, a frame waits for all the data that it shows, and is the same whatever the memory cap. With false, it
  /// shows a coarser tier where a stored world's data is still loading, or does not fit. It then waits only for the few
  /// chunks of the coarsest tier, and for objects' models.
  bool wait_for_data = true;

  double fade_seconds = 0;  ///< How long a LOD group takes to dither from one level to the next.
  double time_step = 0;     ///< Seconds since the last frame. Only this advances a fade.

  BlockModels blocks{};        ///< The shapes and textures of Minecraft blocks.
  std::optional<int> slice{};  ///< Leaves out the world's voxels above this Y, to show what is inside. Objects stay.

  /// A scissor hint: pixels outside it may keep their old values, if the frame's images already have the right size.
  /// The CPU then spends no time on them, and `Frame::pixels_by_tier` counts only what it drew.
  std::optional<Area> area{};

  /// Brightens a lit image by this many stops, before tone mapping. `background` keeps its colour.
  double exposure = 0;
  bool radiance = false;  ///< Whether to make `Frame::radiance` too. It needs `color`.

  /// Reports how much of the frame is drawn. If it cancels, the frame's pixels are unspecified, and the renderer can
  /// still draw another frame. A path-traced frame holds the image so far, unless `Frame::samples` is 0.
  ProgressCallback progress{};

  Sky sky{};
  std::optional<Ground> ground{};
  /// Leaves out the sky or `background`, and gives the image straight alpha. Of `ground`, only its shadows remain.
  bool transparent = false;
  PathOptions path{};
};

/// Gives `options` the sky, the sun, the ground and the rest of the lighting that a world's file stores, if it has any.
void apply_stored_lighting(const Snapshot& world, RenderOptions& options);

/// The levels that one frame chose for a scene's LOD groups.
struct LodReport {
  struct Group {
    ObjectId id{};
    std::optional<int> level;  ///< From 0, the finest. None when the group is out of view.
  };

  std::vector<Group> groups{};         ///< The groups whose thresholds were accepted.
  int assigned_levels = 0;             ///< The total number of levels in those groups.
  std::vector<std::string> refused{};  ///< A warning for each group that was refused.
};

struct Frame {
  Image image{};
  DepthImage depth{};
  std::vector<std::uint64_t> pixels_by_tier{};  ///< How many pixels show each tier, of the world or of an object.
  LodReport lod{};
  bool complete = true;  ///< False if it did not wait for some data, so that drawing it again may show more.
  /// The mean of each pixel's samples, before exposure and tone mapping. It is premultiplied by `alpha`.
  Raster<Radiance> radiance{};
  Raster<float> alpha{};  ///< From 0 to 1. It is made with `radiance`, for a transparent background.

  int samples = 0;             ///< How many samples every pixel has.
  Raster<Radiance> albedo{};   ///< The mean linear colour of the surfaces that a pixel shows.
  Raster<glm::vec3> normal{};  ///< Their mean normal, in the world's space.
};

/// Describes the last frame that a GPU drew.
struct GpuStatistics {
  double milliseconds = 0;           ///< By the device's own clock. After `draw_into`, it is that of an earlier frame.
  std::uint64_t resident_bytes = 0;  ///< The size of the chunks that the frame showed.
  std::uint64_t uploaded_bytes = 0;
  std::uint64_t chunks = 0;  ///< How many of those chunks have a surface.
  std::uint64_t faces = 0;   ///< How many visible unit faces they have.
  double coarsening = 1;     ///< How many times wider than requested the cells could be, to fit the memory.
};

struct RendererStatus {
  std::string backend{};               ///< "cpu"; "gpu" for `GpuMethod::rays`; or "raster".
  std::string device{};                ///< A label for display, as in "16 threads, AVX2" or "NVIDIA H100 80GB HBM3".
  std::optional<GpuStatistics> gpu{};  ///< The CPU has none.
};

/// The interface that `Renderer` and `GpuRenderer` share. A renderer draws frame after frame, and caches what it has
/// prepared for the visible chunks. It also remembers the tiers and levels that it chose, so that they do not flicker.
/// Use one for each view, from one thread at a time.
class FrameRenderer {
 public:
  virtual ~FrameRenderer() = default;

  /// Fills `frame`, and reuses its memory.
  virtual Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame) = 0;
  Result<void> draw(const Snapshot& world, const RenderOptions& options, Frame& frame) {
    return draw(Scene(world), options, frame);
  }

  virtual RendererStatus status() const = 0;

 protected:
  FrameRenderer() = default;
  FrameRenderer(FrameRenderer&&) = default;
  FrameRenderer& operator=(FrameRenderer&&) = default;
};

/// Draws on the CPU.
class Renderer final : public FrameRenderer {
 public:
  Renderer();
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer() override;

  using FrameRenderer::draw;
  Result<void> draw(const Scene& scene, const RenderOptions& options, Frame& frame) override;
  RendererStatus status() const override;

  /// Describes the threads and vector instructions that draw, as in "16 threads, AVX2".
  static std::string device();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Draws one image on the CPU.
Result<Image> render(const Scene& scene, const RenderOptions& options = {});
Result<Image> render(const Snapshot& world, const RenderOptions& options = {});

}  // namespace cairn
