// The mirror image of an edit.

#include "base/error.hpp"
#include "edit/brush.hpp"
#include "edit/placement.hpp"

namespace cairn {
namespace {

/// Mirrors the parts of an edit in place. If any fails, `error` says why.
class Reflector {
 public:
  explicit Reflector(MirrorPlane plane) : axis_(plane.axis), sum_(static_cast<double>(plane.sum)) {
    axes_[axis_] = true;
  }

  template <typename... Parts>
  void reflect_all(Parts&... parts) {
    (reflect(parts), ...);
  }

  template <typename... Kinds>
  void reflect(std::variant<Kinds...>& any) {
    std::visit([this](auto& each) { this->reflect(each); }, any);
  }

  template <typename Part>
  void reflect(std::optional<Part>& part) {
    if (part) reflect(*part);
  }

  void reflect(Vec3d& point) const { point[axis_] = sum_ - point[axis_]; }

  void reflect(Vec3i& cell) {
    const double image = sum_ - cell[axis_];
    if (image < Box::everywhere().min.x || image > Box::everywhere().max.x) {
      error = Error{ErrorCode::invalid_argument, "the mirror image would leave the range of coordinates"};
    } else {
      cell[axis_] = static_cast<int>(image);
    }
  }

  void reflect(Box& box) {
    if (box.empty()) return;
    reflect_all(box.min, box.max);
    std::swap(box.min[axis_], box.max[axis_]);
  }

  void reflect(Sphere& sphere) const { reflect(sphere.center); }
  void reflect(Cylinder& cylinder) { reflect_all(cylinder.from, cylinder.to); }
  void reflect(Line& line) { reflect_all(line.from, line.to); }
  void reflect(Flood& flood) { reflect_all(flood.seed, flood.within); }

  void reflect(FacePatch& patch) {
    reflect_all(patch.seed, patch.within);
    if (static_cast<int>(patch.face) / 2 == axis_) patch.face = opposite_of(patch.face);
  }

  void reflect(Stencil& stencil) {
    Box bounds = Internals::full_detail(stencil.model).tiers[0].bounds();
    reflect(bounds);
    World image;
    const auto stamped = image.apply(Stamp{.model = stencil.model, .at = bounds.min, .mirror = axes_});
    if (!stamped) error = stamped.error();
    stencil.model = image.snapshot();
  }

  static void reflect(Color& /*color*/) {}
  void reflect(Material& material) const { reflect(material.block); }

  /// The text is a block's state or a pattern, or is empty.
  void reflect(std::string& text) const {
    const Result<BlockState> state = BlockState::parse(text);
    if (!state) return;
    const BlockState image = turn_block(*state, CubeSymmetry::of(axes_, {0, 0, 0})).state;
    if (image != *state) text = image.text();
  }

  void reflect(Add& add) { reflect_all(add.shape, add.ink); }
  void reflect(Remove& remove) { reflect(remove.shape); }
  void reflect(Paint& paint) { reflect_all(paint.shape, paint.ink); }
  void reflect(Replace& replace) { reflect_all(replace.from, replace.to, replace.within); }
  void reflect(ReplaceBlocks& replace) { reflect_all(replace.from, replace.to, replace.within); }
  void reflect(Extrude& extrude) { reflect_all(extrude.patch, extrude.ink); }
  void reflect(Smooth& smooth) { reflect(smooth.shape); }

  void reflect(Stamp& stamp) {
    const Box model = Internals::full_detail(stamp.model).tiers[0].bounds();
    if (model.empty()) return;
    const StampPlacement placement(stamp, model);
    Box bounds = placement.bounds();
    reflect(bounds);
    stamp.at = bounds.min;
    const int own_axis = placement.symmetry().source_axis[axis_];
    stamp.mirror[own_axis] = !stamp.mirror[own_axis];
    stamp.is_move = false;
  }

  std::optional<Error> error;

 private:
  int axis_;
  double sum_;
  glm::bvec3 axes_{false};
};

}  // namespace

Result<Edit> mirrored(const Edit& edit, MirrorPlane plane) {
  if (plane.axis < 0 || plane.axis > 2) return fail(ErrorCode::invalid_argument, "a mirror's axis must be 0, 1 or 2");
  CAIRN_TRY(validate(edit));
  Reflector reflector(plane);
  Edit image = edit;
  reflector.reflect(image);
  if (reflector.error) return *reflector.error;
  return image;
}

}  // namespace cairn
