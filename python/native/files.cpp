// Opening and saving.

#include "files.hpp"
#include "cairn/bookmark.hpp"
#include "cairn/io.hpp"
#include "cairn/minecraft_save.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

std::span<const std::uint8_t> span_of(const nb::bytes& bytes) {
  return {static_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

nb::bytes bytes_of(const std::vector<std::uint8_t>& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

SaveOptions save_options(const nb::dict& given, Job& job) {
  SaveOptions options{.progress = job.progress(), .warn = job.warn()};
  take(given, "tier", options.tier);
  take(given, "region", options.region);
  take(given, "overwrite", options.overwrite);
  take(given, "voxel_size", options.metres_per_voxel);
  take(given, "lod_rule", options.lod_rule);
  take(given, "strict", options.strict);
  take(given, "dialect", options.dialect);
  take(given, "scale", options.mesh.scale);
  take(given, "vertex_colors", options.mesh.vertex_colors);
  take(given, "drop_sealed", options.mesh.drop_sealed);
  take(given, "open_sides", options.mesh.open_sides);
  take(given, "watertight", options.mesh.watertight);
  take(given, "compress", options.mesh.compress);
  take(given, "lods", options.mesh.lods);
  take(given, "game_version", options.minecraft.game_version);
  take(given, "block_set", options.minecraft.block_set);
  take(given, "blocks", options.minecraft.blocks);
  take(given, "dither", options.minecraft.dither);
  options.mesh.models = models_in(given);
  return options;
}

nb::tuple save_scene(const Scene& scene, nb::handle file, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  const SaveOptions options = save_options(given, job);
  const Losses lost = job.run([&, path = as<std::filesystem::path>(file)] { return save(scene, path, options); });
  return nb::make_tuple(to_python(lost), job.warnings());
}

nb::tuple save_for_game(const Scene& scene, nb::handle folder, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  const SaveOptions options = save_options(given, job);
  SaveBase base;
  take(given, "base", base.path);
  take(given, "dimension", base.dimension);
  const WrittenSave written = job.run([&, path = as<std::filesystem::path>(folder)] {
    return base.path.empty() ? write_minecraft_save(scene, path, options)
                             : write_minecraft_save(scene, path, base, options);
  });
  return nb::make_tuple(to_python(written.lost), job.warnings());
}

nb::tuple open_world_file(nb::handle file, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  const OpenOptions options = open_options(given, job);
  World world = job.run([&, path = as<std::filesystem::path>(file)] { return open(path, options); });
  return nb::make_tuple(WorldHandle(std::move(world)), job.warnings());
}

nb::tuple open_world_bytes(const nb::bytes& bytes, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  const OpenOptions options = open_options(given, job);
  World world = job.run([&, content = span_of(bytes)] { return from_file_bytes(content, options); });
  return nb::make_tuple(WorldHandle(std::move(world)), job.warnings());
}

nb::tuple open_scene_file(nb::handle file, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  const OpenOptions options = open_options(given, job);
  Scene scene = job.run([&, path = as<std::filesystem::path>(file)] { return open_scene(path, options); });
  return nb::make_tuple(std::move(scene), job.warnings());
}

}  // namespace

OpenOptions open_options(const nb::dict& given, Job& job) {
  OpenOptions options{.warn = job.warn(), .progress = job.progress()};
  take(given, "lod_rule", options.lod_rule);
  take(given, "max_memory", options.max_memory);
  take(given, "history_bytes", options.history_bytes);
  take(given, "entry", options.entry);
  take(given, "dimension", options.minecraft.dimension);
  take(given, "unfinished", options.minecraft.unfinished);
  take(given, "strict", options.minecraft.strict);
  take(given, "regions", options.minecraft.regions);
  take(given, "voxel_size", options.voxelize.voxel_size);
  take(given, "resolution", options.voxelize.resolution);
  take(given, "fill", options.voxelize.fill);
  take(given, "game_folders", options.voxelize.game_folders);
  take(given, "wall_thickness", options.voxelize.wall_thickness);
  take(given, "keep_sky", options.voxelize.keep_sky);
  take(given, "lightmaps", options.voxelize.lightmaps);
  return options;
}

BlockModels models_in(const nb::dict& given) {
  if (!given.contains("packs") || given["packs"].is_none()) return {};
  return nb::cast<BlockModels>(given["packs"]);
}

void bind_files(nb::module_& module) {
  const auto progress = nb::arg().none();
  nb::class_<BlockModels>(module, "Packs")
      .def("__init__",
           [](BlockModels* self, nb::handle files) {
             const auto paths = as<std::vector<std::filesystem::path>>(files);
             new (self) BlockModels(Job().run([&] { return BlockModels::open(paths); }));
           })
      .def("missing_for", [](const BlockModels& models, const Snapshot& world) {
        return list_of(Job().run([&] { return models.missing_for(world); }));
      });
  module.def("open", open_world_file, nb::arg(), nb::arg(), progress);
  module.def("from_bytes", open_world_bytes, nb::arg(), nb::arg(), progress);
  module.def("open_scene", open_scene_file, nb::arg(), nb::arg(), progress);
  module.def("save", save_scene, nb::arg(), nb::arg(), nb::arg(), progress);
  module.def("save_minecraft", save_for_game, nb::arg(), nb::arg(), nb::arg(), progress);
  module.def("lost_in_reading", [](const Scene& scene) { return to_python(lost_in_reading(scene)); });
  module.def("describe_loss", [](nb::handle kind, std::uint64_t count) {
    return to_python(describe_loss(as<std::string>(kind), count));
  });
  module.def("to_bytes",
             [](const Snapshot& world) { return bytes_of(Job().run([&] { return to_file_bytes(world); })); });
  module.def("bookmark", [](const Snapshot& world) { return bytes_of(unwrap(bookmark_of(world))); });
  module.def("open_bookmark", [](nb::handle file, const nb::bytes& bytes, std::uint64_t max_memory) {
    const auto path = as<std::filesystem::path>(file);
    return Job().run([&, bookmark = span_of(bytes)] { return open_bookmark(path, bookmark, max_memory); });
  });
}

}  // namespace cairn::python
