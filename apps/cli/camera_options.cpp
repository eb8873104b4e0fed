#include "camera_options.hpp"

#include "cairn/framing.hpp"
#include "cairn/minecraft_info.hpp"

namespace cairn::cli {

void CameraOptions::declare(Options& options) {
  options.add("--view", view_,
              choice_value<View>({{"overview", NamedView::overview},
                                  {"top", NamedView::top},
                                  {"front", NamedView::front},
                                  {"side", NamedView::side},
                                  {"isometric", NamedView::isometric},
                                  {"stored", std::nullopt}}),
              "Frame everything from this side, or use the camera that the file stores, or a save's spawn");
  options.add("--azimuth", azimuth_, real_value("DEGREES"), "Frame everything from this side: 0 is +Z, and 90 is +X");
  options.add("--elevation", elevation_, real_value("DEGREES", -90, 90), "Frame everything from this high an angle");
  options.add("--eye", eye_, point_value(), "Where the camera stands, in full-detail voxels");
  options.add("--target", target_, point_value(), "What it looks at; by default the middle of the world");
  options.add("--fov", fov_, real_value("DEGREES", 0, 180), "The vertical angle of a perspective; 60 with --eye");
  options.add(
      "--projection", projection_,
      choice_value<Projection>({{"perspective", Projection::perspective}, {"orthographic", Projection::orthographic}}),
      "By default perspective, but orthographic for top, front, side and isometric");
  options.add("--slice", slice_, int_value(std::numeric_limits<int>::min()),
              "Leave out what is above this Y, to see caves, rooms and the Nether");
  options.add("--ortho-height", height_, real_value("VOXELS", 0), "Make the picture orthographic, and this tall");
}

Result<Camera> CameraOptions::with_projection(Camera camera) const {
  if (fov_ && (height_ || projection_ == Projection::orthographic)) {
    return usage_error("--fov is for a perspective; an orthographic picture takes --ortho-height");
  }
  if (height_ && projection_ == Projection::perspective) {
    return usage_error("--ortho-height is for an orthographic picture; a perspective takes --fov");
  }
  if (fov_) camera.projection = Projection::perspective;
  if (height_) camera.projection = Projection::orthographic;
  camera.projection = projection_.value_or(camera.projection);
  camera.fov_degrees = fov_.value_or(camera.fov_degrees);
  camera.height = height_.value_or(camera.height);
  return camera;
}

Result<Camera> CameraOptions::projection_only() const {
  if (view_ || eye_ || target_) return usage_error("--path places the camera; leave out --view, --eye and --target");
  if (azimuth_ || elevation_) return usage_error("--path places the camera; leave out --azimuth and --elevation");
  return with_projection({});
}

Result<Camera> CameraOptions::camera(const Scene& scene, Size size, bool orbiting) const {
  if (view_ && eye_) return usage_error("--view and --eye both place the camera; give one of them");
  if ((azimuth_ || elevation_) && (view_ || eye_))
    return usage_error("--azimuth and --elevation place the camera; leave out --view and --eye");
  if (azimuth_ || elevation_) {
    const ViewAngles usual = angles_of(named_camera(NamedView::overview));
    CAIRN_ASSIGN(
        Camera camera,
        with_projection(angled_camera({azimuth_.value_or(usual.azimuth), elevation_.value_or(usual.elevation)})));
    CAIRN_ASSIGN(camera, frame_all(camera, scene, size, slice_));
    camera.height = height_.value_or(camera.height);
    if (target_) camera.eye += *target_ - camera.target;
    camera.target = target_.value_or(camera.target);
    return camera;
  }
  const Source& source = scene.world().source();
  const bool from_within = source.camera && (source.format == "q2bsp" || source.converted_from == "q2bsp") &&
                           !orbiting && !height_ && projection_ != Projection::orthographic;
  const View named = view_.value_or(from_within ? View() : View(NamedView::overview));
  CAIRN_ASSIGN(const std::optional<Camera> start,
               named ? Result<std::optional<Camera>>(named_camera(*named)) : stored_view(scene.world()));
  if (!start) return usage_error("this file stores no camera for --view stored, and no spawn");

  Result<Camera> camera = with_projection(eye_ ? Camera{.eye = *eye_} : *start);
  if (!camera) return camera;
  if (eye_) {
    // An orthographic framing aims at the exact centre of the scene.
    auto middle = target_ ? Result<Camera>() : frame_all(named_camera(NamedView::top), scene, size, slice_);
    if (!middle) return middle;
    camera->target = target_.value_or(middle->target);
  }
  auto framed = frame_all(*camera, scene, size, slice_);
  if (!framed) return framed;
  if (named && !eye_) camera = framed;
  camera->target = target_.value_or(camera->target);
  const bool stores_height = !named && !eye_ && start->projection == Projection::orthographic;
  camera->height = height_.value_or(stores_height ? start->height : framed->height);
  return camera;
}

}  // namespace cairn::cli
