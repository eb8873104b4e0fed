#include "formats/formats.hpp"

#include <fmt/format.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/foreign.hpp"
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

Result<Losses> write_voxels(const Format& format, const Scene& scene, const std::filesystem::path& path,
                            const SaveOptions& options) {
  if (options.mesh != MeshExportOptions{}) {
    return fail(ErrorCode::invalid_argument, "{}: a {} file holds voxels, so the options for meshes do not apply",
                path.string(), format.extension);
  }
  Losses lost;
  if (scene.object_count() > 0) lost["objects"] = scene.object_count();
  CAIRN_TRY(check_losses(lost, path, options));
  CAIRN_ASSIGN(Losses others, format.write(Internals::state(scene.world()), path, options));
  lost.merge(others);
  return lost;
}

}  // namespace

void Reading::warn(std::string_view message) const {
  if (options.warn) options.warn(fmt::format("{}{}{}", path.string(), path.empty() ? "" : ": ", message));
}

Result<WorldState> read_any_format(Bytes bytes, const Reading& reading) {
  for (const Format& format : all_formats()) {
    if (format.recognize == nullptr || !format.recognize(bytes)) continue;
    CAIRN_TRY(reading.allowance.hold(bytes.size(), format.swelling));
    CAIRN_ASSIGN(WorldState state, format.read(bytes, reading));
    if (state.source.format.empty()) state.source.format = format.name;
    return state;
  }
  return fail(ErrorCode::unsupported, "{}", describe_foreign(bytes));
}

Result<void> check_losses(const Losses& losses, const std::filesystem::path& path, const SaveOptions& options) {
  if (!options.strict || losses.empty()) return {};
  std::vector<std::string> kinds;
  for (const auto& [kind, count] : losses) kinds.push_back(fmt::format("{}: {}", kind, count));
  return fail(ErrorCode::unsupported,
              "{}: the format cannot hold all of this world ({}), so with --strict it is not written", path.string(),
              fmt::join(kinds, "; "));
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
  return format.write_mesh != nullptr ? format.write_mesh(data_of(scene), path, options)
                                      : write_voxels(format, scene, path, options);
}

}  // namespace cairn
