#include "formats/vox_file.hpp"

#include "formats/vox_materials.hpp"

namespace cairn {
namespace {

constexpr int kMaxVoxSide = 256;

struct VoxChunkHeader {
  std::array<char, 4> tag;
  std::uint32_t content_bytes;
  std::uint32_t children_bytes;

  std::string_view name() const { return {tag.data(), tag.size()}; }

  /// For messages, which must not pass on whatever bytes a damaged file holds.
  std::string description() const {
    const bool printable = std::ranges::all_of(tag, [](char letter) { return letter >= '0' && letter <= 'z'; });
    return printable ? fmt::format("its {} chunk", name()) : "a chunk";
  }
};

Result<AxisMap> transform_of(const VoxDict& frame, int node) {
  AxisMap transform;
  if (frame.find("_t")) {
    const auto move = frame.numbers<int, 3>("_t");
    if (!move) return fail(ErrorCode::damaged, "the position of node {} is not three 32-bit integers", node);
    transform.offset = {(*move)[0], (*move)[1], (*move)[2]};
  }
  if (frame.find("_r")) {
    const int bits = frame.numbers<std::uint8_t>("_r").value_or(std::array<std::uint8_t, 1>{}).front();
    const int first = bits & 3;
    const int second = bits >> 2 & 3;
    if (first == second || first == 3 || second == 3) {
      return fail(ErrorCode::damaged, "the rotation of node {} is not one of the 48 that exist", node);
    }
    transform.axis = {first, second, 3 - first - second};
    transform.sign = 1 - 2 * (Vec3i(bits >> 4, bits >> 5, bits >> 6) & 1);
  }
  return transform;
}

/// Gathers chunks in the file's order. A chunk's reader may overrun its content: the caller checks.
class VoxParser {
 public:
  explicit VoxParser(int version) : file_{.version = version, .materials = default_vox_materials()} {}

  Result<void> read_chunk(std::string_view tag, Cursor& content) {
    if (tag == "SIZE") return read_size(content);
    if (tag == "XYZI") return read_voxels(content);
    if (tag == "nTRN" || tag == "nGRP" || tag == "nSHP") return read_node(tag, content);
    if (tag == "TDCZ") {
      return fail(ErrorCode::unsupported,
                  "this is Teardown's compressed variant of .vox (TDCZ); Cairn reads .vox as MagicaVoxel saves it");
    }
    if (tag == "RGBA") read_palette(content);
    if (tag == "MATL") read_material(content);
    if (tag == "LAYR") read_layer(content);
    return {};
  }

  Result<VoxFile> finish() {
    if (size_) return size_without_voxels();
    if (file_.models.empty()) return fail(ErrorCode::damaged, "the file holds no model: it has no XYZI chunk");
    return std::move(file_);
  }

 private:
  tl::unexpected<Error> size_without_voxels() const {
    return fail(ErrorCode::damaged, "model {} has a SIZE chunk and no XYZI chunk", file_.models.size());
  }

  Result<void> read_size(Cursor& content) {
    if (size_) return size_without_voxels();
    const auto size = content.read<Vec3i>();
    if (!Box{Vec3i(0), Vec3i(kMaxVoxSide)}.contains(size)) {
      return fail(ErrorCode::damaged, "model {} gives a size of {} x {} x {}; the format allows up to {} a side",
                  file_.models.size(), size.x, size.y, size.z, kMaxVoxSide);
    }
    size_ = size;
    return {};
  }

  Result<void> read_voxels(Cursor& content) {
    if (!size_) return fail(ErrorCode::damaged, "model {} has an XYZI chunk and no SIZE chunk", file_.models.size());
    file_.models.push_back({*size_, content.take(content.read<std::uint32_t>(), 4)});
    size_.reset();
    return {};
  }

  void read_palette(Cursor& content) {
    // Entry i is for index i + 1, which leaves the last one unused.
    for (Material& material : std::span(file_.materials).subspan(1)) {
      const auto rgba = content.read<std::array<std::uint8_t, 4>>();
      material.color = {rgba[0], rgba[1], rgba[2]};
    }
  }

  void read_material(Cursor& content) {
    const auto index = content.read<std::uint32_t>();
    const VoxDict properties(content);
    if (index < file_.materials.size()) apply_vox_properties(properties, file_.materials[index]);
  }

  void read_layer(Cursor& content) {
    const auto id = content.read<std::int32_t>();
    if (VoxDict(content).find("_hidden") == "1" && id >= 0) file_.hidden_layers.insert(id);
  }

  /// Reads a list of keyframes, each with a model's number if `of_models`, and returns the earliest.
  std::optional<std::pair<int, VoxDict>> read_keyframes(Cursor& content, bool of_models) {
    std::optional<std::pair<int, VoxDict>> earliest;
    int earliest_time = 0;
    for (auto count = content.read<std::uint32_t>(); count != 0 && !content.overran(); --count) {
      const int model = of_models ? content.read<std::int32_t>() : 0;
      VoxDict frame(content);
      const int time = frame.numbers<int>("_f").value_or(std::array{0}).front();
      if (earliest) ++file_.later_keyframes;
      if (earliest && time >= earliest_time) continue;
      earliest.emplace(model, std::move(frame));
      earliest_time = time;
    }
    return earliest;
  }

  Result<void> read_node(std::string_view tag, Cursor& content) {
    const auto id = content.read<std::int32_t>();
    const VoxDict attributes(content);
    VoxNode node;
    if (tag == "nTRN") {
      node.hidden = attributes.find("_hidden") == "1";
      node.children = {content.read<std::int32_t>()};
      content.skip(sizeof(std::int32_t));
      node.layer = content.read<std::int32_t>();
      if (const auto frame = read_keyframes(content, false)) {
        CAIRN_ASSIGN(node.transform, transform_of(frame->second, id));
      }
    } else if (tag == "nGRP") {
      Cursor children(content.take(content.read<std::uint32_t>(), sizeof(std::int32_t)));
      while (children.remaining() != 0) node.children.push_back(children.read<std::int32_t>());
    } else if (const auto frame = read_keyframes(content, true)) {
      node.model = frame->first;
    }
    if (!file_.nodes.emplace(id, std::move(node)).second) {
      return fail(ErrorCode::damaged, "the scene graph has two nodes numbered {}", id);
    }
    return {};
  }

  VoxFile file_;
  std::optional<Vec3i> size_;  // Of the model whose voxels are still to come.
};

}  // namespace

Result<VoxFile> parse_vox(Bytes bytes) {
  Cursor input(bytes);
  input.skip(kVoxSignature.size());
  VoxParser parser(input.read<std::int32_t>());
  const auto main = input.read<VoxChunkHeader>();
  if (input.overran()) return ends_inside("its MagicaVoxel header", input);
  if (main.name() != "MAIN") return fail(ErrorCode::damaged, "the file does not start with a MAIN chunk");
  input.skip(main.content_bytes);
  if (input.overran() || main.children_bytes > input.remaining()) return ends_inside(main.description(), input);

  // Some exporters give MAIN too short a length, so whole chunks count wherever they are. Other bytes after it do not.
  const std::size_t main_end = input.offset() + main.children_bytes;
  while (input.remaining() != 0) {
    const std::size_t start = input.offset();
    const auto header = input.read<VoxChunkHeader>();
    Cursor content(input.take(header.content_bytes));
    input.skip(header.children_bytes);
    if (input.overran() && start >= main_end) break;
    if (input.overran()) return ends_inside(header.description(), input);
    const Result<void> read = parser.read_chunk(header.name(), content);
    if (content.overran()) {
      return fail(ErrorCode::damaged, "{} at byte {} is too short for what it says it holds", header.description(),
                  with_commas(start));
    }
    CAIRN_TRY(read);
  }
  return parser.finish();
}

}  // namespace cairn
