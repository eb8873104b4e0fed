// A frame is the file's whole scene at one time, so mirrors and overlaps come out as they do in a still. It is made
// from the still by drawing again the chunks that its moved instances touch, and shares all the others.

#include "formats/vox/vox_animation.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/wire.hpp"
#include "formats/original.hpp"
#include "formats/vox/vox_scene.hpp"
#include "lod/ladder.hpp"

namespace cairn {
namespace {

/// The size of a chunk with a palette index in each cell, and its share of the coarser tiers.
constexpr std::uint64_t kFrameChunkBytes = 64 << 10;

/// Returns the tight bounds of each model, in its own cells.
std::vector<Box> tight_model_bounds(const VoxFile& file, const FileContent& content) {
  std::vector<Box> all;
  for (const VoxModel& model : file.models) {
    Box& bounds = all.emplace_back();
    for (Cursor input(model.voxels); input.remaining() != 0;) {
      const auto voxel = input.read<glm::vec<4, std::uint8_t>>();
      if (voxel.w != 0) bounds = bounds.joined({Vec3i(voxel), Vec3i(voxel)});
      if (input.offset() % (1 << 20) == 0) content.drop_pages();
    }
    content.drop_pages();
  }
  return all;
}

class VoxAnimation final : public Animation {
 public:
  VoxAnimation(const OriginalReading& original, const OpenOptions& options, VoxFile file, VoxScene still_scene)
      : content_(original.content),
        memory_(original.memory),
        options_{.lod_rule = options.lod_rule, .max_memory = options.max_memory},
        file_(std::move(file)),
        still_scene_(std::move(still_scene)),
        model_bounds_(tight_model_bounds(file_, content_)),
        extent_(measure_vox_animation(file_, model_bounds_)),
        materials_(std::make_shared<const MaterialList>(file_.materials)) {}

  /// Call it once, first. With no `still` it draws one.
  Result<Snapshot> start_from(const std::optional<Snapshot>& still) {
    if (still) {
      still_ = *still;
    } else {
      CAIRN_ASSIGN(WorldState drawn, draw_whole(still_scene_));
      drawn.source = {.format = "vox", .camera = file_.camera, .skipped = still_scene_.skipped};
      still_ = Internals::snapshot(std::move(drawn));
    }
    // A still that a `WorldPool` has moved may have other ids.
    can_patch_ = std::ranges::equal(still_.materials(), file_.materials);
    return still_;
  }

  int frame_count() const override { return extent_.frames; }
  Box bounds() const override { return extent_.bounds; }

  Result<Snapshot> frame(int number) const override {
    CAIRN_TRY(check_frame_number(*this, number));
    CAIRN_ASSIGN(const VoxScene scene, flatten_vox(file_, number));
    Blob pose = pose_of(scene);
    if (pose.empty()) return still_;
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = kept_.find(as_text(pose)); known != kept_.end()) return known->second;
    }
    CAIRN_ASSIGN(const Drawn drawn, draw(scene));
    // Nothing is evicted: in a loop, the frame that was used longest ago is the next to be needed.
    if (!drawn.bytes || !memory_->take(*drawn.bytes + pose.size())) return drawn.frame;
    const std::scoped_lock lock(mutex_);
    return kept_.emplace(as_text(pose), drawn.frame).first->second;
  }

 private:
  struct Drawn {
    Snapshot frame;
    std::optional<std::uint64_t> bytes;  ///< The memory that it does not share. None if it needs a temporary file.
  };

  /// Lists the instances that differ from the still's. Frames with one pose have the same voxels.
  Blob pose_of(const VoxScene& scene) const {
    Blob pose;
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
      const VoxInstance& instance = scene.instances[i];
      if (instance == still_scene_.instances[i]) continue;
      put_varint(pose, i);
      put_varint(pose, instance.model);
      put(pose, std::array{instance.to_world.axis, instance.to_world.sign});
      put(pose, instance.to_world.offset);
    }
    return pose;
  }

  /// Returns the chunks that an instance touches, as far as coordinates reach.
  Box chunks_of(const VoxInstance& instance) const {
    const Box& cells = model_bounds_[instance.model];
    if (cells.empty()) return {};
    return clamped_box(instance.to_world(cells.min), instance.to_world(cells.max)).at_tier(kChunkShift);
  }

  /// Returns the chunks that may differ from the still, or nothing if they may be too many to hold.
  std::optional<VoxPlaces> changed_places(const VoxScene& scene) const {
    VoxPlaces places;
    for (std::size_t i = 0; i < scene.instances.size(); ++i) {
      if (scene.instances[i] == still_scene_.instances[i]) continue;
      for (const VoxScene* each : {&scene, &still_scene_})
        for_each_cell(chunks_of(each->instances[i]), [&](Vec3i place) { places.insert(place); });
      if (places.size() * kFrameChunkBytes > options_.max_memory / 8) return std::nullopt;
    }
    return places;
  }

  Result<WorldState> paint(const VoxScene& scene, const VoxPlaces* only) const {
    ResourceBudget budget(options_.max_memory);
    const std::filesystem::path no_path;
    return paint_vox(file_, scene, {no_path, options_, budget, nullptr, content_}, only);
  }

  Result<WorldState> draw_whole(const VoxScene& scene) const {
    CAIRN_ASSIGN(WorldState state, paint(scene, nullptr));
    state.material_table = materials_;
    state.source = still_.source();
    if (state.tiers.size() > 1) return state;
    const LodRule rule = state.lod_rule;
    return build_ladder(std::move(state), rule);
  }

  Result<Drawn> draw_changes(const VoxScene& scene, const VoxPlaces& places) const {
    Box all;
    for (const Vec3i place : places) all = all.joined({place, place});
    VoxScene near;
    std::ranges::copy_if(scene.instances, std::back_inserter(near.instances),
                         [&](const VoxInstance& instance) { return !chunks_of(instance).clipped(all).empty(); });
    CAIRN_ASSIGN(const WorldState painted, paint(near, &places));
    std::vector<PlacedChunk> chunks;
    std::uint64_t bytes = kFrameChunkBytes;
    for (const Vec3i place : places) {
      CAIRN_ASSIGN(Chunk chunk, painted.tiers[0].chunk(place));
      bytes += 2 * (chunk.memory_bytes() + 4 * sizeof(Slot));
      chunks.push_back({place, std::move(chunk)});
    }
    const WorldState& still = Internals::state(still_);
    CAIRN_ASSIGN(Index voxels, still.tiers[0].with(std::move(chunks)));
    CAIRN_ASSIGN(WorldState state, update_ladder(still, std::move(voxels), std::vector(places.begin(), places.end())));
    return Drawn{Internals::snapshot(std::move(state)), bytes};
  }

  Result<Drawn> draw(const VoxScene& scene) const {
    if (const auto places = can_patch_ ? changed_places(scene) : std::nullopt) return draw_changes(scene, *places);
    CAIRN_ASSIGN(WorldState state, draw_whole(scene));
    const bool is_in_memory = state.tiers[0].source() == nullptr;
    const Snapshot whole = Internals::snapshot(std::move(state));
    return Drawn{whole, is_in_memory ? std::optional(whole.memory_bytes()) : std::nullopt};
  }

  FileContent content_;
  std::shared_ptr<KeptMemory> memory_;
  OpenOptions options_;
  VoxFile file_;
  VoxScene still_scene_;
  std::vector<Box> model_bounds_;
  VoxAnimationExtent extent_;
  std::shared_ptr<const MaterialList> materials_;
  Snapshot still_;
  bool can_patch_ = false;

  mutable std::mutex mutex_;
  mutable std::map<std::string, Snapshot, std::less<>> kept_;  // By pose.
};

}  // namespace

Result<Original> read_vox_original(const OriginalReading& original, const Reading& reading) {
  CAIRN_ASSIGN(VoxFile file, parse_vox(original.content.bytes()));
  CAIRN_ASSIGN(VoxScene scene, flatten_vox(file));
  KeptFile kept{original.content, ".vox", {"voxels_of_index_0", "material_properties"}};
  for (const auto& [kind, count] : scene.skipped) kept.held_kinds.push_back(kind);
  Original read{.still = original.still.value_or(Snapshot()), .file = std::move(kept)};
  if (!file.keyframe_fault.empty()) {
    reading.warn(fmt::format("its animation is not played, because {}", file.keyframe_fault));
  } else if (scene.skipped.contains("later_frames")) {
    const auto animation = std::make_shared<VoxAnimation>(original, reading.options, std::move(file), std::move(scene));
    if (animation->frame_count() > 1 && !animation->bounds().empty()) {
      CAIRN_ASSIGN(read.still, animation->start_from(original.still));
      read.animation = animation;
    }
  }
  return read;
}

}  // namespace cairn
