// Writes a scene as one glTF asset.

#include "base/error.hpp"
#include "formats/formats.hpp"
#include "formats/gltf/gltf_reader.hpp"
#include "formats/gltf/gltf_writer.hpp"

namespace cairn {
namespace {

/// Counting is many times quicker than writing, so what cannot fit is refused before anything is written.
Result<void> check_gltf_size(ExportPlan& plan, std::span<const Subject> subjects, const std::filesystem::path& path) {
  // A quad has six indices and four vertices, each with a position, a normal, and a colour or texture coordinates.
  const std::uint64_t quad_bytes = 4 * (plan.options().mesh.vertex_colors ? 36 : 32) + 12;
  std::uint64_t room = kMaxGltfBytes / quad_bytes;
  for (const Subject subject : subjects) {
    const Index& index = subject.index();
    const std::uint64_t faces =
        index.counts() != nullptr ? index.counts()->exposed_faces : 6 * std::min(index.voxel_count(), room);
    if (faces < room / 2) continue;
    CAIRN_ASSIGN(const Surface* surface, plan.surface(subject));
    CAIRN_ASSIGN(const std::uint64_t quads, surface->count_quads(room));
    if (quads > room) return too_large_for_gltf(path);
    room -= quads;
  }
  return {};
}

template <GltfFile::Container Container>
Result<Losses> write_gltf(const SceneData& scene, const std::filesystem::path& path, const SaveOptions& options) {
  CAIRN_ASSIGN(const auto plan, ExportPlan::make(scene, path, options, 1));
  CAIRN_TRY(check_losses(plan->losses(), path, options));
  CAIRN_ASSIGN(GltfFile file, GltfFile::create(path, Container, if_exists(options), options.mesh.compress));
  const bool only_objects = !plan->objects().empty() && plan->world().levels.front().subject.index().voxel_count() == 0;
  const auto nodes = only_objects ? plan->objects() : plan->nodes();
  const std::vector<Subject> subjects = ExportPlan::subjects_of(nodes);
  CAIRN_TRY(check_gltf_size(*plan, subjects, path));
  CAIRN_ASSIGN(Meter meter, plan->meter_for(subjects));
  CAIRN_TRY(add_nodes(*plan, nodes, meter, file));
  CAIRN_TRY(meter.advance(0));
  CAIRN_TRY(file.commit());
  return plan->losses();
}

}  // namespace

Result<std::optional<Extent>> add_nodes(ExportPlan& plan, std::span<const ExportNode> nodes, Meter& meter,
                                        GltfFile& file) {
  struct Written {
    std::vector<GltfFile::Part> parts;
    Extent extent;
  };
  std::map<Subject, Written> written;
  for (const Subject subject : ExportPlan::subjects_of(nodes)) {
    CAIRN_ASSIGN(const Surface* surface, plan.surface(subject));
    Written& own = written[subject];
    CAIRN_TRY(surface->stream(meter, [&](const Piece& piece) -> Result<void> {
      own.extent = own.parts.empty() ? extent_of(piece) : own.extent.joined(extent_of(piece));
      CAIRN_ASSIGN(own.parts.emplace_back(), file.add_piece(piece));
      return {};
    }));
  }
  std::optional<Extent> all;
  for (const ExportNode& export_node : nodes) {
    std::vector<GltfFile::Level> levels;
    for (const auto& [subject, placement] : export_node.levels) {
      const Written& own = written[subject];
      levels.push_back({own.parts, placement});
      const Extent placed = placement * own.extent;
      if (!own.parts.empty()) all = placed.joined(all.value_or(placed));
    }
    file.add_node(export_node.name, levels, export_node.thresholds);
  }
  return all;
}

Format glb_format() {
  return {.name = "glb",
          .recognize = is_glb,
          .read = read_gltf,
          .extension = ".glb",
          .write_mesh = write_gltf<GltfFile::Container::glb>,
          .zipped_extensions = ".glb"};
}
Format gltf_format() {
  return {.name = "gltf",
          .recognize = is_gltf_text,
          .read = read_gltf,
          .extension = ".gltf",
          .write_mesh = write_gltf<GltfFile::Container::gltf>,
          .zipped_extensions = ".gltf"};
}

}  // namespace cairn
