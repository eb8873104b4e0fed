// Scenes, and the cameras that frame them. The Python layer changes only a scene that no job can see.

#include "cairn/framing.hpp"
#include "cairn/minecraft_info.hpp"
#include "cairn/scene.hpp"
#include "job.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

Transform transform_of(nb::handle value) { return {as<Vec3d>(value[0]), as<Vec3d>(value[1]), as<double>(value[2])}; }

nb::list list_objects(const Scene& scene) {
  nb::list objects;
  for (const ObjectInfo& each : scene.objects()) {
    objects.append(nb::make_tuple(static_cast<std::uint64_t>(each.id), to_python(each.name),
                                  to_python(each.transform.position), to_python(each.transform.rotation),
                                  each.transform.scale));
  }
  return objects;
}

std::uint64_t add_to_scene(Scene& scene, nb::handle levels, nb::handle thresholds, nb::handle place, nb::handle name) {
  if (thresholds.is_none()) {
    return static_cast<std::uint64_t>(
        unwrap(scene.add_object(nb::cast<Snapshot>(levels[0]), transform_of(place), as<std::string>(name))));
  }
  const ObjectId group =
      unwrap(scene.add_group(as<std::vector<double>>(thresholds), transform_of(place), as<std::string>(name)));
  for (const nb::handle level : levels) {
    if (const auto added = scene.add_level(group, nb::cast<Snapshot>(level)); !added) {
      unwrap(scene.remove(group));
      throw_error(added.error());
    }
  }
  return static_cast<std::uint64_t>(group);
}

void set_scene_lights(Scene& scene, nb::handle list) {
  std::vector<Light> lights;
  for (const nb::handle each : list) {
    lights.push_back({as<Vec3d>(each[0]), as<Color>(each[1]), as<double>(each[2]), as<Vec3d>(each[3]),
                      as<double>(each[4]), as<double>(each[5])});
  }
  unwrap(scene.set_lights(std::move(lights)));
}

nb::list list_lights(const Scene& scene) {
  nb::list lights;
  for (const Light& each : scene.lights()) {
    lights.append(nb::make_tuple(to_python(each.position), to_python(Vec3i(each.color.r, each.color.g, each.color.b)),
                                 each.intensity, to_python(each.direction), each.cone_degrees, each.softness));
  }
  return lights;
}

nb::object choose_camera(const Scene& scene, const nb::dict& given) {
  Size size;
  std::optional<int> slice;
  std::optional<NamedView> view;
  std::optional<double> azimuth;
  std::optional<double> elevation;
  bool is_stored = false;
  take(given, "size", size);
  take(given, "slice", slice);
  take(given, "view", view);
  take(given, "azimuth", azimuth);
  take(given, "elevation", elevation);
  take(given, "stored", is_stored);
  return to_python(Job().run([&]() -> Result<Camera> {
    if (is_stored) {
      CAIRN_ASSIGN(const std::optional<Camera> stored, stored_view(scene.world()));
      if (!stored) return Error{ErrorCode::invalid_argument, "this world stores no camera, and no spawn"};
      return *stored;
    }
    if (view) return frame_all(named_camera(*view), scene, size, slice);
    if (!azimuth && !elevation) return default_camera(scene, size, slice);
    const Camera lens = named_camera(NamedView::overview);
    CAIRN_ASSIGN(const Camera framed, azimuth ? Result<Camera>(lens) : default_framing(lens, scene, size, slice));
    const ViewAngles usual = angles_of(framed);
    return frame_from({azimuth.value_or(usual.azimuth), elevation.value_or(usual.elevation)}, scene, size, slice);
  }));
}

}  // namespace

void bind_scenes(nb::module_& module) {
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<Snapshot>())
      .def("copy", &Scene::copy)
      .def("world", [](const Scene& scene) { return scene.world(); })
      .def("set_world", &Scene::set_world)
      .def("objects", list_objects)
      .def("object_count", &Scene::object_count)
      .def("add", add_to_scene, nb::arg(), nb::arg().none(), nb::arg(), nb::arg())
      .def("remove", [](Scene& scene, std::uint64_t id) { unwrap(scene.remove(ObjectId{id})); })
      .def("move", [](Scene& scene, std::uint64_t id,
                      nb::handle place) { unwrap(scene.set_transform(ObjectId{id}, transform_of(place))); })
      .def("set_model",
           [](Scene& scene, std::uint64_t id, const Snapshot& model) { unwrap(scene.set_model(ObjectId{id}, model)); })
      .def("set_time", [](Scene& scene, double seconds) { Job().run([&] { return scene.set_time(seconds); }); })
      .def("duration", [](const Scene& scene) { return scene.timeline().seconds; })
      .def("lights", list_lights)
      .def("set_lights", set_scene_lights)
      .def("camera", choose_camera);
}

}  // namespace cairn::python
