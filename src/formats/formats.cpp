#include "formats/formats.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "base/error.hpp"
#include "base/file_tree.hpp"
#include "base/losses.hpp"
#include "base/text.hpp"
#include "formats/foreign.hpp"
#include "formats/original.hpp"
#include "scene/scene_data.hpp"

namespace cairn {

// NOLINTBEGIN(readability-redundant-declaration): some follow their definitions when several folders are one unit.
#define CAIRN_FORMAT(function) Format function();
#include "formats/table.inc"
#undef CAIRN_FORMAT
// NOLINTEND(readability-redundant-declaration)

std::span<const Format> all_formats() {
  static const std::array table{
#define CAIRN_FORMAT(function) function(),
#include "formats/table.inc"
#undef CAIRN_FORMAT
  };
  return table;
}

namespace {

Result<WorldState> read_as(const Format& format, Bytes bytes, const Reading& reading) {
  CAIRN_TRY(reading.budget.hold(bytes.size(), format.memory_per_byte));
  CAIRN_ASSIGN(WorldState state, format.read(bytes, reading));
  if (state.source.format.empty()) state.source.format = format.name;
  return state;
}

/// Lists each model of a scene once, but not its world.
std::vector<Snapshot> models_of(const Scene& scene) {
  std::vector<Snapshot> models;
  std::set<const WorldState*> seen{&Internals::state(scene.world())};
  for (const SceneObject& object : data_of(scene).objects) {
    if (!object.alive || !object.model) continue;
    const Snapshot& model = *object.model;
    if (seen.insert(&Internals::state(model)).second) models.push_back(model);
  }
  return models;
}

/// Counts the frames that a file of one moment lacks, unless the model's reader has counted them.
void count_later_frames(const std::optional<Playing>& playing, const Snapshot& model, Losses& lost) {
  if (playing && !lost_in_reading(model).contains("later_frames"))
    add_loss(lost, "later_frames", playing->animation->frame_count() - 1);
}

/// Returns what a format's writer is never given.
Result<Losses> lost_before_writing(const Scene& scene, const Format& format, const SaveOptions& options) {
  const bool is_mesh = format.write_mesh != nullptr;
  Losses lost = is_mesh ? lost_in_reading(scene) : lost_in_reading(scene.world());
  add_loss(lost, "objects", is_mesh ? 0 : scene.object_count());
  add_loss(lost, "lights", scene.lights().size());
  count_later_frames(data_of(scene).world_playing, scene.world(), lost);
  CAIRN_ASSIGN(const Losses metadata,
               metadata_losses(Internals::state(scene.world()), options.region.value_or(Box::everywhere()),
                               options.tier == 0 ? format.held_metadata : HeldMetadata{}));
  add_losses(lost, metadata);
  if (!is_mesh) return lost;
  for (const Snapshot& model : models_of(scene)) {
    CAIRN_ASSIGN(const Losses of_model, metadata_losses(Internals::state(model), Box::everywhere()));
    add_losses(lost, of_model);
  }
  for (const SceneObject& object : data_of(scene).objects) {
    if (object.model) count_later_frames(object.playing, *object.model, lost);
  }
  return lost;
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
  if (is_zip(start)) return kMaxFileBytes;
  for (const Format& format : all_formats()) {
    if (format.read != nullptr && format.recognize != nullptr && format.recognize(start))
      return format.size_limit != nullptr ? format.size_limit(start) : kMaxFileBytes;
  }
  return kMaxBytesWithoutSignature;
}

Result<WorldState> read_any_format(const Format* format, Bytes bytes, const Reading& reading) {
  Result<WorldState> state = format != nullptr && format->read != nullptr
                                 ? read_as(*format, bytes, reading)
                                 : fail(ErrorCode::unsupported, "{}", describe_foreign(bytes));
  if (state) return state;
  format = find_format(&Format::recognize_last, bytes, reading, state.error());
  return format != nullptr ? read_as(*format, bytes, reading) : state;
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
  for (const Snapshot& model : models_of(scene)) add_losses(lost, lost_in_reading(model));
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
  if (scene.world().is_endless() && !options.region && (format.extension != ".cairn" || options.tier != 0))
    return fail(ErrorCode::too_large, "{}: this world is endless; give a region to write", path.string());
  const bool is_mesh = format.write_mesh != nullptr;
  if (!is_mesh && options.mesh != MeshExportOptions{}) {
    return fail(ErrorCode::invalid_argument, "{}: a {} file holds voxels, so the options for meshes do not apply",
                path.string(), format.extension);
  }
  CAIRN_ASSIGN(Losses lost, lost_before_writing(scene, format, options));
  if (const std::optional<KeptFile>& kept = data_of(scene).world_file;
      kept && kept->extension == format.extension && options.tier == 0 && !options.region) {
    return write_kept_file(*kept, std::move(lost), path, options);
  }
  CAIRN_TRY(check_losses(lost, path, options));
  CAIRN_ASSIGN(const Losses unwritten, is_mesh ? format.write_mesh(data_of(scene), path, options)
                                               : format.write(Internals::state(scene.world()), path, options));
  add_losses(lost, unwritten);
  return lost;
}

}  // namespace cairn
