// The entry point that the worker calls. Each request and answer is JSON, whose types are in page/messages.ts.

#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "base/compiler.hpp"
#include "base/error.hpp"
#include "cairn/io.hpp"
#include "cairn/minecraft_info.hpp"
#include "common/flag_names.hpp"
#include "site/head.hpp"
#include "site/textures.hpp"
#include "strips.hpp"
#include "views.hpp"

namespace cairn::web {
namespace {

using Json = nlohmann::json;
using Listener = void (*)(const char* notice);

/// WebAssembly addresses 4 GiB, and voxels may take a third of a cap.
constexpr std::uint64_t kMemoryForFiles = std::uint64_t{3} << 30;

constexpr std::uint64_t kMemoryForPacks = 128 << 20;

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

/// The library's messages speak of the library.
std::string for_the_page(std::string message) {
  constexpr std::string_view kAllFormats = "Cairn reads .cairn, ";
  if (const std::size_t at = message.find(kAllFormats); at != std::string::npos)
    message.replace(at, kAllFormats.size(), "this page reads ");
  return cli::with_flag_names(std::move(message));
}

template <typename T>
std::optional<T> field_of(const Json& object, const char* key) {
  return object.contains(key) ? std::optional(object.at(key).get<T>()) : std::nullopt;
}

Camera camera_of(const Json& view) {
  return {.eye = vector_of(view.at("eye")),
          .target = vector_of(view.at("target")),
          .projection = view.contains("height") ? Projection::orthographic : Projection::perspective,
          .fov_degrees = view.at("fov"),
          .height = view.value("height", 1.0)};
}

Result<published::PackName> pack_named(const Json& path) {
  if (const auto name = published::PackName::of_path(path.get<std::string>())) return *name;
  return published::malformed_pack();
}

/// One worker's copy of a world.
class Viewer {
 public:
  Result<Json> answer(const Json& request, Bytes bytes, Listener listener) {
    const std::string verb = request.at("verb");
    if (verb == "draw") return draw(request);
    if (verb == "point") return point(request);
    if (verb == "openFiles") return open_files(request, listener);
    if (verb == "openSite") return open_site(request);
    if (verb == "fit") {
      CAIRN_ASSIGN(const Camera camera, fitted_view(scene_, size_of(request), field_of<int>(request, "slice")));
      return json_of(camera);
    }
    if (verb == "start") {
      CAIRN_ASSIGN(const std::optional<Camera> camera, start_view(scene_));
      return camera ? json_of(*camera) : Json();
    }
    CAIRN_TRY(packs_->supply(request.at("path"), {bytes.begin(), bytes.end()}));
    return Json();
  }

  std::vector<std::string> take_wanted() { return packs_->take_wanted(); }

 private:
  Result<Json> open_files(const Json& request, Listener listener) {
    OpenOptions options{.max_memory = kMemoryForFiles};
    options.minecraft = {.dimension = request.value("dimension", ""), .unfinished = request.value("unfinished", false)};
    for (const Json& folder : request.at("folders"))
      options.voxelize.game_folders.emplace_back(folder.get<std::string>());
    options.warn = [&](const std::string& warning) {
      listener(text_of({{"kind", "warning"}, {"text", for_the_page(warning)}}).c_str());
    };
    options.progress = [&](const Progress& now) {
      listener(text_of({{"kind", "progress"}, {"stage", now.stage}, {"fraction", now.fraction}}).c_str());
      return true;
    };
    const std::string path = request.at("path");
    CAIRN_ASSIGN(scene_, open_scene(path, options));
    Json world = describe();
    if (!scene_.world().source().minecraft.dimension.empty()) world["dimensions"] = dimensions_of_save(path);
    return world;
  }

  Result<Json> open_site(const Json& request) {
    std::optional<published::PackName> textures;
    if (request.contains("textures")) {
      CAIRN_ASSIGN(textures, pack_named(request.at("textures")));
      packs_->want(*textures);
    }
    CAIRN_ASSIGN(const published::PackName head, pack_named(request.at("head")));
    CAIRN_ASSIGN(scene_, open_head(packs_, head));
    if (textures) {
      CAIRN_ASSIGN(blocks_, packs_->content(*textures).and_then(published::open_textures));
    }
    // Every view descends through the coarsest tiers, so they are best fetched together.
    for (const Index& tier : std::span(Internals::state(scene_.world()).tiers).subspan(overview_tier(scene_.world()))) {
      CAIRN_TRY(tier.for_each_chunk(Box::everywhere(), [&](Vec3i /*place*/, const Slot& slot) {
        if (const StoredKey* key = std::get_if<StoredKey>(&slot.content))
          packs_->want(packs_->pack_name(published::Address::of(*key).pack));
        return Result<void>();
      }));
    }
    return describe();
  }

  Json describe() const {
    const Snapshot& world = scene_.world();
    const Source& source = world.source();
    const Index& voxels = Internals::state(world).tiers[0];
    Box bounds = voxels.bounds();
    for (const ObjectInfo& object : scene_.objects()) {
      const auto cell = [](Vec3d point) {
        return Vec3i(glm::clamp(point, Vec3d(Box::everywhere().min), Vec3d(Box::everywhere().max)));
      };
      bounds = bounds.joined({cell(object.low), cell(object.high)});
    }
    if (bounds.empty()) bounds = {Vec3i(0), Vec3i(0)};
    return {{"min", json_of(bounds.min)},
            {"max", json_of(bounds.max)},
            {"voxels", voxels.voxel_count()},
            {"objects", scene_.object_count()},
            {"hasStart", has_start(source)},
            {"startsWithin", starts_within(source)},
            {"isDamaged", source.skipped.contains("damaged_chunks") || source.skipped.contains("damaged_regions")},
            {"dimension", source.minecraft.dimension},
            {"dimensions", Json::array()}};
  }

  Result<Json> point(const Json& request) const {
    const Json& view = request.at("view");
    CAIRN_ASSIGN(const Ray ray, ray_through(camera_of(view), size_of(request), request.at("x"), request.at("y")));
    CAIRN_ASSIGN(const std::optional<Pointed> found, pointed_by(scene_, ray, field_of<int>(view, "slice")));
    return found ? Json{{"point", json_of(found->point)}, {"cell", json_of(found->cell)}, {"name", found->name}}
                 : Json();
  }

  Result<Json> draw(const Json& request) {
    const Json& view = request.at("view");
    RenderOptions options{.size = size_of(request),
                          .camera = camera_of(view),
                          .depth = request.at("depth"),
                          .samples = request.at("samples"),
                          .lod_pixels = request.at("lodPixels"),
                          .wait_for_data = false,
                          .blocks = blocks_,
                          .slice = field_of<int>(view, "slice")};
    if (view.contains("hour")) options.sky.hour = view.at("hour").get<double>();
    if (const int serial = request.at("serial"); std::exchange(serial_, serial) != serial)
      strips_.start_view(scene_, options);
    packs_->ration(std::chrono::milliseconds(request.at("ration").get<int>()));
    CAIRN_ASSIGN(const Frame* frame, strips_.draw(scene_, options, request.at("left"), request.at("right")));
    return Json{{"isRationed", packs_->has_rationed()},
                {"pixels", reinterpret_cast<std::uintptr_t>(frame->image.pixels.data())},
                {"depth", reinterpret_cast<std::uintptr_t>(frame->depth.pixels.data())}};
  }

  std::shared_ptr<published::PackSource> packs_ = std::make_shared<published::PackSource>(kMemoryForPacks);
  Scene scene_;
  BlockModels blocks_;
  StripRenderer strips_;
  int serial_ = -1;
};

/// A call that is `busy` can succeed once what it wants has been supplied.
Json reply_to(Viewer& viewer, const Json& request, Bytes bytes, Listener listener) {
  const Result<Json> value = viewer.answer(request, bytes, listener);
  const std::vector<std::string> wanted = viewer.take_wanted();
  if (value) return {{"value", *value}, {"wanted", wanted}};
  if (value.error().code == ErrorCode::busy && !wanted.empty()) return {{"busy", true}, {"wanted", wanted}};
  return {{"error", for_the_page(value.error().message)}};
}

}  // namespace
}  // namespace cairn::web

/// Answers with `value`, `busy` or `error`, in text that lasts until the next call.
extern "C" CAIRN_USED const char* cairn_call(const char* request, const std::uint8_t* bytes, std::size_t size,
                                             cairn::web::Listener listener) {
  using namespace cairn::web;
  static Viewer viewer;
  static std::string answer;
  try {
    answer = text_of(reply_to(viewer, Json::parse(request), {bytes, size}, listener));
  } catch (const std::bad_alloc&) {
    answer = text_of({{"error", kNoMemory}});
  } catch (const std::length_error&) {
    answer = text_of({{"error", kNoMemory}});
  } catch (const std::exception& error) {
    answer = text_of({{"error", error.what()}});
  }
  return answer.c_str();
}
