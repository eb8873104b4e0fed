#include "camera_options.hpp"

#include "cairn/framing.hpp"
#include "cairn/minecraft_info.hpp"

namespace cairn::cli {

bool comes_from(const Scene& scene, std::string_view format) {
  return scene.world().source().format == format || scene.world().source().converted_from == format;
}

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

bool CameraOptions::frames_all(const Scene& scene) const {
  if (eye_ || target_ || height_) return false;
  if (view_) return view_->has_value();
  return azimuth_ || elevation_ || !(comes_from(scene, "anvil") || comes_from(scene, "bedrock"));
}

Result<Camera> CameraOptions::projection_only() const {
  if (view_ || eye_ || target_) return usage_error("--path places the camera; leave out --view, --eye and --target");
  if (azimuth_ || elevation_) return usage_error("--path places the camera; leave out --azimuth and --elevation");
  return with_projection({});
}

Result<std::optional<Camera>> CameraOptions::viewpoint(const Scene& scene, bool may_stand_within) const {
  if (view_ && !*view_) {
    CAIRN_ASSIGN(const std::optional<Camera> stored, stored_view(scene.world()));
    if (!stored) return usage_error("this file stores no camera for --view stored, and no spawn");
    return stored;
  }
  const bool is_parallel = height_ || projection_ == Projection::orthographic;
  if (view_ || azimuth_ || elevation_ || is_parallel || !may_stand_within) return std::optional<Camera>();
  return default_viewpoint(scene, slice_);
}

Result<Camera> CameraOptions::framing(const Scene& scene, Size size) const {
  const NamedView named = view_.value_or(View()).value_or(NamedView::overview);
  CAIRN_ASSIGN(const Camera lens, with_projection(named_camera(named)));
  if (view_) return frame_all(lens, scene, size, slice_);
  CAIRN_ASSIGN(const Camera usual, azimuth_ ? Result<Camera>(lens) : default_framing(lens, scene, size, slice_));
  if (!azimuth_ && !elevation_) return usual;
  const ViewAngles angles = angles_of(usual);
  CAIRN_ASSIGN(
      const Camera angled,
      with_projection(angled_camera({azimuth_.value_or(angles.azimuth), elevation_.value_or(angles.elevation)})));
  CAIRN_ASSIGN(Camera framed, frame_tightly(angled, scene, size, slice_));
  framed.eye += target_.value_or(framed.target) - framed.target;
  return framed;
}

Result<Camera> CameraOptions::camera(const Scene& scene, Size size, bool may_stand_within) const {
  if (view_ && eye_) return usage_error("--view and --eye both place the camera; give one of them");
  if ((azimuth_ || elevation_) && (view_ || eye_))
    return usage_error("--azimuth and --elevation place the camera; leave out --view and --eye");
  CAIRN_ASSIGN(const std::optional<Camera> placed,
               eye_ ? Result<std::optional<Camera>>(Camera{.eye = *eye_}) : viewpoint(scene, may_stand_within));
  CAIRN_ASSIGN(Camera camera, placed ? with_projection(*placed) : framing(scene, size));
  if (eye_ && !target_) {
    // An orthographic framing aims at the exact centre of the scene.
    CAIRN_ASSIGN(const Camera middle, frame_all(named_camera(NamedView::top), scene, size, slice_));
    camera.target = middle.target;
  }
  camera.target = target_.value_or(camera.target);
  if (placed) {
    CAIRN_ASSIGN(const Camera framed, frame_all(camera, scene, size, slice_));
    if (placed->projection != Projection::orthographic) camera.height = framed.height;
  }
  camera.height = height_.value_or(camera.height);
  return camera;
}

}  // namespace cairn::cli
