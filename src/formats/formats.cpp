#include "formats/formats.hpp"

#include <fmt/format.h>

#include <array>

#include "base/error.hpp"
#include "formats/foreign.hpp"
#include "scene/scene_data.hpp"

namespace cairn {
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
  if (options.voxelize.warn)
    options.voxelize.warn(fmt::format("{}{}{}", path.string(), path.empty() ? "" : ": ", message));
}

Result<WorldState> read_any_format(Bytes bytes, const Reading& reading) {
  for (const Format& format : all_formats()) {
    if (format.recognize == nullptr || !format.recognize(bytes)) continue;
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

Result<Losses> save(const Snapshot& snapshot, const std::filesystem::path& path, const SaveOptions& options) {
  return save(Scene(snapshot), path, options);
}

Result<Losses> save(const Scene& scene, const std::filesystem::path& path, const SaveOptions& options) {
  std::string extension = path.extension().string();
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  if (options.shard && extension != ".cairn") {
    return fail(ErrorCode::invalid_argument, "{}: a shard writes a .cairn part; merge the parts, then convert that",
                path.string());
  }
  std::vector<std::string_view> written;
  for (const Format& format : all_formats()) {
    if (format.extension.empty()) continue;
    if (format.extension == extension) {
      return format.write_mesh != nullptr ? format.write_mesh(data_of(scene), path, options)
                                          : write_voxels(format, scene, path, options);
    }
    written.push_back(format.extension);
  }
  return fail(ErrorCode::unsupported, "{}: the extension chooses the format, and Cairn writes only {}", path.string(),
              fmt::join(written, ", "));
}

}  // namespace cairn
