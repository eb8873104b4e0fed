#include "work/picture.hpp"

#include <algorithm>

#include "cairn/image_files.hpp"
#include "common/gif_limit.hpp"
#include "common/turntable.hpp"
#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

bool has_extension(const Path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_cased(path.extension().string())) != 0;
}

Result<void> write_still(const Frame& frame, const Path& path) {
  if (has_extension(path, {".exr"})) return write_exr(frame, path);
  return has_extension(path, {".png"}) ? write_png(frame.image, path) : write_jpeg(frame.image, path);
}

}  // namespace

Result<void> draw_in_full(std::unique_ptr<FrameRenderer>& renderer, const Scene& scene, const RenderOptions& options,
                          Frame& frame) {
  Result<void> drawn = renderer->draw(scene, options, frame);
  const std::optional<GpuStatistics> gpu = renderer->status().gpu;
  if (!gpu || (drawn ? gpu->coarsening <= 1 : drawn.error().code == ErrorCode::cancelled)) return drawn;
  renderer = std::make_unique<Renderer>();
  return renderer->draw(scene, options, frame);
}

Result<std::vector<Path>> files_of(const Picture& picture) {
  const Path& path = picture.path;
  const bool is_still = has_extension(path, {".png", ".jpg", ".jpeg", ".exr"});
  if (picture.frames == 0 ? is_still : has_extension(path, {".mp4", ".gif"})) return std::vector{path};
  if (!is_still) {
    return failure(ErrorCode::invalid_argument, "{}: the name must end in {}.png, .jpg or .exr", path.string(),
                   picture.frames > 0 ? ".mp4, .gif, " : "");
  }
  std::vector<Path> files;
  files.reserve(picture.frames);
  for (int frame = 0; frame < picture.frames; ++frame)
    files.push_back(path.parent_path() /
                    fmt::format("{}_{:04}{}", path.stem().string(), frame, path.extension().string()));
  return files;
}

Result<void> write_picture(Scene scene, const Picture& picture, std::unique_ptr<FrameRenderer> renderer,
                           const ProgressCallback& progress) {
  CAIRN_ASSIGN(const std::vector<Path> files, files_of(picture));
  if (std::error_code error; !is_directory(absolute(picture.path).parent_path(), error))
    return failure(ErrorCode::io, "{}: there is no such folder", picture.path.string());
  RenderOptions options = picture.options;
  options.radiance = options.depth = options.path.layers = has_extension(picture.path, {".exr"});
  options.time_step = 1 / VideoOptions{}.fps;
  if (has_extension(picture.path, {".gif"})) CAIRN_TRY(cli::check_gif_size(picture.path, options.size, picture.frames));
  std::optional<VideoWriter> video;
  if (has_extension(picture.path, {".mp4", ".gif"})) {
    CAIRN_ASSIGN(video, VideoWriter::create(picture.path, {options.size}));
  }
  const int count = std::max(picture.frames, 1);
  const Camera first = options.camera.value_or(Camera{});
  Frame frame;
  for (int number = 0; number < count; ++number) {
    if (number > 0) options.camera = cli::turned_camera(first, static_cast<double>(number) / count);
    if (picture.plays) CAIRN_TRY(scene.set_time(number * options.time_step));
    options.progress = [&](const Progress& own) { return progress({own.stage, (number + own.fraction) / count}); };
    CAIRN_TRY(draw_in_full(renderer, scene, options, frame));
    CAIRN_TRY(video ? video->add(frame.image) : write_still(frame, files[number]));
  }
  return video ? video->finish() : Result<void>();
}

}  // namespace cairn::editor
