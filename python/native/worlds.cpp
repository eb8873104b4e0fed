// Worlds and snapshots, and what can be asked of them besides their cells.

#include "cairn/blocks.hpp"
#include "cairn/edit.hpp"
#include "cairn/find.hpp"
#include "cairn/minecraft.hpp"
#include "cairn/minecraft_info.hpp"
#include "common/landmarks.hpp"
#include "job.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

nb::dict describe_snapshot(const Snapshot& world) {
  nb::dict facts;
  facts["format"] = to_python(world.source().format);
  facts["voxel_size"] = world.metres_per_voxel();
  facts["is_endless"] = world.is_endless();
  facts["game_version"] = to_python(game_version_of(world).value_or(""));
  return facts;
}

bool has_solid(const Snapshot& world, nb::handle cells, int tier) {
  const auto box = as<Box>(cells);
  bool found = false;
  const auto stop = [&](Vec3i /*cell*/, Substance /*value*/) { return !(found = true); };
  Job().run([&] { return world.view().for_each_solid(box, stop, tier); });
  return found;
}

nb::tuple find_pattern(const Snapshot& world, nb::handle text, const nb::dict& given, nb::handle progress) {
  Job job(progress);
  FindOptions options{.progress = job.progress()};
  take(given, "region", options.region);
  take(given, "limit", options.limit);
  const auto pattern = as<std::string>(text);
  FoundBlocks found = job.run([&] { return find_blocks(world, cli::landmark_pattern(pattern), options); });
  const std::size_t listed = found.positions.size();
  return nb::make_tuple(found.count, to_numpy<int>(std::move(found.positions), {listed, 3}));
}

void bind_snapshot(nb::module_& module) {
  nb::class_<Snapshot>(module, "Snapshot")
      .def(nb::init<>())
      .def("describe", describe_snapshot)
      .def("has_solid", has_solid)
      .def("find", find_pattern, nb::arg(), nb::arg(), nb::arg().none())
      .def("material_count", [](const Snapshot& world) { return world.materials().size(); })
      .def("materials_from",
           [](const Snapshot& world, std::size_t first) {
             return list_of(world.materials().subspan(std::min(first, world.materials().size())));
           })
      .def("tier_count",
           [](const Snapshot& world) { return Job().run([&] { return Result<int>(world.view().tier_count()); }); })
      .def("bounds", [](const Snapshot& world,
                        int tier) { return to_python(Job().run([&] { return world.view().bounds(tier); })); })
      .def("count",
           [](const Snapshot& world, int tier) { return Job().run([&] { return world.statistics(tier); }).voxels; })
      .def("count_blocks",
           [](const Snapshot& world) { return to_python(Job().run([&] { return count_blocks(world); })); })
      .def("cropped",
           [](const Snapshot& world, nb::handle region) {
             return Job().run([&, box = as<Box>(region)] { return world.cropped(box); });
           })
      .def("block_entity",
           [](const Snapshot& world, nb::handle at) {
             return to_python(Job().run([&, cell = as<Vec3i>(at)] { return world.block_entity(cell); }).value_or(""));
           })
      .def("biome",
           [](const Snapshot& world, nb::handle at) {
             return to_python(Job().run([&, cell = as<Vec3i>(at)] { return world.biome(cell); }));
           })
      .def("block",
           [](const Snapshot& world, nb::handle state) {
             return to_python(unwrap(block_material(as<std::string>(state), world.materials())));
           })
      .def("diff", [](const Snapshot& before, const Snapshot& after) {
        const Difference found = Job().run([&] { return diff(before, after); });
        return nb::make_tuple(found.added, found.removed, found.changed);
      });
}

nb::list add_materials(const WorldHandle& self, nb::handle list) {
  const auto materials = as<std::vector<Material>>(list);
  std::vector<Substance> values;
  Job().run([&, world = self.use()]() -> Result<void> {
    for (const Material& material : materials) {
      CAIRN_ASSIGN(values.emplace_back(), world->add_material(material));
    }
    return {};
  });
  nb::list bits;
  for (const Substance value : values) bits.append(value.bits());
  return bits;
}

}  // namespace

std::shared_ptr<World> WorldHandle::use() const {
  if (world == nullptr) throw_error({ErrorCode::invalid_argument, "the world is closed"});
  return world;
}

void bind_worlds(nb::module_& module) {
  bind_snapshot(module);
  nb::class_<WorldHandle>(module, "World")
      .def("__init__", [](WorldHandle* self, const Snapshot& start) { new (self) WorldHandle(World(start)); })
      .def("close", [](WorldHandle& self) { self.world.reset(); })
      .def("snapshot", [](const WorldHandle& self) { return self.use()->snapshot(); })
      .def("is_stored", [](const WorldHandle& self) { return self.use()->is_stored(); })
      .def("set_history", [](const WorldHandle& self, bool is_on) { self.use()->set_history(is_on); })
      .def("add_materials", add_materials)
      .def("undo", [](const WorldHandle& self) { return Job().run([world = self.use()] { return world->undo(); }); })
      .def("redo", [](const WorldHandle& self) { return Job().run([world = self.use()] { return world->redo(); }); });
}

}  // namespace cairn::python
