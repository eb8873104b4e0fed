#include "formats/vox/vox_file.hpp"

#include "base/losses.hpp"
#include "formats/vox/vox_camera.hpp"
#include "formats/vox/vox_materials.hpp"
#include "formats/vox/vox_settings.hpp"

namespace cairn {
namespace {

constexpr int kMaxVoxSide = 256;
constexpr std::size_t kMaxVoxSettingGroups = 64;  // MagicaVoxel writes 15.
constexpr int kMaxVoxKeyframes = 1 << 20;

struct VoxChunkHeader {
  std::array<char, 4> tag;
  std::uint32_t content_bytes;
  std::uint32_t children_bytes;

  std::string_view name() const { return {tag.data(), tag.size()}; }

  /// Names the chunk for a message, which must not pass on arbitrary bytes from a damaged file.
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

bool has_each_index(const std::array<std::uint8_t, 256>& order) {
  std::bitset<256> found;
  for (const std::uint8_t index : order) found.set(index);
  return found.all();
}

/// Counts the rows of the palette that have a note. In a new palette, the first row's is the word NOTE.
std::uint64_t count_palette_notes(Cursor content) {
  std::uint64_t notes = 0;
  for (auto count = content.read<std::uint32_t>(); count != 0 && !content.overran(); --count) {
    const std::string_view note = as_text(content.take(content.read<std::uint32_t>()));
    if (!note.empty() && note != "NOTE") ++notes;
  }
  return notes;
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
    if (tag == "RGBA") {
      read_palette(content);
    } else if (tag == "IMAP") {
      read_swatch_order(content);
    } else if (tag == "MATL" || tag == "MATT") {
      read_material(tag, content);
    } else if (tag == "LAYR") {
      read_layer(content);
    } else if (tag == "rCAM") {
      read_camera(content);
    } else if (tag == "rOBJ" && settings_.size() < kMaxVoxSettingGroups) {
      Cursor lenient = content;
      settings_.emplace_back(lenient);
    } else {
      count_unread(tag, content);
    }
    return {};
  }

  Result<VoxFile> finish() {
    if (size_) return size_without_voxels();
    if (file_.models.empty()) return fail(ErrorCode::damaged, "the file holds no model: it has no XYZI chunk");
    check_keyframe_models();
    read_lighting();
    const std::vector<Material> by_index = file_.materials;
    for (std::size_t swatch = 0; swatch < by_index.size(); ++swatch) {
      const auto index = swatch_order_ ? (*swatch_order_)[(swatch + 255) % 256] : static_cast<std::uint8_t>(swatch);
      file_.materials[swatch] = by_index[index];
      file_.swatch_of_index[index] = static_cast<std::uint8_t>(swatch);
    }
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
    for (std::size_t index = 1; index < file_.materials.size(); ++index) {
      const auto rgba = content.read<std::array<std::uint8_t, 4>>();
      file_.materials[index].color = {rgba[0], rgba[1], rgba[2]};
      // MagicaVoxel ignores alpha, but other editors store opacity there.
      if (rgba[3] != 0 && rgba[3] != 255) file_.has_unkept_properties.set(index);
    }
  }

  void read_swatch_order(Cursor content) {
    // MagicaVoxel writes bytes. Its published description says 32-bit numbers, and some programs follow that.
    std::array<std::uint8_t, 256> order{};
    const std::size_t padding = content.remaining() == 4 * order.size() ? 3 : 0;
    for (std::uint8_t& index : order) {
      index = content.read<std::uint8_t>();
      content.skip(padding);
    }
    if (has_each_index(order)) {
      swatch_order_ = order;
    } else {
      add_loss(file_.skipped, "palette_order");
    }
  }

  void read_material(std::string_view tag, Cursor& content) {
    const auto index = content.read<std::uint32_t>();
    const std::string converted = tag == "MATT" ? encode_vox_dict(read_old_vox_material(content)) : "";
    Cursor newer(as_bytes(converted));
    const VoxDict properties(tag == "MATT" ? newer : content);
    if (index >= file_.materials.size()) return;
    apply_vox_properties(properties, file_.materials[index]);
    if (has_unkept_vox_properties(properties)) file_.has_unkept_properties.set(index);
  }

  void read_layer(Cursor& content) {
    const auto id = content.read<std::int32_t>();
    const VoxDict attributes(content);
    if (attributes.find("_hidden") == "1" && id >= 0) file_.hidden_layers.insert(id);
    // Some versions name each layer by its number.
    const std::string_view name = attributes.find("_name").value_or("");
    if (!name.empty() && name != std::to_string(id)) file_.named_layers.insert(id);
  }

  void read_camera(Cursor content) {
    const auto slot = content.read<std::uint32_t>();
    const VoxDict properties(content);
    if (is_empty_vox_camera(properties)) return;
    const std::optional<Camera> camera = read_vox_camera(properties);
    if (!camera || file_.camera) add_loss(file_.skipped, "cameras");
    if (!camera || (file_.camera && slot >= camera_slot_)) return;
    file_.camera = camera;
    camera_slot_ = slot;
  }

  void read_lighting() {
    if (settings_.empty()) return;
    const std::vector<VoxProperties> kept = vox_settings_of(file_.lighting.emplace(read_vox_lighting(settings_)));
    for (const VoxDict& group : settings_) {
      if (has_unkept_vox_settings(group, kept)) add_loss(file_.skipped, "render_settings");
    }
  }

  void count_unread(std::string_view tag, Cursor content) {
    constexpr auto kSettings =
        std::to_array<std::string_view>({"rOBJ", "META", "rLIT", "rAIR", "rLEN", "rDIS", "POST"});
    if (tag == "NOTE") {
      add_loss(file_.skipped, "palette_notes", count_palette_notes(content));
    } else if (std::ranges::count(kSettings, tag) != 0) {
      if (has_unkept_vox_settings(VoxDict(content), {})) add_loss(file_.skipped, "render_settings");
    } else if (tag != "PACK" && content.remaining() != 0) {
      add_loss(file_.skipped, "unknown_chunks");
    }
  }

  void add_keyframe(int id, const VoxDict& frame, VoxKeyframe key, VoxTrack& track) {
    if (!file_.keyframe_fault.empty()) return;
    const Result<AxisMap> transform = transform_of(frame, id);
    if (!transform) {
      file_.keyframe_fault = transform.error().message;
    } else if (key.frame < 0 || key.frame >= kMaxVoxFrames) {
      file_.keyframe_fault =
          fmt::format("node {} has a keyframe outside the limits of 0 to {}", id, with_commas(kMaxVoxFrames - 1));
    } else if (++keyframes_ > kMaxVoxKeyframes) {
      file_.keyframe_fault = fmt::format("it passes the limit of {} keyframes", with_commas(kMaxVoxKeyframes));
    } else {
      key.transform = *transform;
      track.keys.push_back(key);
    }
  }

  /// Reads a list of keyframes into `node`, and returns the earliest. Each keyframe of a shape has a model.
  std::optional<std::pair<int, VoxDict>> read_keyframes(Cursor& content, int id, bool is_shape, VoxNode& node) {
    std::optional<std::pair<int, VoxDict>> earliest;
    int earliest_time = 0;
    const auto count = content.read<std::uint32_t>();
    for (std::uint32_t left = count; left != 0 && !content.overran(); --left) {
      const int model = is_shape ? node.keyframe_models.emplace_back(content.read<std::int32_t>()) : 0;
      VoxDict frame(content);
      const int time = frame.numbers<int>("_f").value_or(std::array{0}).front();
      if (count > 1) add_keyframe(id, frame, {time, model}, node.track);
      if (earliest) add_loss(file_.skipped, "later_frames");
      if (earliest && time >= earliest_time) continue;
      earliest.emplace(model, std::move(frame));
      earliest_time = time;
    }
    std::vector<VoxKeyframe>& keys = node.track.keys;
    std::ranges::stable_sort(keys, {}, &VoxKeyframe::frame);
    keys.erase(std::ranges::unique(keys, {}, &VoxKeyframe::frame).begin(), keys.end());
    return earliest;
  }

  void check_keyframe_models() {
    for (const auto& [id, node] : file_.nodes) {
      const auto is_missing = [&](int model) { return model < 0 || model >= std::ssize(file_.models); };
      if (!node.track.keys.empty() && std::ranges::any_of(node.keyframe_models, is_missing))
        file_.keyframe_fault = "a keyframe shows a model that the file does not hold";
    }
  }

  Result<void> read_node(std::string_view tag, Cursor& content) {
    const auto id = content.read<std::int32_t>();
    const VoxDict attributes(content);
    if (!attributes.find("_name").value_or("").empty()) add_loss(file_.skipped, "names");
    VoxNode node;
    node.track.loops = attributes.find("_loop") == "1";
    if (tag == "nTRN") {
      node.hidden = attributes.find("_hidden") == "1";
      node.children = {content.read<std::int32_t>()};
      content.skip(sizeof(std::int32_t));
      node.layer = content.read<std::int32_t>();
      if (const auto frame = read_keyframes(content, id, /*is_shape=*/false, node)) {
        CAIRN_ASSIGN(node.transform, transform_of(frame->second, id));
      }
    } else if (tag == "nGRP") {
      Cursor children(content.take(content.read<std::uint32_t>(), sizeof(std::int32_t)));
      while (children.remaining() != 0) node.children.push_back(children.read<std::int32_t>());
    } else if (const auto frame = read_keyframes(content, id, /*is_shape=*/true, node)) {
      node.model = frame->first;
    }
    if (!file_.nodes.emplace(id, std::move(node)).second) {
      return fail(ErrorCode::damaged, "the scene graph has two nodes numbered {}", id);
    }
    return {};
  }

  VoxFile file_;
  std::optional<Vec3i> size_;  // The size of the model whose voxels come next.
  std::optional<std::array<std::uint8_t, 256>> swatch_order_;
  std::vector<VoxDict> settings_;
  std::uint32_t camera_slot_ = 0;
  int keyframes_ = 0;
};

}  // namespace

std::optional<std::array<std::uint8_t, 256>> vox_swatch_order(const WorldState& state) {
  std::array<std::uint8_t, 256> order{};
  if (state.source.format != "vox" || state.materials().size() < order.size()) return std::nullopt;
  bool reordered = false;
  for (std::size_t swatch = 0; swatch < order.size(); ++swatch) {
    const std::uint8_t index = state.materials()[swatch].palette_index.value_or(0);
    order[(swatch + 255) % 256] = index;
    reordered = reordered || index != swatch;
  }
  return reordered && has_each_index(order) ? std::optional(order) : std::nullopt;
}

Result<VoxFile> parse_vox(Bytes bytes) {
  Cursor input(bytes);
  input.skip(kVoxSignature.size());
  VoxParser parser(input.read<std::int32_t>());
  const auto main = input.read<VoxChunkHeader>();
  if (input.overran()) return ends_inside("its MagicaVoxel header", input);
  if (main.name() != "MAIN") return fail(ErrorCode::damaged, "the file does not start with a MAIN chunk");
  input.skip(main.content_bytes);
  if (input.overran() || main.children_bytes > input.remaining()) return ends_inside(main.description(), input);

  // Some exporters give MAIN too short a length, so whole chunks after its end are read too. Other bytes are ignored.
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
