// Wavefront OBJ, with its material file and its textures.

#include <fmt/format.h>
#include <xxhash.h>

#include <unordered_map>

#include "base/error.hpp"
#include "base/srgb.hpp"
#include "base/text.hpp"
#include "formats/common/images.hpp"
#include "formats/formats.hpp"
#include "formats/mesh_export/plan.hpp"
#include "formats/mesh_export/sidecars.hpp"
#include "formats/obj/obj_library.hpp"
#include "formats/obj/obj_reader.hpp"

namespace cairn {
namespace {

/// The format has no quoting: a space ends a name, # starts a comment, \ joins lines and a first - starts an option.
std::string obj_word(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == 127 || letter == '#' || letter == '\\'; },
      '_');
  return name.empty() || name.front() == '-' ? '_' + name : name;
}

/// Numbers the lines of one kind, and writes each distinct value only once until `forget` is called.
class ObjList {
 public:
  /// `write` is called if the value is new.
  template <typename Write>
  std::uint64_t number_of(glm::vec3 value, const Write& write) {
    const auto [known, added] = numbers_.try_emplace(
        Vec3i(std::bit_cast<int>(value.x), std::bit_cast<int>(value.y), std::bit_cast<int>(value.z)), count_ + 1);
    if (added) {
      ++count_;
      write();
    }
    return known->second;
  }

  void forget() { numbers_ = {}; }

 private:
  std::unordered_map<Vec3i, std::uint64_t, CellHash> numbers_;
  std::uint64_t count_ = 0;
};

class ObjWriter {
 public:
  ObjWriter(OutputFile& file, Sidecars& sidecars, std::string stem)
      : file_(file), sidecars_(sidecars), stem_(std::move(stem)) {
    print("{}", header(""));
  }

  /// Writes the piece once for each of `nodes`.
  Result<void> add_piece(const Piece& piece, std::span<const ExportNode* const> nodes) {
    std::string atlas;
    if (!piece.atlas.empty()) {
      CAIRN_ASSIGN(atlas, add_image(piece.atlas));
    }
    for (const ExportNode* export_node : nodes) {
      print("o {}\n", obj_word(export_node->name));
      for (const Primitive& primitive : piece.primitives) {
        CAIRN_TRY(use_material(primitive.finish, primitive.finish.source == ColorSource::atlas ? atlas : ""));
        add_triangles(primitive, piece.origin, export_node->levels.front().placement);
        CAIRN_TRY(flush());
      }
      for (ObjList* list : {&positions_, &uvs_, &normals_}) list->forget();
    }
    return {};
  }

  Result<void> commit(const std::filesystem::path& path) {
    CAIRN_TRY(flush());
    CAIRN_TRY(sidecars_.write(stem_ + ".mtl", as_bytes(library_)));
    bool is_in_place = false;
    CAIRN_TRY(sidecars_.commit([&](const std::string& prefix) -> Result<void> {
      if (std::exchange(is_in_place, true))
        return rewrite_header(Descriptor::open(path, Descriptor::Access::write), prefix, path);
      if (prefix.empty()) return file_.commit();
      return rewrite_header(file_.descriptor(), prefix, path).and_then([&] { return file_.commit(); });
    }));
    sidecars_.remove_stale(
        {}, [&](std::string_view name) { return has_hex_digits_between(name, stem_ + '_', 16, ".png"); });
    return {};
  }

 private:
  /// The header's length is the same for any prefix, so it can be rewritten in place: the file may be gigabytes long.
  std::string header(const std::string& prefix) const {
    constexpr std::string_view kComment = "# The surface of a voxel world, written by Cairn";
    static_assert(kComment.size() > Sidecars::kLongestPrefix);
    return fmt::format("mtllib {}{}.mtl\n{}\n", prefix, stem_, kComment.substr(0, kComment.size() - prefix.size()));
  }

  Result<void> rewrite_header(const Descriptor& file, const std::string& prefix,
                              const std::filesystem::path& path) const {
    const std::string text = header(prefix);
    if (file.write_at(0, as_bytes(text)) && file.sync()) return {};
    return fail(ErrorCode::io, "{}: cannot write it: {}", path.string(), std::generic_category().message(errno));
  }

  template <typename... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(fmt::appender(text_), format, std::forward<Args>(args)...);
  }

  Result<void> flush() {
    CAIRN_TRY(file_.write(std::string_view(text_.data(), text_.size())));
    text_.clear();
    return {};
  }

  /// The file is named by a content hash, so it never replaces another image, such as a render of the model.
  Result<std::string> add_image(Bytes png) {
    std::string name = fmt::format("{}_{:016x}.png", stem_, XXH3_64bits(png.data(), png.size()));
    CAIRN_TRY(sidecars_.write(name, png));
    return name;
  }

  /// Blender and most other programs let a texture replace `Kd`, so the tint is baked into the image.
  Result<std::string> tinted_image(const Image& texture, Color tint) {
    const auto [known, added] = textures_.try_emplace({&texture, tint.r, tint.g, tint.b});
    if (!added) return known->second;
    Image image = texture;
    const auto times = [](std::uint8_t a, std::uint8_t b) { return to_srgb(to_linear(a) * to_linear(b)); };
    for (Pixel& pixel : image.pixels)
      pixel = {times(pixel.r, tint.r), times(pixel.g, tint.g), times(pixel.b, tint.b), pixel.a};
    CAIRN_ASSIGN(const Buffer png, encode_png(image, PngEffort::small));
    CAIRN_ASSIGN(known->second, add_image(png));
    return known->second;
  }

  Result<void> use_material(Finish finish, std::string image_name) {
    if (finish.texture != nullptr) {
      CAIRN_ASSIGN(image_name, tinted_image(*finish.texture, {finish.color.r, finish.color.g, finish.color.b}));
      finish.color = {255, 255, 255, finish.color.a};
    }
    const auto [known, added] = materials_.try_emplace({finish, image_name}, materials_.size() + 1);
    print("usemtl material_{}\n", known->second);
    if (!added) return {};
    const auto triple = [&](float factor) {
      return fmt::format("{:.6g} {:.6g} {:.6g}", to_linear(finish.color.r) * factor, to_linear(finish.color.g) * factor,
                         to_linear(finish.color.b) * factor);
    };
    library_ += fmt::format("newmtl material_{}\nillum 1\nKd {}\nKs 0 0 0\nd {:.4g}\nPr {}\nPm {}\n", known->second,
                            triple(1), finish.color.a / 255.0, finish.roughness, finish.metalness);
    if (finish.ior != Finish{}.ior) library_ += fmt::format("Ni {}\n", finish.ior);
    if (finish.emission > 0) library_ += fmt::format("Ke {}\n", triple(finish.emission));
    if (!image_name.empty()) library_ += fmt::format("map_Kd {}\n", image_name);
    if (finish.texture != nullptr && finish.emission > 0) library_ += fmt::format("map_Ke {}\n", image_name);
    if (finish.texture != nullptr && finish.blending != Blending::opaque)
      library_ += fmt::format("map_d {}\n", image_name);
    library_ += '\n';
    return {};
  }

  /// Returns the vertex's indices as a face statement writes them.
  std::string add_vertex(const Primitive& primitive, std::size_t i, Vec3d origin, const Placement& placement) {
    // A colour is part of a position's line, so such lines cannot be shared.
    if (!primitive.colors.empty()) positions_.forget();
    const std::uint64_t position = positions_.number_of(primitive.positions[i], [&] {
      const Vec3d at = placement * (origin + Vec3d(primitive.positions[i]));
      // Nine digits preserve a float, and a far origin needs more.
      const int digits = origin == Vec3d(0) && placement.position == Vec3d(0) ? 9 : 15;
      print("v {1:.{0}g} {2:.{0}g} {3:.{0}g}", digits, at.x, at.y, at.z);
      for (int channel = 0; channel < 3 && !primitive.colors.empty(); ++channel)
        print(" {:.4g}", to_srgb(primitive.colors[i][channel]) / 255.0);
      text_.push_back('\n');
    });
    const std::uint64_t facing = normals_.number_of(primitive.normals[i], [&] {
      const glm::vec3 turned = placement.axes * Vec3d(primitive.normals[i]);
      print("vn {} {} {}\n", turned.x, turned.y, turned.z);
    });
    if (primitive.uvs.empty()) return fmt::format("{}//{}", position, facing);
    const glm::vec2 uv = primitive.uvs[i];
    return fmt::format("{}/{}/{}", position, uvs_.number_of({uv, 0}, [&] { print("vt {} {}\n", uv.x, 1 - uv.y); }),
                       facing);
  }

  void add_triangles(const Primitive& primitive, Vec3d origin, const Placement& placement) {
    std::vector<std::string> names(primitive.positions.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = add_vertex(primitive, i, origin, placement);
    if (!primitive.colors.empty()) positions_.forget();
    const auto& indices = primitive.indices;
    for (std::size_t i = 0; i < indices.size(); i += 3)
      print("f {} {} {}\n", names[indices[i]], names[indices[i + 1]], names[indices[i + 2]]);
  }

  OutputFile& file_;
  Sidecars& sidecars_;
  std::string stem_;
  fmt::memory_buffer text_;
  std::string library_ = fmt::format("# {}\n\n", obj::kCairnComment);
  ObjList positions_, uvs_, normals_;
  std::map<std::tuple<const Image*, int, int, int>, std::string> textures_;  // Keyed by texture and tint.
  std::map<std::pair<Finish, std::string>, std::size_t> materials_;
};

Result<Losses> write_obj(const SceneData& scene, const std::filesystem::path& path, const SaveOptions& options) {
  if (options.mesh.compress)
    return fail(ErrorCode::invalid_argument, "{}: MeshExportOptions::compress is for glTF and 3D Tiles, not for OBJ",
                path.string());
  CAIRN_ASSIGN(const auto plan, ExportPlan::make(scene, path, options, 1));
  plan->drop_levels();
  CAIRN_TRY(check_losses(plan->losses(), path, options));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_ASSIGN(const auto sidecars, Sidecars::create(path, if_exists(options)));
  std::map<Subject, std::vector<const ExportNode*>> copies;
  for (const ExportNode& export_node : plan->nodes())
    copies[export_node.levels.front().subject].push_back(&export_node);
  const std::vector<Subject> subjects = ExportPlan::subjects_of(plan->nodes());
  CAIRN_ASSIGN(Meter meter, plan->meter_for(subjects));
  CAIRN_ASSIGN(const std::string stem,
               sidecars->claim_stem(obj_word(path.stem().string()), ".mtl", "Written by Cairn"));
  ObjWriter writer(file, *sidecars, stem);
  for (const Subject subject : subjects) {
    CAIRN_ASSIGN(const Surface* surface, plan->surface(subject));
    CAIRN_TRY(surface->stream(meter, [&](const Piece& piece) { return writer.add_piece(piece, copies[subject]); }));
  }
  CAIRN_TRY(meter.advance(0));
  CAIRN_TRY(writer.commit(path));
  return plan->losses();
}

}  // namespace

Format obj_format() {
  return {.name = "obj",
          .recognize = is_obj,
          .read = read_obj,
          .extension = ".obj",
          .write_mesh = write_obj,
          .zipped_extensions = ".obj"};
}

}  // namespace cairn
