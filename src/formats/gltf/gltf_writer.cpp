#include "formats/gltf/gltf_writer.hpp"

#include <meshoptimizer.h>

#include <glm/gtc/quaternion.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "formats/common/images.hpp"
#include "formats/mesh_export/sidecars.hpp"

namespace cairn {
namespace {

using GltfJson = nlohmann::json;

// The numbers that glTF takes from OpenGL.
constexpr int kGlUnsignedShort = 5123;
constexpr int kGlFloat = 5126;
constexpr int kGlNearest = 9728;
constexpr int kGlNearestMipmapLinear = 9986;
constexpr int kGlClampToEdge = 33071;
constexpr int kGlArrayBuffer = 34962;
constexpr int kGlElementArrayBuffer = 34963;

constexpr const char* kMeshopt = "EXT_meshopt_compression";

constexpr std::uint64_t padded(std::uint64_t bytes) { return (bytes + 3) / 4 * 4; }

template <typename T>
Bytes bytes_of(const T& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()), values.size() * sizeof values[0]};
}

GltfJson json_of(Vec3d v) { return {v.x, v.y, v.z}; }

std::pair<glm::vec3, glm::vec3> range_of(const std::vector<glm::vec3>& points) {
  std::pair range{points.front(), points.front()};
  for (const glm::vec3 point : points) range = {glm::min(range.first, point), glm::max(range.second, point)};
  return range;
}

Buffer meshopt_encoded(Bytes bytes, std::size_t stride, bool indices) {
  const std::size_t count = bytes.size() / stride;
  Buffer packed(indices ? meshopt_encodeIndexBufferBound(count, 0x10000)
                        : meshopt_encodeVertexBufferBound(count, stride));
  // The extension allows only these versions of the encodings, and the library's settings are process-wide.
  [[maybe_unused]] static const bool chosen = (meshopt_encodeVertexVersion(0), meshopt_encodeIndexVersion(1), true);
  packed.resize(indices ? meshopt_encodeIndexBuffer(packed.data(), packed.size(),
                                                    reinterpret_cast<const std::uint16_t*>(bytes.data()), count)
                        : meshopt_encodeVertexBuffer(packed.data(), packed.size(), bytes.data(), count, stride));
  return packed;
}

}  // namespace

class GltfFile::Writer {
 public:
  /// `sidecars` is null for a .glb file. Otherwise `data` is among them, as `data_name`.
  Writer(std::filesystem::path path, bool compress, OutputFile file, OutputFile data,
         std::unique_ptr<Sidecars> sidecars, std::string data_name)
      : path_(std::move(path)),
        compress_(compress),
        file_(std::move(file)),
        data_(std::move(data)),
        sidecars_(std::move(sidecars)),
        data_name_(std::move(data_name)) {}

  Result<Part> add_piece(const Piece& piece) {
    std::optional<std::size_t> atlas;
    if (!piece.atlas.empty()) {
      CAIRN_ASSIGN(atlas, add_texture(piece.atlas, false));
    }
    GltfJson primitives;
    for (const Primitive& primitive : piece.primitives) {
      CAIRN_ASSIGN(GltfJson entry, add_geometry(primitive));
      CAIRN_ASSIGN(
          entry["material"],
          material_for(primitive.finish, primitive.finish.source == ColorSource::atlas ? atlas : std::nullopt));
      primitives.push_back(std::move(entry));
    }
    return Part{add("meshes", {{"primitives", std::move(primitives)}}), piece.origin};
  }

  void add_node(const std::string& name, std::span<const Level> levels, std::span<const double> thresholds) {
    const std::size_t finest = add_level(name, levels.front());
    json_["scenes"][0]["nodes"].push_back(finest);
    if (levels.size() == 1) return;
    GltfJson ids;
    for (std::size_t i = 1; i < levels.size(); ++i)
      ids.push_back(add_level(fmt::format("{}_LOD{}", name, i), levels[i]));
    GltfJson& node = json_["nodes"][finest];
    extension(node, "MSFT_lod")["ids"] = std::move(ids);
    GltfJson& coverage = node["extras"]["MSFT_screencoverage"];
    for (const double threshold : thresholds) coverage.push_back(threshold);
    coverage.push_back(0);  // The last level is never culled.
  }

  Result<void> commit() {
    json_["asset"] = {{"version", "2.0"}, {"generator", "Cairn"}};
    json_["scene"] = 0;
    if (size_ != 0) add("buffers", {{"byteLength", size_}});
    if (unpacked_size_ != 0) {
      extension(json_["buffers"][add("buffers", {{"byteLength", unpacked_size_}})], kMeshopt)["fallback"] = true;
      json_["extensionsRequired"].push_back(kMeshopt);
    }
    if (!extensions_.empty()) json_["extensionsUsed"] = extensions_;
    // Names come from users' files, and may not be UTF-8.
    const auto text = [&] { return json_.dump(-1, ' ', false, GltfJson::error_handler_t::replace); };
    if (sidecars_ == nullptr) return write_glb(text()).and_then([&] { return file_.commit(); });
    if (size_ != 0) CAIRN_TRY(data_.commit());
    return sidecars_->commit(file_, [&](const std::string& prefix) {
      if (size_ != 0) json_["buffers"][0]["uri"] = uri_for(prefix + data_name_);
      return text() + '\n';
    });
  }

 private:
  std::size_t add(const char* list, GltfJson item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
  }

  GltfJson& extension(GltfJson& owner, const char* name) {
    extensions_.insert(name);
    return owner["extensions"][name];
  }

  /// Appends to the buffer, and returns the members of a buffer view for those bytes.
  Result<GltfJson> append(Bytes bytes) {
    GltfJson place{{"buffer", 0}, {"byteOffset", size_}, {"byteLength", bytes.size()}};
    size_ += padded(bytes.size());
    if (std::max(size_, unpacked_size_) > kMaxGltfBytes) return too_large_for_gltf(path_);
    CAIRN_TRY(data_.write(bytes));
    CAIRN_TRY(data_.write(std::string(padded(bytes.size()) - bytes.size(), '\0')));
    return place;
  }

  Result<std::size_t> add_accessor(Bytes bytes, std::size_t stride) {
    const bool indices = stride == sizeof(std::uint16_t);
    const std::size_t count = bytes.size() / stride;
    GltfJson view;
    if (compress_) {
      view = {{"buffer", 1}, {"byteOffset", unpacked_size_}, {"byteLength", bytes.size()}};
      unpacked_size_ += padded(bytes.size());
      CAIRN_ASSIGN(GltfJson packed, append(meshopt_encoded(bytes, stride, indices)));
      packed.update({{"byteStride", stride}, {"count", count}, {"mode", indices ? "TRIANGLES" : "ATTRIBUTES"}});
      extension(view, kMeshopt) = std::move(packed);
    } else {
      CAIRN_ASSIGN(view, append(bytes));
    }
    view["target"] = indices ? kGlElementArrayBuffer : kGlArrayBuffer;
    if (!indices) view["byteStride"] = stride;
    return add("accessors", {{"bufferView", add("bufferViews", std::move(view))},
                             {"componentType", indices ? kGlUnsignedShort : kGlFloat},
                             {"count", count},
                             {"type", indices ? "SCALAR" : fmt::format("VEC{}", stride / sizeof(float))}});
  }

  Result<GltfJson> add_geometry(const Primitive& primitive) {
    GltfJson entry;
    GltfJson& attributes = entry["attributes"];
    CAIRN_ASSIGN(attributes["POSITION"], add_accessor(bytes_of(primitive.positions), sizeof(glm::vec3)));
    const auto [low, high] = range_of(primitive.positions);
    json_["accessors"].back().update({{"min", json_of(low)}, {"max", json_of(high)}});
    CAIRN_ASSIGN(attributes["NORMAL"], add_accessor(bytes_of(primitive.normals), sizeof(glm::vec3)));
    if (!primitive.uvs.empty()) {
      CAIRN_ASSIGN(attributes["TEXCOORD_0"], add_accessor(bytes_of(primitive.uvs), sizeof(glm::vec2)));
    }
    if (!primitive.colors.empty()) {
      CAIRN_ASSIGN(attributes["COLOR_0"], add_accessor(bytes_of(primitive.colors), sizeof(glm::vec3)));
    }
    CAIRN_ASSIGN(entry["indices"], add_accessor(bytes_of(primitive.indices), sizeof(std::uint16_t)));
    return entry;
  }

  /// An atlas has no mipmaps, because its pieces would bleed together.
  Result<std::size_t> add_texture(Bytes png, bool repeats) {
    CAIRN_ASSIGN(GltfJson view, append(png));
    GltfJson sampler{{"magFilter", kGlNearest}, {"minFilter", repeats ? kGlNearestMipmapLinear : kGlNearest}};
    if (!repeats) sampler["wrapS"] = sampler["wrapT"] = kGlClampToEdge;
    std::optional<std::size_t>& known = samplers_[repeats ? 1 : 0];
    if (!known) known = add("samplers", std::move(sampler));
    const std::size_t image =
        add("images", {{"bufferView", add("bufferViews", std::move(view))}, {"mimeType", "image/png"}});
    return add("textures", {{"source", image}, {"sampler", *known}});
  }

  Result<std::size_t> texture_for(const Image& image) {
    if (const auto known = textures_.find(&image); known != textures_.end()) return known->second;
    CAIRN_ASSIGN(const Buffer png, encode_png(image, PngEffort::small));
    CAIRN_ASSIGN(textures_[&image], add_texture(png, true));
    return textures_[&image];
  }

  Result<std::size_t> material_for(const Finish& finish, std::optional<std::size_t> texture) {
    if (finish.texture != nullptr) {
      CAIRN_ASSIGN(texture, texture_for(*finish.texture));
    }
    if (const auto known = materials_.find({finish, texture}); known != materials_.end()) return known->second;
    const Vec3d color(linear_color({finish.color.r, finish.color.g, finish.color.b}));
    GltfJson material;
    GltfJson& surface = material["pbrMetallicRoughness"];
    surface = {{"baseColorFactor", {color.r, color.g, color.b, finish.color.a / 255.0}},
               {"metallicFactor", std::clamp(finish.metalness, 0.0f, 1.0f)},
               {"roughnessFactor", std::clamp(finish.roughness, 0.0f, 1.0f)}};
    if (texture) surface["baseColorTexture"]["index"] = *texture;
    if (finish.blending != Blending::opaque)
      material["alphaMode"] = finish.blending == Blending::cutout ? "MASK" : "BLEND";
    if (finish.ior != Finish{}.ior) extension(material, "KHR_materials_ior")["ior"] = std::max(finish.ior, 1.0f);
    if (finish.two_sided) material["doubleSided"] = true;
    if (finish.emission > 0) {
      material["emissiveFactor"] = json_of(color * static_cast<double>(std::min(finish.emission, 1.0f)));
      if (texture) material["emissiveTexture"]["index"] = *texture;
      if (finish.emission > 1)
        extension(material, "KHR_materials_emissive_strength")["emissiveStrength"] = finish.emission;
    }
    return materials_[{finish, texture}] = add("materials", std::move(material));
  }

  std::size_t add_level(const std::string& name, const Level& level) {
    GltfJson node = GltfJson::object();
    if (!name.empty()) node["name"] = name;
    Vec3d position = level.placement.position;
    if (level.parts.size() == 1) {
      node["mesh"] = level.parts.front().mesh;
      position = level.placement * level.parts.front().origin;
    } else {
      for (const Part& part : level.parts) node["children"].push_back(add_level({}, {{&part, 1}, {}}));
    }
    if (position != Vec3d(0)) node["translation"] = json_of(position);
    if (level.placement.scale != 1) node["scale"] = json_of(Vec3d(level.placement.scale));
    if (level.placement.axes != glm::dmat3(1)) {
      const glm::dquat turn = glm::normalize(glm::quat_cast(level.placement.axes));
      node["rotation"] = {turn.x, turn.y, turn.z, turn.w};
    }
    return add("nodes", std::move(node));
  }

  Result<void> write_glb(std::string text) {
    const auto words = [](auto... values) { return std::array{static_cast<std::uint32_t>(values)...}; };
    text.resize(padded(text.size()), ' ');
    const std::uint64_t total = 20 + text.size() + (size_ != 0 ? 8 + size_ : 0);
    if (total > kMaxGltfBytes) return too_large_for_gltf(path_);
    CAIRN_TRY(file_.write("glTF"));
    CAIRN_TRY(file_.write(bytes_of(words(2, total, text.size()))));
    CAIRN_TRY(file_.write("JSON" + text));
    if (size_ == 0) return {};
    CAIRN_TRY(file_.write(bytes_of(words(size_))));
    CAIRN_TRY(file_.write(std::string_view("BIN\0", 4)));
    Buffer piece(std::size_t{1} << 20);
    for (std::uint64_t done = 0; done < size_;) {
      const std::size_t count = data_.descriptor().read_at(done, piece).value_or(0);
      if (count == 0) return fail(ErrorCode::io, "{}: cannot read back what was written for it", path_.string());
      CAIRN_TRY(file_.write(Bytes(piece).first(count)));
      done += count;
    }
    return {};
  }

  std::filesystem::path path_;
  bool compress_;
  OutputFile file_;
  OutputFile data_;  // A .glb file's JSON comes first, so its data waits in this file, which is never named.
  std::unique_ptr<Sidecars> sidecars_;
  std::string data_name_;
  std::uint64_t size_ = 0;
  std::uint64_t unpacked_size_ = 0;
  GltfJson json_;
  std::set<std::string> extensions_;
  std::array<std::optional<std::size_t>, 2> samplers_;
  std::map<const Image*, std::size_t> textures_;
  std::map<std::pair<Finish, std::optional<std::size_t>>, std::size_t> materials_;
};

tl::unexpected<Error> too_large_for_gltf(const std::filesystem::path& path) {
  return fail(ErrorCode::too_large,
              "{}: the mesh is larger than glTF's limit of 4 GB; write tiles, as out/tileset.json, or choose less with "
              "SaveOptions::region or SaveOptions::tier",
              path.string());
}

Extent extent_of(const Piece& piece) {
  std::vector<glm::vec3> corners;
  for (const Primitive& primitive : piece.primitives) {
    const auto [low, high] = range_of(primitive.positions);
    corners.insert(corners.end(), {low, high});
  }
  const auto [low, high] = range_of(corners);
  return {piece.origin + Vec3d(low), piece.origin + Vec3d(high)};
}

Result<GltfFile> GltfFile::create(const std::filesystem::path& path, Container container, IfExists if_exists,
                                  bool compress) {
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists));
  std::unique_ptr<Sidecars> sidecars;
  std::string data_name;
  std::filesystem::path data_path = path.string() + ".data";
  if (container == Container::gltf) {
    CAIRN_ASSIGN(sidecars, Sidecars::create(path, if_exists));
    CAIRN_ASSIGN(data_name, sidecars->claim_stem(path.stem().string(), ".bin", R"("generator":"Cairn")"));
    CAIRN_ASSIGN(data_path, sidecars->add(data_name += ".bin"));
  }
  CAIRN_ASSIGN(OutputFile data, OutputFile::create(data_path));
  return GltfFile(
      std::make_unique<Writer>(path, compress, std::move(file), std::move(data), std::move(sidecars), data_name));
}

GltfFile::GltfFile(std::unique_ptr<Writer> writer) : writer_(std::move(writer)) {}
GltfFile::GltfFile(GltfFile&& other) noexcept = default;
GltfFile& GltfFile::operator=(GltfFile&& other) noexcept = default;
GltfFile::~GltfFile() = default;

Result<GltfFile::Part> GltfFile::add_piece(const Piece& piece) { return writer_->add_piece(piece); }

void GltfFile::add_node(const std::string& name, std::span<const Level> levels, std::span<const double> thresholds) {
  writer_->add_node(name, levels, thresholds);
}

Result<void> GltfFile::commit() { return writer_->commit(); }

}  // namespace cairn
