// The only file that includes OpenEXR, which reports errors by exceptions.

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfVersion.h>
#include <half.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/cursor.hpp"
#include "base/file.hpp"
#include "cairn/image_files.hpp"
#include "cairn/render.hpp"
#include "formats/common/check_raster.hpp"
#include "image/decoders.hpp"

namespace cairn {
namespace {

/// OpenEXR seeks back to write its table of rows, which a pipe cannot do, so the file is made in memory.
class ExrOutput final : public Imf::OStream {
 public:
  ExrOutput() : Imf::OStream("") {}

  void write(const char* bytes, int count) override {
    bytes_.replace(at_, count, bytes, count);
    at_ += count;
  }
  std::uint64_t tellp() override { return at_; }
  void seekp(std::uint64_t at) override { at_ = at; }

  std::string_view bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::size_t at_ = 0;
};

class ExrInput final : public Imf::IStream {
 public:
  explicit ExrInput(Bytes file) : Imf::IStream(""), file_(as_text(file)) {}

  bool read(char* out, int count) override {
    if (count < 0 || at_ > file_.size() || static_cast<std::size_t>(count) > file_.size() - at_)
      throw Iex::InputExc("It is cut short.");
    at_ += file_.copy(out, count, at_);
    return at_ < file_.size();
  }
  std::uint64_t tellg() override { return at_; }
  void seekg(std::uint64_t at) override { at_ = at; }

 private:
  std::string_view file_;
  std::uint64_t at_ = 0;
};

/// Collects the channels of a file that is being written.
struct ExrChannels {
  /// `values` has a number for each name, for each pixel. Nothing is added if it is empty.
  template <typename T>
  void add(const std::vector<T>& values, Imf::PixelType type, std::initializer_list<const char*> names) {
    if (values.empty()) return;
    const std::size_t bytes = type == Imf::HALF ? sizeof(Imath::half) : sizeof(float);
    const char* first = reinterpret_cast<const char*>(values.data());
    for (const char* name : names) {
      header.channels().insert(name, Imf::Channel(type));
      slices.insert(name, Imf::Slice::Make(type, first, header.dataWindow(), bytes * names.size()));
      first += bytes;
    }
  }

  Imf::Header header;
  Imf::FrameBuffer slices;
};

template <typename T>
std::vector<Imath::half> half_triples(const Raster<T>& raster) {
  std::vector<Imath::half> halves;
  halves.reserve(3 * raster.pixels.size());
  for (const T& pixel : raster.pixels) halves.insert(halves.end(), {pixel.r, pixel.g, pixel.b});
  return halves;
}

/// Checks that the attributes from `input` on lie within the file. OpenEXR reads some types without regard to their
/// stated size, and would take whatever follows a wrong one for the size of the next.
Result<void> check_exr_attributes(Bytes file, Cursor input, int version) {
  const auto take_name = [&] {
    std::string name;
    for (char letter = input.read<char>(); letter != 0; letter = input.read<char>()) name += letter;
    return name;
  };
  ExrInput stream(file);
  while (!take_name().empty()) {
    const std::string type = take_name();
    const auto size = input.read<std::uint32_t>();
    stream.seekg(input.offset());
    input.skip(size);
    if (input.overran() || !Imf::Attribute::knownType(type.c_str())) continue;
    const std::unique_ptr<Imf::Attribute> value(Imf::Attribute::newAttribute(type.c_str()));
    value->readValueFrom(stream, static_cast<int>(size), version);
    if (stream.tellg() != input.offset()) return fail(ErrorCode::damaged, "an attribute has the wrong length");
  }
  if (input.overran()) return fail(ErrorCode::damaged, "the picture is cut short");
  return {};
}

/// Reads the header, and checks the sizes in it before OpenEXR allocates memory by them.
Result<Imf::Header> checked_exr_header(Bytes file, std::int64_t max_pixels) {
  constexpr std::int64_t kMostChannels = 128;
  Cursor input(file);
  input.skip(4);
  auto version = input.read<int>();
  if (Imf::isMultiPart(version) || Imf::isNonImage(version))
    return fail(ErrorCode::unsupported, "this EXR file is deep or has several parts; save it as a plain RGB image");
  Imf::Header header;  // Making one registers the types of attributes.
  CAIRN_TRY(check_exr_attributes(file, input, version));
  ExrInput stream(file);
  stream.seekg(input.offset());
  header.readFrom(stream, version);
  header.sanityCheck(Imf::isTiled(version));
  const Imath::V2i last = header.dataWindow().size();
  CAIRN_TRY(check_map_size(last.x + std::int64_t{1}, last.y + std::int64_t{1}, max_pixels));
  if (header.hasTileDescription())
    CAIRN_TRY(check_map_size(header.tileDescription().xSize, header.tileDescription().ySize, max_pixels / 8));
  std::int64_t channels = 0;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) ++channels;
  if (channels > kMostChannels)
    return fail(ErrorCode::too_large, "the picture passes the limit of {} channels", kMostChannels);
  if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
    return fail(ErrorCode::unsupported, "this is a cube map; convert it to an equirectangular one");
  return header;
}

/// Returns the prefix of the colour channels: none, or else that of Blender's combined pass.
std::optional<std::string> exr_color_layer(const Imf::ChannelList& channels) {
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    if (name == "R" || name == "G" || name == "B") return "";
  }
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    if (name.ends_with("Combined.R")) return name.substr(0, name.size() - 1);
  }
  return std::nullopt;
}

Result<Raster<Radiance>> read_exr_pixels(Bytes file, const Imf::Header& header) {
  const std::optional<std::string> layer = exr_color_layer(header.channels());
  if (!layer && header.channels().findChannel("Y") == nullptr)
    return fail(ErrorCode::unsupported, "this EXR file has no channels named R, G and B, or Y");
  const Imath::Box2i& window = header.dataWindow();
  const Size size{window.size().x + 1, window.size().y + 1};
  Raster<Radiance> map{size, std::vector<Radiance>(static_cast<std::size_t>(size.width) * size.height)};
  ExrInput stream(file);
  if (layer) {
    Imf::InputFile input(stream, 0);
    Imf::FrameBuffer slices;
    Radiance& first = map.pixels.front();
    for (const auto& [name, value] : {std::pair('R', &first.r), {'G', &first.g}, {'B', &first.b}})
      slices.insert(*layer + name, Imf::Slice::Make(Imf::FLOAT, value, window, sizeof(Radiance)));
    input.setFrameBuffer(slices);
    input.readPixels(window.min.y, window.max.y);
    return map;
  }
  // This interface converts luminance and chroma, but only to half floats.
  Imf::RgbaInputFile input(stream, 0);
  std::vector<Imf::Rgba> halves(map.pixels.size());
  input.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, size.width);
  input.readPixels(window.min.y, window.max.y);
  std::ranges::transform(halves, map.pixels.begin(),
                         [](const Imf::Rgba& texel) { return Radiance{texel.r, texel.g, texel.b}; });
  return map;
}

}  // namespace

Result<void> write_exr(const Frame& frame, const std::filesystem::path& path) {
  CAIRN_TRY(check_raster(frame.radiance, path));
  const std::size_t count = frame.radiance.pixels.size();
  for (const std::size_t other :
       {frame.alpha.pixels.size(), frame.depth.pixels.size(), frame.albedo.pixels.size(), frame.normal.pixels.size()}) {
    if (other != 0 && other != count)
      return fail(ErrorCode::invalid_argument, "{}: the frame's layers differ in size", path.string());
  }
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path));
  const std::vector<Imath::half> albedo = half_triples(frame.albedo);
  const std::vector<Imath::half> normal = half_triples(frame.normal);
  ExrOutput stream;
  try {
    ExrChannels channels{Imf::Header(frame.radiance.size.width, frame.radiance.size.height)};
    channels.header.zipCompressionLevel() = 2;
    channels.add(frame.radiance.pixels, Imf::FLOAT, {"R", "G", "B"});
    channels.add(frame.alpha.pixels, Imf::FLOAT, {"A"});
    channels.add(frame.depth.pixels, Imf::FLOAT, {"Z"});
    channels.add(albedo, Imf::HALF, {"albedo.R", "albedo.G", "albedo.B"});
    channels.add(normal, Imf::HALF, {"normal.X", "normal.Y", "normal.Z"});
    Imf::OutputFile output(stream, channels.header, 0);
    output.setFrameBuffer(channels.slices);
    output.writePixels(frame.radiance.size.height);
  } catch (const Iex::BaseExc& error) {
    return fail(ErrorCode::io, "{}: cannot encode an EXR file: {}", path.string(), error.what());
  }
  CAIRN_TRY(file.write(stream.bytes()));
  return file.commit();
}

Result<Raster<Radiance>> decode_exr(Bytes file, std::int64_t max_pixels) {
  try {
    CAIRN_ASSIGN(const Imf::Header header, checked_exr_header(file, max_pixels));
    return read_exr_pixels(file, header);
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    // OpenEXR starts with the file's name in quotes, which is empty here.
    constexpr std::string_view kNoName = "\"\". ";
    std::string_view cause = error.what();
    if (const std::size_t at = cause.rfind(kNoName); at != std::string_view::npos)
      cause.remove_prefix(at + kNoName.size());
    return fail(ErrorCode::damaged, "the EXR file cannot be read: {}", cause);
  }
}

}  // namespace cairn
