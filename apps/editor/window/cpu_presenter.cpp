#include "kit/errors.hpp"
#include "window/presenter.hpp"
#include "window/triangles.hpp"

namespace cairn::editor {
namespace {

using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;
using Words = Raster<std::uint32_t>;

template <typename T>
void resize(Raster<T>& raster, Size size) {
  raster.size = size;
  raster.pixels.resize(static_cast<std::size_t>(size.width) * size.height);
}

Surface surface_over(Words& words) {
  return {SDL_CreateRGBSurfaceWithFormatFrom(words.pixels.data(), words.size.width, words.size.height, 32,
                                             4 * words.size.width, SDL_PIXELFORMAT_XRGB8888),
          SDL_FreeSurface};
}

void convert(const Image& from, Area area, Words& to) {
  for (int y = area.top; y < area.bottom; ++y) {
    const std::ptrdiff_t row = static_cast<std::ptrdiff_t>(y) * from.size.width;
    for (std::ptrdiff_t at = row + area.left; at < row + area.right; ++at) {
      const Pixel pixel = from.pixels[at];
      to.pixels[at] = pixel.r << 16 | pixel.g << 8 | pixel.b;
    }
  }
}

class CpuPresenter final : public Presenter {
 public:
  explicit CpuPresenter(SDL_Window* window) : window_(window) {}

  Result<void> draw(const Scene& scene, const RenderOptions& options, Size window, Frame& frame) override {
    // If the frame already has the right size, the renderer draws only the area.
    resize(frame.image, options.size);
    CAIRN_TRY(renderer_.draw(scene, options, frame));
    return keep(frame.image, options.area.value_or(Area{0, 0, options.size.width, options.size.height}), window);
  }

  Result<void> show(const Image& image, Size window) override {
    return keep(image, {0, 0, image.size.width, image.size.height}, window);
  }

  Result<void> present(ImDrawData& interface, Size window) override {
    resize(frame_image_, window);
    composed_ = frame_image_;
    draw_triangles(interface, font_, {composed_.pixels.data(), window});
    SDL_Surface* screen = SDL_GetWindowSurface(window_);
    if (screen == nullptr) return failure(ErrorCode::io, "the window could not be drawn: {}", SDL_GetError());
    // These fail only if the window is being resized, and then another frame follows.
    SDL_BlitSurface(surface_over(composed_).get(), nullptr, screen, nullptr);
    SDL_UpdateWindowSurface(window_);
    return {};
  }

  Result<void> take_fonts() override {
    unsigned char* opacities = nullptr;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&opacities, &font_.size.width, &font_.size.height);
    font_.pixels.assign(opacities, opacities + static_cast<std::ptrdiff_t>(font_.size.width) * font_.size.height);
    return {};
  }

  void configure(Pacer& pacer) const override { pacer.configure(true, 0.024); }
  const FrameRenderer& renderer() const override { return renderer_; }

 private:
  Result<void> keep(const Image& image, Area area, Size window) {
    resize(frame_image_, window);
    if (image.size == window) {
      convert(image, area, frame_image_);
      return {};
    }
    resize(rough_, image.size);
    convert(image, area, rough_);
    if (SDL_SoftStretchLinear(surface_over(rough_).get(), nullptr, surface_over(frame_image_).get(), nullptr) == 0)
      return {};
    return failure(ErrorCode::io, "the picture could not be stretched: {}", SDL_GetError());
  }

  SDL_Window* window_;
  Renderer renderer_;
  Words rough_;
  Words frame_image_;
  Words composed_;
  Raster<std::uint8_t> font_;
};

}  // namespace

std::unique_ptr<Presenter> cpu_presenter(SDL_Window* window) { return std::make_unique<CpuPresenter>(window); }

}  // namespace cairn::editor
