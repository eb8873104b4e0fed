#pragma once

#include <SDL.h>
#include <imgui.h>

#include <memory>

#include "cairn/render.hpp"
#include "core/pacer.hpp"

namespace cairn::editor {

/// Draws the world, keeps that image, and shows it in a window under the interface.
class Presenter {
 public:
  virtual ~Presenter() = default;

  /// `window` is the window's size in pixels. A smaller image is stretched to it.
  virtual Result<void> draw(const Scene& scene, const RenderOptions& options, Size window, Frame& frame) = 0;

  /// Keeps an image that was drawn elsewhere, in place of the last.
  virtual Result<void> show(const Image& image, Size window) = 0;

  virtual Result<void> present(ImDrawData& interface, Size window) = 0;

  /// Call it after ImGui's fonts have been built.
  virtual Result<void> take_fonts() = 0;

  virtual void configure(Pacer& pacer) const = 0;
  virtual const FrameRenderer& renderer() const = 0;

  std::string device() const {
    const RendererStatus status = renderer().status();
    return (status.gpu ? "GPU: " : "CPU: ") + status.device;
  }

  /// Returns how much of a GPU's memory the view takes.
  std::uint64_t device_bytes() const { return renderer().status().gpu.value_or(GpuStatistics{}).resident_bytes; }
};

std::unique_ptr<Presenter> cpu_presenter(SDL_Window* window);
Result<std::unique_ptr<Presenter>> vulkan_presenter(SDL_Window* window, bool allow_software);

}  // namespace cairn::editor
