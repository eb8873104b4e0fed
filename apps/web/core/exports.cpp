// The entry point that the worker calls. Each request and answer is JSON, whose types are in page/core.ts.

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "cairn/io.hpp"
#include "cairn/render.hpp"
#include "common/flag_names.hpp"
#include "publish/published_world.hpp"
#include "turns.hpp"

namespace cairn::web {
namespace {

using Json = nlohmann::json;
using Listener = void (*)(const char* notice);

/// WebAssembly addresses 4 GiB, and voxels may take a third of a cap.
constexpr std::uint64_t kMemoryForFiles = std::uint64_t{3} << 30;

constexpr std::string_view kNoMemory =
    "there is not enough memory; 'cairn publish' makes a page for a world of any size";

Json json_of(Vec3d v) { return {v.x, v.y, v.z}; }
Vec3d vector_of(const Json& v) { return {v.at(0).get<double>(), v.at(1).get<double>(), v.at(2).get<double>()}; }
Size size_of(const Json& request) { return {request.at("width"), request.at("height")}; }

Json json_of(const Camera& camera) {
  return {{"eye", json_of(camera.eye)}, {"target", json_of(camera.target)}, {"fov", camera.fov_degrees}};
}

/// Names and messages may hold any bytes.
std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// One world, and one view of it.
class Viewer {
 public:
  Result<Json> answer(const Json& request, Bytes bytes, Listener listener) {
    const std::string verb = request.at("verb");
    if (verb == "draw") return draw(request);
    if (verb == "describe") return describe(size_of(request));
    if (verb == "open") CAIRN_TRY(open(request, listener));
    if (verb == "supply") CAIRN_TRY(supply(request.at("pack"), {bytes.begin(), bytes.end()}));
    return Json::object();
  }

 private:
  Result<void> open(const Json& request, Listener listener) {
    OpenOptions options{.max_memory = kMemoryForFiles};
    for (const Json& folder : request.at("folders"))
      options.voxelize.game_folders.emplace_back(folder.get<std::string>());
    options.warn = [&](const std::string& warning) {
      listener(text_of({{"kind", "warning"}, {"text", cli::with_flag_names(warning)}}).c_str());
    };
    options.progress = [&](const Progress& now) {
      listener(text_of({{"kind", "progress"}, {"stage", now.stage}, {"fraction", now.fraction}}).c_str());
      return true;
    };
    CAIRN_ASSIGN(scene_, open_scene(request.at("path").get<std::string>(), options));
    return {};
  }

  /// The first pack opens the world.
  Result<void> supply(std::uint32_t number, Blob file) {
    if (packs_ != nullptr) return packs_->supply(number, std::move(file));
    CAIRN_ASSIGN(auto opened, published::PackSource::open(std::move(file), kDefaultMaxMemory));
    packs_ = std::move(opened.source);
    scene_ = Scene(std::move(opened.world));
    return {};
  }

  Json wanted() const { return packs_ != nullptr ? Json(packs_->take_wanted()) : Json::array(); }

  Result<Json> describe(Size size) const {
    const Result<Camera> overview = frame_all(named_camera(NamedView::overview), scene_, size);
    if (!overview && overview.error().code == ErrorCode::busy) return Json{{"wanted", wanted()}};
    CAIRN_TRY(overview);
    const Snapshot& world = scene_.world();
    const Source& source = world.source();
    const Index& voxels = Internals::state(world).tiers[0];
    const bool is_map = source.format == "q2bsp" || source.converted_from == "q2bsp";
    const bool has_start = source.camera && source.camera->projection == Projection::perspective;
    const Box bounds = voxels.bounds().empty() ? Box{{0, 0, 0}, {0, 0, 0}} : voxels.bounds();
    return Json{{"wanted", wanted()},
                {"world",
                 {{"min", json_of(bounds.min)},
                  {"max", json_of(bounds.max)},
                  {"voxels", voxels.voxel_count()},
                  {"objects", scene_.object_count()},
                  {"overview", json_of(*overview)},
                  {"start", is_map && has_start ? json_of(*source.camera) : Json()}}}};
  }

  Result<Json> draw(const Json& request) {
    const Json& view = request.at("view");
    RenderOptions options{.size = size_of(request),
                          .camera = Camera{.eye = vector_of(view.at("eye")),
                                           .target = vector_of(view.at("target")),
                                           .fov_degrees = view.at("fov")},
                          .depth = request.at("depth"),
                          .samples = request.at("samples"),
                          .lod_pixels = request.at("lodPixels"),
                          .wait_for_data = false};
    if (view.contains("slice")) options.slice = view.at("slice").get<int>();
    if (packs_ != nullptr)
      packs_->ration(request.contains("ration") ? std::optional(request.at("ration").get<int>()) : std::nullopt);
    if (!request.at("resume")) turns_ = {};
    CAIRN_ASSIGN(const bool done, turns_.take(std::chrono::milliseconds(request.at("milliseconds").get<int>()),
                                              [&] { return renderer_.draw(scene_, options, frame_); }));
    if (!done) return Json();
    return Json{{"wanted", wanted()},
                {"pixels", reinterpret_cast<std::uintptr_t>(frame_.image.pixels.data())},
                {"depth", reinterpret_cast<std::uintptr_t>(frame_.depth.pixels.data())}};
  }

  std::shared_ptr<published::PackSource> packs_;
  Scene scene_;
  Renderer renderer_;
  Frame frame_;
  Turns turns_;
};

}  // namespace
}  // namespace cairn::web

/// Answers with `value` or `error`, in text that lasts until the next call.
extern "C" [[gnu::used]] const char* cairn_call(const char* request, const std::uint8_t* bytes, std::size_t size,
                                                cairn::web::Listener listener) {
  using namespace cairn::web;
  static Viewer viewer;
  static std::string answer;
  try {
    const cairn::Result<Json> value = viewer.answer(Json::parse(request), {bytes, size}, listener);
    answer =
        text_of(value ? Json{{"value", *value}} : Json{{"error", cairn::cli::with_flag_names(value.error().message)}});
  } catch (const std::bad_alloc&) {
    answer = text_of({{"error", kNoMemory}});
  } catch (const std::length_error&) {
    answer = text_of({{"error", kNoMemory}});
  } catch (const std::exception& error) {
    answer = text_of({{"error", error.what()}});
  }
  return answer.c_str();
}
