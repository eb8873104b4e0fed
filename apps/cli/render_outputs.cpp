#include "render_outputs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/gif_limit.hpp"
#include "platform/names.hpp"

namespace cairn::cli {
namespace {

/// A path with one of `extensions`, in any letter case. `listed` names them in the message.
Value<std::filesystem::path> image_path_value(const std::vector<std::string>& extensions, const std::string& listed) {
  return {"OUT" + extensions.front(), [=](std::string_view text) -> Result<std::filesystem::path> {
            std::filesystem::path path(text);
            if (word_value(extensions).parse(path.extension().string())) return path;
            return usage_error(fmt::format("expected a file name that ends in {}, not '{}'", listed, text));
          }};
}

}  // namespace

void RenderOutputs::declare(Options& options) {
  options.add("-o,--output", output_,
              image_path_value({".png", ".jpg", ".jpeg", ".exr", ".pfm", ".mp4", ".gif"},
                               ".png, .jpg, .exr, .pfm, .mp4 or .gif"),
              "A .png or .jpg; linear radiance as .exr or .pfm; or a sequence as .mp4 or .gif, through ffmpeg");
  options.add("--depth", depth_, image_path_value({".pfm"}, ".pfm"), "Write each pixel's distance along the view axis");
}

RenderOutputs::Kind RenderOutputs::kind() const {
  const auto by_extension = choice_value<Kind>({{".png", Kind::png},
                                                {".jpg", Kind::jpeg},
                                                {".jpeg", Kind::jpeg},
                                                {".exr", Kind::exr},
                                                {".pfm", Kind::pfm},
                                                {".mp4", Kind::mp4},
                                                {".gif", Kind::gif}});
  return by_extension.parse(output_.value_or("").extension().string()).value_or(Kind::none);
}

bool RenderOutputs::is_video() const { return kind() == Kind::mp4 || kind() == Kind::gif; }

Result<void> RenderOutputs::check(Size size, bool transparent) const {
  if (!output_ && !depth_) return usage_error("nothing to write: give -o OUT.png, --depth OUT.pfm or both");
  if (!output_) return {};
  const std::string name = output_->string();
  const auto refuse = [&](std::string_view why) { return usage_error(fmt::format("{}: {}", name, why)); };
  std::error_code error;
  if (depth_ && resolved_so_far("." / *output_, error) == resolved_so_far("." / *depth_, error) && !error)
    return refuse("-o and --depth name the same file");
  if (transparent && (kind() == Kind::jpeg || kind() == Kind::pfm || kind() == Kind::mp4))
    return refuse("this format has no alpha for --background transparent; write .png or .exr");
  if (kind() == Kind::jpeg && std::max(size.width, size.height) > kMaxJpegSide)
    return refuse(fmt::format("a JPEG has at most {} pixels a side", kMaxJpegSide));
  if (is_video() && !sequence_->given()) return refuse("a video needs a sequence: give --orbit, --path or --animate");
  if (is_video() && sequence_->is_sharded())
    return refuse("--shard cannot divide a video; write numbered .png frames, and join them with ffmpeg");
  return {};
}

void RenderOutputs::request(RenderOptions& settings) const {
  settings.color = output_.has_value();
  settings.radiance = kind() == Kind::exr || kind() == Kind::pfm;
  settings.depth = depth_ || kind() == Kind::exr;
  settings.path.layers = kind() == Kind::exr;
}

std::vector<std::filesystem::path> RenderOutputs::files(std::size_t number) const {
  std::vector<std::filesystem::path> paths;
  if (output_) paths.push_back(is_video() ? *output_ : sequence_->numbered(*output_, number));
  if (depth_) paths.push_back(sequence_->numbered(*depth_, number));
  return paths;
}

Result<void> RenderOutputs::check_folders() const {
  for (const auto& path : {output_, depth_}) {
    if (!path || !path->has_parent_path()) continue;
    std::error_code error;
    if (sequence_->given()) create_directories(path->parent_path(), error);
    if (!is_directory(path->parent_path(), error)) return usage_error(path->string() + ": there is no such folder");
  }
  return {};
}

Result<void> RenderOutputs::check_names(const std::filesystem::path& input,
                                        std::span<const std::filesystem::path> sources, std::size_t first,
                                        std::size_t end) const {
  for (std::size_t frame = first; frame < end; ++frame) {
    for (const std::filesystem::path& path : files(frame)) {
      std::error_code error;
      if (!exists(path, error)) continue;
      if (is_directory(path, error)) return usage_error(path.string() + ": cannot write it: it is a folder");
      if (std::ranges::any_of(sources, [&](const auto& source) { return equivalent(path, source, error); }))
        return usage_error(
            fmt::format("{}: {} is read from this file; choose another name", path.string(), input.string()));
    }
  }
  return {};
}

Result<void> RenderOutputs::start(Size size, std::size_t frames) {
  if (!output_ || !is_video()) return {};
  if (kind() == Kind::gif) CAIRN_TRY(check_gif_size(*output_, size, frames));
  CAIRN_ASSIGN(video_, VideoWriter::create(*output_, {size, sequence_->fps()}));
  return {};
}

Result<void> RenderOutputs::write_image(const Frame& frame, const std::filesystem::path& path) {
  if (video_) return video_->add(frame.image);
  switch (kind()) {
    case Kind::jpeg: return write_jpeg(frame.image, path);
    case Kind::exr: return write_exr(frame, path);
    case Kind::pfm: return write_pfm(frame.radiance, path);
    default: return write_png(frame.image, path);
  }
}

Result<void> RenderOutputs::write(const Frame& frame, std::size_t number) {
  const std::vector<std::filesystem::path> paths = files(number);
  if (output_) CAIRN_TRY(write_image(frame, paths.front()));
  return depth_ ? write_pfm(frame.depth, paths.back()) : Result<void>();
}

Result<void> RenderOutputs::finish() { return video_ ? video_->finish() : Result<void>(); }

std::vector<std::string> RenderOutputs::names(std::size_t first, std::size_t end) const {
  const std::vector<std::filesystem::path> from = files(first);
  const std::vector<std::filesystem::path> to = files(end - 1);
  std::vector<std::string> texts;
  texts.reserve(from.size());
  for (std::size_t i = 0; i < from.size(); ++i)
    texts.push_back(from[i] == to[i] ? from[i].string() : fmt::format("{} to {}", from[i].string(), to[i].string()));
  return texts;
}

}  // namespace cairn::cli
