#include "core/block_icons.hpp"

#include <array>
#include <utility>

#include "cairn/building.hpp"
#include "cairn/threads.hpp"

namespace cairn::editor {
namespace {

/// The block is placed as if the viewer had put it down, and a fence or a wall gets its arms.
Result<Snapshot> block_on_show(const Material& block) {
  World world;
  const bool faces_away = block.block.find("_door[") != std::string::npos;
  const BlockClick click{{0, -1, 0}, Face::positive_y, {0.5, 0, 0.5}, {0, -0.3, faces_away ? 1 : -1}};
  const std::array<Edit, 2> posts{Add{Box{{-1, 0, 0}, {-1, 0, 0}}, Color{}}, Add{Box{{1, 0, 0}, {1, 0, 0}}, Color{}}};
  CAIRN_TRY(world.apply(posts));
  CAIRN_ASSIGN(const std::vector<Edit> edits, place_block(world.snapshot(), block, click));
  World alone;
  CAIRN_TRY(alone.apply(edits));
  return alone.snapshot();
}

Result<Image> render_icon(const Material& block, int side, const BlockModels& models) {
  CAIRN_ASSIGN(const Snapshot world, block_on_show(block));
  const Scene scene(world);
  const Camera lens{.eye = {1, 0.82, 1}, .target = {0, 0, 0}, .projection = Projection::orthographic};
  CAIRN_ASSIGN(const Camera camera, frame_all(lens, scene, {side, side}));
  const RenderOptions options{.size = {side, side},
                              .camera = camera,
                              .samples = 4,
                              .sun = {0.25, 0.8, 0.55},
                              .tier = 0,
                              .blocks = models,
                              .transparent = true};
  Result<Image> image;
  with_threads(1, [&] { image = render(scene, options); });
  return image;
}

}  // namespace

const Image* BlockIcons::of(const Material& block, int side, const BlockModels& models) {
  // What has been scrolled past is never drawn.
  constexpr int kMostQueued = 16;
  if (std::exchange(models_, models) != models) icons_.clear();
  const std::pair key(block.block, side);
  if (const auto known = icons_.find(key); known != icons_.end())
    return known->second.pixels.empty() ? nullptr : &known->second;
  if (queued_ >= kMostQueued) return nullptr;
  ++queued_;
  icons_[key];
  worker_.run([=] { return render_icon(block, side, models); },
              [this, key, models](Result<Image> image) {
                --queued_;
                if (image && models == models_) icons_[key] = std::move(*image);
              });
  return nullptr;
}

}  // namespace cairn::editor
