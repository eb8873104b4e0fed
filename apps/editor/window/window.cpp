#include "window/window.hpp"

#include <backends/imgui_impl_sdl.h>

#include <algorithm>
#include <cmath>

#include "cairn/gpu.hpp"
#include "panels/theme.hpp"
#include "platform/desktop.hpp"

namespace cairn::editor {
namespace {

constexpr int kSettlingFrames = 3;

/// The path tracer gets a device of its own, because a renderer is for one thread.
std::unique_ptr<FrameRenderer> best_renderer() {
  Result<GpuRenderer> gpu = GpuRenderer::create({.allow_software = false});
  if (gpu) return std::make_unique<GpuRenderer>(std::move(*gpu));
  return std::make_unique<Renderer>();
}

/// Returns the interface's scale on one of SDL's displays, relative to 96 dots per inch. It is from 1 to 4.
double scale_of_display(int display) {
  static const double chosen = desktop_dpi();
  float of_display = 0;
  SDL_GetDisplayDPI(display, nullptr, &of_display, nullptr);
  const double dots = chosen > 0 ? chosen : static_cast<double>(of_display);
  return std::clamp(std::floor(dots / 96 * 4 + 0.25) / 4, 1.0, 4.0);
}

/// Whether SDL measures windows in pixels, and shows an image in memory without a GPU. The others scale by themselves.
bool is_desktop_in_pixels() {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver == "x11" || driver == "windows";
}

std::string title_of(const Editor& editor) {
  const Status& status = editor.status();
  if (status.input.empty()) return "Cairn";
  return fmt::format("{}{} - Cairn", status.failure.empty() ? "" : "NOT SAVED: ", status.input.filename().string());
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(Setup setup, const WindowOptions& options) {
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  SDL_SetHint(SDL_HINT_APP_NAME, "Cairn");
  SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland,windows,cocoa");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    return failure(ErrorCode::unsupported,
                   "there is no display to open a window on ({}); 'cairn render' draws without one", SDL_GetError());
  }
  // SDL would otherwise pass the pixels through OpenGL, which without a GPU is slow.
  if (is_desktop_in_pixels()) SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  ImGui::CreateContext();
  std::unique_ptr<Window> window(new Window);
  setup.wake = [] {
    SDL_Event event{.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
  };
  setup.set_clipboard = [](const std::string& text) { SDL_SetClipboardText(text.c_str()); };
  if (options.gpu) setup.make_renderer = best_renderer;
  window->editor_ = std::make_unique<Editor>(std::move(setup));
  CAIRN_TRY(window->start(options));
  return window;
}

Window::~Window() {
  if (window_ != nullptr) SDL_HideWindow(window_);
  editor_.reset();
  presenter_.reset();
  if (events_ != nullptr) ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  SDL_Quit();
}

Result<void> Window::start(const WindowOptions& options) {
  fixed_scale_ = options.scale;
  const double scale =
      is_desktop_in_pixels() ? fixed_scale_.value_or(editor_->settings.scale.value_or(scale_of_display(0))) : 1;
  SDL_Rect room{0, 0, kMaxImageSide, kMaxImageSide};
  const bool has_room = SDL_GetDisplayUsableBounds(0, &room) == 0;
  const auto title_bar = static_cast<int>(32 * scale);
  const Size size = options.size.value_or(Size{std::min(static_cast<int>(1280 * scale), room.w),
                                               std::min(static_cast<int>(720 * scale), room.h - title_bar)});
  // SDL centres on the whole display, and Windows then leaves a tall window under the taskbar.
  const int top = has_room ? room.y + std::max((room.h + title_bar - size.height) / 2, 0)
                           : static_cast<int>(SDL_WINDOWPOS_CENTERED);
  const auto make = [&](Uint32 flags) {
    return SDL_CreateWindow("Cairn", SDL_WINDOWPOS_CENTERED, top, size.width, size.height,
                            flags | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  };
  if (options.gpu) window_ = make(SDL_WINDOW_VULKAN);
  if (window_ == nullptr) window_ = make(0);
  if (window_ == nullptr) return failure(ErrorCode::io, "the window could not be opened: {}", SDL_GetError());
  SDL_SetWindowMinimumSize(window_, 320, 200);

  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.ConfigInputTextCursorBlink = false;
  io.ConfigDragClickToInputText = true;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  ImGui_ImplSDL2_InitForSDLRenderer(window_);
  events_ = std::make_unique<Events>(window_, *editor_);

  if (!options.gpu) return use(cpu_presenter(window_));
  auto vulkan = vulkan_presenter(window_, options.only_gpu);
  if (!vulkan && options.only_gpu)
    return failure(vulkan.error().code, "{}; or use --backend cpu", vulkan.error().message);
  return use(vulkan ? std::move(*vulkan) : cpu_presenter(window_));
}

Result<void> Window::use(std::unique_ptr<Presenter> presenter) {
  presenter_ = std::move(presenter);
  presenter_->configure(editor_->viewport.pacer);
  editor_->viewport.redraw_all();
  scale_ = 0;
  return fit();
}

Result<void> Window::fit() {
  Size& pixels = editor_->viewport.navigator.size;
  int units = 1;
  SDL_GetWindowSize(window_, &units, nullptr);
  SDL_GetWindowSizeInPixels(window_, &pixels.width, &pixels.height);
  density_ = static_cast<double>(pixels.width) / units;
  const double of_display = density_ > 1 ? density_ : scale_of_display(SDL_GetWindowDisplayIndex(window_));
  const double scale = fixed_scale_.value_or(editor_->settings.scale.value_or(of_display));
  if (std::exchange(scale_, scale) == scale) return {};
  apply_theme(static_cast<float>(scale));
  frames_owed_ = kSettlingFrames;
  return presenter_->take_fonts();
}

bool Window::is_visible() const {
  return (SDL_GetWindowFlags(window_) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) == 0;
}

Result<void> Window::recover_from(const Error& error) {
  const bool is_of_gpu = error.code == ErrorCode::device;
  editor_->notices.error(is_of_gpu ? error.message + "; drawing on the CPU" : error.message);
  return is_of_gpu ? use(cpu_presenter(window_)) : Result<void>();
}

Result<void> Window::draw_panels() {
  const Size size = editor_->viewport.navigator.size;
  ImGui_ImplSDL2_NewFrame();
  SDL_CaptureMouse(SDL_GetMouseState(nullptr, nullptr) != 0 ? SDL_TRUE : SDL_FALSE);
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.width), static_cast<float>(size.height)};
  io.DisplayFramebufferScale = {1, 1};
  events_->place_mouse();
  ImGui::NewFrame();
  panels_.draw(*editor_, {presenter_->device(), presenter_->device_bytes(), times_.whole});
  ImGui::Render();
  io.KeysDown[SDL_SCANCODE_TAB] = false;  // Tab moves on by one field, however slow the frames are.
  Result<void> shown = presenter_->present(*ImGui::GetDrawData(), size);
  return shown || shown.error().code != ErrorCode::device ? shown : recover_from(shown.error());
}

Result<bool> Window::draw_world(double time) {
  return editor_->viewport.draw(time, [&](const Scene& scene, const RenderOptions& options, Frame& target_frame) {
    return guarded([&] { return presenter_->draw(scene, options, editor_->viewport.navigator.size, target_frame); });
  });
}

Result<void> Window::show_traced() {
  const std::optional<Result<Image>> traced = editor_->viewport.refiner.take();
  if (!traced) return {};
  frames_owed_ = std::max(frames_owed_, 1);
  if (!*traced) return recover_from(traced->error());
  const Result<void> shown = presenter_->show(**traced, editor_->viewport.navigator.size);
  return shown ? shown : recover_from(shown.error());
}

Result<Window::FrameTimes> Window::frame() {
  const double start = now();
  // Input that comes just after a dialog opens must wait until the dialog has the focus.
  if (input_delay_frames_ == 0 && events_->take(density_)) frames_owed_ = kSettlingFrames;
  input_delay_frames_ = std::max(input_delay_frames_ - 1, 0);
  if (events_->take_pause()) frames_owed_ = input_delay_frames_ = kSettlingFrames;
  CAIRN_TRY(fit());
  if (editor_->update(start)) frames_owed_ = std::max(frames_owed_, kSettlingFrames - 1);
  if (std::exchange(was_asking_, editor_->files.asking()) != was_asking_)
    frames_owed_ = input_delay_frames_ = kSettlingFrames;
  if (const std::string title = title_of(*editor_); std::exchange(title_, title) != title)
    SDL_SetWindowTitle(window_, title.c_str());
  const double updated = now();
  FrameTimes times{.editor = 1000 * (updated - start)};
  if (!is_visible()) return times;

  // Typing takes a frame for each key, and must not wait for a resting view to be refined.
  const bool is_typing = input_delay_frames_ > 0 ||
                         (ImGui::GetIO().WantTextInput && SDL_HasEvents(SDL_KEYDOWN, SDL_TEXTINPUT) == SDL_TRUE);
  const Result<bool> drew = is_typing && editor_->viewport.due() > 0 ? Result<bool>(false) : draw_world(updated);
  if (!drew) CAIRN_TRY(recover_from(drew.error()));
  CAIRN_TRY(show_traced());
  if (drew == false && frames_owed_ == 0) return times;
  times.world = drew == true ? 1000 * (now() - updated) : 0;

  frames_owed_ = std::max(frames_owed_ - 1, 0);
  CAIRN_TRY(draw_panels());
  // A key or a button that is held on a panel repeats.
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDown[0] || std::ranges::count(io.KeysDown, true) > 0) frames_owed_ = kSettlingFrames;
  last_frame_ = start;
  times.whole = 1000 * (now() - start);
  if (times.world > 0) times_ = times;
  return times;
}

void Window::sleep() const {
  constexpr double kShortestFrame = 1.0 / 240;
  if (const double early = last_frame_ + kShortestFrame - now(); early > 0)
    SDL_Delay(static_cast<Uint32>(1000 * early));
  double due = editor_->due();
  if (is_visible()) due = frames_owed_ > 0 ? 0 : std::min(due, editor_->viewport.due());
  if (const double wait = due - now(); wait > 0)
    SDL_WaitEventTimeout(nullptr, static_cast<int>(std::ceil(1000 * wait)));
}

Result<void> Window::run() {
  while (true) {
    CAIRN_TRY(frame());
    if (editor_->files.quitting) return {};
    sleep();
  }
}

}  // namespace cairn::editor
