#pragma once

#include <span>

#include "scene/render_objects.hpp"

namespace cairn {

/// A bit for each pixel of a 4x4 pattern, row by row.
using DitherMask = std::uint16_t;
inline constexpr DitherMask kEveryPixel = 0xFFFF;

/// An object that a frame shows, and in which pixels.
struct Shown {
  RenderHandle handle;
  DitherMask pixels = kEveryPixel;
};

/// The timing of cross-fades, in seconds.
struct FadeClock {
  double duration = 0;  ///< With 0, levels switch at once.
  double step = 0;      ///< The time since the last frame.
};

/// Chooses one level of each LOD group, for one view. Groups are registered again for each frame. Only each group's
/// level and fade persist, keyed by the handle of its parent.
class LodSelector {
 public:
  /// A level stays until the size is this fraction beyond one of its thresholds.
  static constexpr double kHysteresis = 0.1;

  struct Group {
    ObjectId id{};
    RenderHandle parent;
    BoundingSphere sphere;
    std::span<const double> thresholds;  ///< One fewer than its levels. The scene owns them.
    std::uint32_t first_level = 0;       ///< An index into `levels()`.
    int level = 0;                       ///< Set by `select`.
  };

  /// Forgets every group and membership.
  void begin_frame();

  /// Its levels must be assigned next, finest first.
  void register_group(ObjectId id, RenderHandle parent, const BoundingSphere& sphere,
                      std::span<const double> thresholds) {
    groups_.push_back({id, parent, sphere, thresholds, static_cast<std::uint32_t>(levels_.size())});
  }
  void assign_level(RenderHandle level) { levels_.push_back(level); }

  /// Appends each group's level to `shown`, or during a fade two levels that share the pixels. Call it once a frame.
  void select(const Viewpoint& viewpoint, int image_height, FadeClock clock, std::vector<Shown>& shown);

  std::span<const Group> groups() const { return groups_; }
  std::span<const RenderHandle> levels() const { return levels_; }

 private:
  struct Memory {
    std::uint64_t serial = 0;
    int level = 0;
    int fading_from = 0;
    double faded = 1;  ///< The fraction of pixels that `level` has taken over.

    void move_to(int next, FadeClock clock);
  };

  std::vector<Group> groups_;
  std::vector<RenderHandle> levels_;
  std::vector<Memory> memories_;  ///< Indexed by the slot of the parent's handle.
};

}  // namespace cairn
