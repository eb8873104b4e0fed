#include "formats/formats.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "base/error.hpp"
#include "base/file_tree.hpp"
#include "base/losses.hpp"
#include "base/text.hpp"
#include "formats/foreign.hpp"
#include "formats/npy/npy_header.hpp"
#include "scene/scene_data.hpp"

namespace cairn {

// Only the table needs them, so a new format changes no header.
// NOLINTBEGIN(readability-redundant-declaration): they follow some definitions only when the folder is one unit.
Format aos_vxl_format();
Format cairn_format();
Format glb_format();
Format gltf_format();
Format kv6_format();
Format kvx_format();
Format npy_format();
Format obj_format();
Format quake2_format();
Format tileset_format();
Format schematic_format();
Format vox_format();
Format voxlap_vxl_format();
// NOLINTEND(readability-redundant-declaration)

namespace {

/// In the order that they are tried. Those with no signature come last.
auto all_formats() {
  return std::array{
      cairn_format(),       //
      vox_format(),         //
      kv6_format(),         //
      npy_format(),         //
      schematic_format(),   //
      quake2_format(),      //
      voxlap_vxl_format(),  //
      kvx_format(),         //
      aos_vxl_format(),     //
      glb_format(),         //
      gltf_format(),        //
      obj_format(),         //
      tileset_format(),     //
  };
}

OutputFormat as_output(const Format& format) { return {std::string(format.extension), format.write_mesh != nullptr}; }

Result<Format> writer_for(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::vector<std::string_view> written;
  for (const Format& format : all_formats()) {
    if (format.extension.empty()) continue;
    if (format.extension == extension) return format;
    written.push_back(format.extension);
  }
  return fail(ErrorCode::unsupported, "{}: the extension chooses the format, and Cairn writes only {}", path.string(),
              fmt::join(written, ", "));
}

}  // namespace

void Reading::warn(std::string_view message) const {
  if (options.warn) options.warn(fmt::format("{}{}{}", path.string(), path.empty() ? "" : ": ", message));
}

std::uint64_t longest_file(Bytes start) {
  constexpr double kMaxArrayBytes = 0x1p36;
  constexpr std::uint64_t kLongestWithoutSignature = 256 << 20;
  if (const auto header = NpyHeader::parse(start))
    return static_cast<std::uint64_t>(std::min(header->file_bytes() + kLongestWithoutSignature, kMaxArrayBytes));
  const auto has_signature = [&](const Format& format) {
    return format.recognize != nullptr && format.name != "aos-vxl" && format.recognize(start);
  };
  return is_zip(start) || std::ranges::any_of(all_formats(), has_signature) ? kMaxFileBytes : kLongestWithoutSignature;
}

Result<WorldState> read_any_format(Bytes bytes, const Reading& reading) {
  for (const Format& format : all_formats()) {
    if (format.recognize == nullptr || !format.recognize(bytes)) continue;
    CAIRN_TRY(reading.budget.hold(bytes.size(), format.memory_per_byte));
    CAIRN_ASSIGN(WorldState state, format.read(bytes, reading));
    if (state.source.format.empty()) state.source.format = format.name;
    return state;
  }
  return fail(ErrorCode::unsupported, "{}", describe_foreign(bytes));
}

Result<void> check_losses(const Losses& losses, const std::filesystem::path& path, const SaveOptions& options) {
  if (!options.strict || losses.empty()) return {};
  return refuse_losses(losses, path);
}

Losses lost_in_reading(const Snapshot& snapshot) {
  return snapshot.source().format != "cairn" ? snapshot.source().skipped : Losses{};
}

Losses lost_in_reading(const Scene& scene) {
  Losses lost = lost_in_reading(scene.world());
  std::set<const WorldState*> counted{&Internals::state(scene.world())};
  for (const SceneObject& object : data_of(scene).objects) {
    if (!object.alive || !object.model) continue;
    const Snapshot& model = *object.model;
    if (counted.insert(&Internals::state(model)).second) add_losses(lost, lost_in_reading(model));
  }
  return lost;
}

std::vector<OutputFormat> output_formats() {
  std::vector<OutputFormat> written;
  for (const Format& format : all_formats()) {
    if (!format.extension.empty()) written.push_back(as_output(format));
  }
  return written;
}

Result<OutputFormat> output_format(const std::filesystem::path& path) {
  CAIRN_ASSIGN(const Format format, writer_for(path));
  return as_output(format);
}

Result<Losses> save(const Snapshot& snapshot, const std::filesystem::path& path, const SaveOptions& options) {
  return save(Scene(snapshot), path, options);
}

Result<Losses> save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_ASSIGN(const Format format, writer_for(path));
  if (options.shard && format.extension != ".cairn") {
    return fail(ErrorCode::invalid_argument, "{}: a shard writes a .cairn part; merge the parts, then convert that",
                path.string());
  }
  const bool is_mesh = format.write_mesh != nullptr;
  if (!is_mesh && options.mesh != MeshExportOptions{}) {
    return fail(ErrorCode::invalid_argument, "{}: a {} file holds voxels, so the options for meshes do not apply",
                path.string(), format.extension);
  }
  Losses lost = is_mesh ? lost_in_reading(scene) : lost_in_reading(scene.world());
  add_loss(lost, "objects", is_mesh ? 0 : scene.object_count());
  CAIRN_TRY(check_losses(lost, path, options));
  CAIRN_ASSIGN(const Losses unwritten, is_mesh ? format.write_mesh(data_of(scene), path, options)
                                               : format.write(Internals::state(scene.world()), path, options));
  add_losses(lost, unwritten);
  return lost;
}

}  // namespace cairn
