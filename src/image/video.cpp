#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/staging_folder.hpp"
#include "base/text.hpp"
#include "cairn/image_files.hpp"
#include "formats/common/check_raster.hpp"
#include "platform/child_process.hpp"

namespace cairn {
namespace {

using FfmpegWords = std::vector<std::string>;

/// Returns the ways to encode a format, the best first. Some distributions build ffmpeg without x264.
std::vector<FfmpegWords> ffmpeg_encodings(bool is_gif) {
  // Ordered dithering stays still where the image does, so it neither crawls nor swells the file.
  if (is_gif) {
    return {{"-filter_complex", "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4", "-loop",
             "0", "-f", "gif"}};
  }
  // Left alone, ffmpeg converts with the BT.601 matrix and tags nothing, while players assume BT.709.
  constexpr const char* kFilters =
      "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,format=yuv420p,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  std::vector<FfmpegWords> encodings{{"-c:v", "libx264", "-crf", "17"}, {"-c:v", "libopenh264", "-b:v", "20M"}};
  for (FfmpegWords& words : encodings) {
    words.insert(words.end(), {"-vf", kFilters, "-color_range", "tv", "-colorspace", "bt709", "-color_primaries",
                               "bt709", "-color_trc", "iec61966-2-1", "-movflags", "+faststart", "-f", "mp4"});
  }
  return encodings;
}

/// Grows an image by repeating its last column and row.
Image padded_to(const Image& image, Size size) {
  Image padded{size};
  padded.pixels.reserve(static_cast<std::size_t>(size.width) * size.height);
  for (int y = 0; y < size.height; ++y) {
    const Pixel* row = &image.at(0, std::min(y, image.size.height - 1));
    padded.pixels.insert(padded.pixels.end(), row, row + image.size.width);
    padded.pixels.insert(padded.pixels.end(), size.width - image.size.width, row[image.size.width - 1]);
  }
  return padded;
}

Result<void> check_video(const std::filesystem::path& path, const std::string& extension, const VideoOptions& options) {
  constexpr auto kBad = ErrorCode::invalid_argument;
  constexpr int kMostSide = 16384;
  const auto [width, height] = options.size;
  if (extension != ".mp4" && extension != ".gif")
    return fail(kBad, "{}: a video's name must end in .mp4 or .gif", path.string());
  if (std::min(width, height) < 1 || std::max(width, height) > kMostSide)
    return fail(kBad, "{}: a video has from 1 to {} pixels a side, not {}x{}", path.string(), kMostSide, width, height);
  // Browsers slow down a GIF whose frames last less than 0.02 s.
  const double most_fps = extension == ".gif" ? 50 : 1000;
  if (options.fps >= 0.01 && options.fps <= most_fps) return {};
  return fail(kBad, "{}: it can have from 0.01 to {} frames a second, not {}", path.string(), most_fps, options.fps);
}

}  // namespace

struct VideoWriter::State {
  std::filesystem::path encoded() const { return staging.path() / (is_gif ? "video.gif" : "video.mp4"); }
  std::filesystem::path log() const { return staging.path() / "log"; }

  /// H.264 keeps colour at half the resolution, so it needs even sizes.
  Size encoded_size() const {
    const auto [width, height] = options.size;
    return is_gif ? options.size : Size{width + width % 2, height + height % 2};
  }

  Result<void> start(const FfmpegWords& encoding) {
    const auto [width, height] = encoded_size();
    // Without -xerror, ffmpeg 5 exits with 0 when it cannot write the end of the file.
    FfmpegWords words{"ffmpeg", "-hide_banner", "-loglevel", "error", "-xerror", "-y"};
    words.insert(words.end(), {"-f", "rawvideo", "-pix_fmt", "rgba", "-video_size", fmt::format("{}x{}", width, height),
                               "-framerate", fmt::format("{}", options.fps), "-i", "pipe:0"});
    words.insert(words.end(), encoding.begin(), encoding.end());
    words.push_back(encoded().string());  // It is absolute, so ffmpeg cannot take it for an option or a protocol.
    std::error_code ignored;
    remove(encoded(), ignored);
    if (ffmpeg.start(std::move(words), log())) return {};
    const std::string cause = errno == ENOENT ? "it is not on the PATH" : std::generic_category().message(errno);
    return fail(ErrorCode::unsupported,
                "{}: a video needs the program ffmpeg, but {}; install it, or write numbered .png frames",
                path.string(), cause);
  }

  Result<void> send(const Image& image) {
    const Image padded = padded_to(image, encoded_size());
    if (ffmpeg.write(
            {reinterpret_cast<const std::uint8_t*>(padded.pixels.data()), padded.pixels.size() * sizeof(Pixel)}))
      return {};
    ffmpeg.finish();
    return failure();
  }

  Result<void> stop() { return ffmpeg.finish() && !peek_file(encoded(), 1).empty() ? Result<void>() : failure(); }

  /// Quotes the first line that ffmpeg printed, which has the cause.
  Result<void> failure() const {
    const Buffer printed = peek_file(log(), 400);
    const std::string_view line = as_text(printed).substr(0, as_text(printed).find_first_of("\r\n"));
    // The log lies on the same disk as the video, so a full disk may leave it empty.
    std::error_code unknown;
    const char* silence = space(staging.path(), unknown).available == 0 ? "the disk is full" : "it gave no reason";
    return fail(ErrorCode::io, "{}: ffmpeg failed: {}", path.string(), line.empty() ? silence : line);
  }

  Result<void> try_out(const FfmpegWords& encoding) {
    CAIRN_TRY(start(encoding));
    CAIRN_TRY(send({{1, 1}, {Pixel{}}}));
    return stop();
  }

  std::filesystem::path path;
  VideoOptions options;
  bool is_gif;
  OutputFile file;
  StagingFolder staging;
  ChildProcess ffmpeg{};  // It is killed before the folder is removed.
  bool has_frames = false;
};

VideoWriter::VideoWriter(std::unique_ptr<State> state) : state_(std::move(state)) {}
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;
VideoWriter::~VideoWriter() = default;

Result<VideoWriter> VideoWriter::create(const std::filesystem::path& path, const VideoOptions& options) {
  const std::string extension = lower_case(path.extension().string());
  CAIRN_TRY(check_video(path, extension, options));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  std::error_code ignored;
  auto staging = StagingFolder::create(absolute(path, ignored).parent_path());
  if (!staging) return fail(staging.error().code, "{}: {}", path.string(), staging.error().message);
  // NOLINTNEXTLINE(modernize-make-unique): Clang before 16 cannot initialise an aggregate with parentheses.
  std::unique_ptr<State> state(new State{path, options, extension == ".gif", std::move(file), std::move(*staging)});

  Error first_error;
  for (const FfmpegWords& encoding : ffmpeg_encodings(state->is_gif)) {
    const Result<void> tried = state->try_out(encoding);
    if (tried) {
      CAIRN_TRY(state->start(encoding));
      return VideoWriter(std::move(state));
    }
    if (first_error.message.empty()) first_error = tried.error();
  }
  return first_error;
}

Result<void> VideoWriter::add(const Image& image) {
  CAIRN_TRY(check_raster(image, state_->path));
  if (image.size != state_->options.size)
    return fail(ErrorCode::invalid_argument, "{}: a frame differs in size from the video", state_->path.string());
  state_->has_frames = true;
  return state_->send(image);
}

Result<void> VideoWriter::finish() {
  if (!std::exchange(state_->has_frames, false))
    return fail(ErrorCode::invalid_argument, "{}: the video has no frames", state_->path.string());
  CAIRN_TRY(state_->stop());
  const Descriptor encoded = Descriptor::open(state_->encoded());
  Buffer piece(1 << 20);
  while (true) {
    const std::optional<std::size_t> count = encoded.read(piece);
    if (!count) return fail(ErrorCode::io, "{}: cannot read what ffmpeg wrote", state_->path.string());
    if (*count == 0) return state_->file.commit();
    CAIRN_TRY(state_->file.write(Bytes(piece).first(*count)));
  }
}

}  // namespace cairn
