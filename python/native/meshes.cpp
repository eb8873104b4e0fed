// Triangles to voxels, and voxels to quads.

#include <cstring>

#include "cairn/accessor.hpp"
#include "cairn/mesh.hpp"
#include "cairn/model_table.hpp"
#include "files.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

/// Copies the array `name`, if there is one, into a vector of `T`, each of which is one row.
template <typename Number, typename T>
void take_rows(const nb::dict& arrays, const char* name, std::vector<T>& rows) {
  if (!arrays.contains(name)) return;
  const auto array = nb::cast<Dense<const Number>>(arrays[name]);
  rows.resize(array.nbytes() / sizeof(T));
  if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), array.data(), rows.size() * sizeof(T));
}

/// The voxelizer keeps a material apart, and never blends it, only if it is not plain. So label N is voxelized as a
/// stand-in whose roughness is N of these steps.
constexpr float kLabelStep = 0x1p-17f;

/// Returns a world in which each stand-in has become the material of its label.
Result<World> with_labels(const Snapshot& marked, std::span<const Material> palette, const ProgressCallback& progress) {
  constexpr std::size_t kBatch = std::size_t{1} << 20;
  World world;
  world.set_history(false);
  std::vector<Substance> values;
  for (const Material& material : palette) {
    CAIRN_ASSIGN(values.emplace_back(), world.add_material(material));
  }
  std::vector<CellValue> cells;
  Result<std::uint64_t> written = 0;
  const auto relabel = [&](Vec3i cell, Substance value) {
    if (value.is_material())
      value = values.at(static_cast<std::size_t>(marked.materials()[value.material_number()].roughness / kLabelStep));
    cells.push_back({cell, value});
    if (cells.size() < kBatch) return true;
    written = progress({"labelling", 1}) ? world.write(cells) : Error{ErrorCode::cancelled, "it was cancelled"};
    cells.clear();
    return written.has_value();
  };
  CAIRN_TRY(marked.view().for_each_solid(Box::everywhere(), relabel));
  CAIRN_TRY(written);
  CAIRN_TRY(world.write(cells));
  return World(world.snapshot());
}

nb::tuple voxelize_arrays(const nb::dict& arrays, const nb::dict& given, nb::handle progress) {
  TriangleMesh mesh;
  take_rows<double>(arrays, "vertices", mesh.positions);
  take_rows<std::uint32_t>(arrays, "triangles", mesh.triangles);
  take_rows<float>(arrays, "colors", mesh.colors);
  take_rows<float>(arrays, "uvs", mesh.uvs);
  std::vector<Material> palette;
  take(given, "palette", palette);
  mesh.materials.resize(std::max<std::size_t>(palette.size(), 1));
  for (std::size_t i = 0; i < palette.size(); ++i) mesh.materials[i].roughness = static_cast<float>(i) * kLabelStep;
  TriangleMesh::Material& first = mesh.materials.front();
  std::vector<glm::vec4> color;
  take_rows<float>(arrays, "color", color);
  if (!color.empty()) first.color = color.front();
  take(given, "alpha", first.alpha);
  if (arrays.contains("texture")) {
    Image& texture = mesh.pictures.emplace_back();
    take(given, "texture_size", texture.size);
    take_rows<std::uint8_t>(arrays, "texture", texture.pixels);
    first.picture = 0;
  }

  Job job(progress);
  OpenOptions options = open_options(given, job);
  options.full_detail_only = !palette.empty();
  World world = job.run([&]() -> Result<World> {
    CAIRN_ASSIGN(World made, from_triangles(std::move(mesh), options));
    if (palette.empty()) return made;
    return with_labels(made.snapshot(), palette, options.progress);
  });
  return nb::make_tuple(WorldHandle(std::move(world)), job.warnings());
}

/// A row of the structured array that python/cairn/_meshes.py describes.
struct MeshedQuad {
  std::array<Vec3d, 4> corners{};  // Anticlockwise from the front.
  Pixel color;
  int material = 0;
};

class QuadCollector {
 public:
  QuadCollector(const Snapshot& world, const ModelTable& table, int tier, std::vector<MeshedQuad>& quads)
      : world_(&world), table_(&table), tier_(tier), cells_(world, tier), quads_(&quads) {}

  Result<void> add(Vec3i chunk, const ChunkMesh& mesh) {
    const Vec3i origin = chunk * kChunkSize;
    for (const Quad quad : mesh.quads) add_cube_face(origin, quad);
    for (const PlacedFace placed : mesh.models) {
      const Vec3i cell = origin + placed.cell();
      const ModelFace& face = table_->faces()[placed.face];
      CAIRN_ASSIGN(const Substance value, cells_.at(cell));
      MeshedQuad& made = quads_->emplace_back();
      for (std::size_t i = 0; i < 4; ++i) made.corners[i] = Vec3d(cell) + Vec3d(face.corners[i]);
      made.color = face.color;
      if (!value.is_material()) continue;
      made.material = static_cast<int>(value.material_number()) + 1;
      const Color mean = world_->materials()[value.material_number()].color;
      if (face.texture) made.color = {mean.r, mean.g, mean.b, face.color.a};
    }
    return {};
  }

 private:
  void add_cube_face(Vec3i origin, Quad quad) {
    const std::array order = static_cast<int>(quad.face()) % 2 == 1 ? std::array{0, 1, 3, 2} : std::array{0, 2, 3, 1};
    const auto cell_size = static_cast<double>(std::int64_t{1} << tier_);
    MeshedQuad& made = quads_->emplace_back();
    for (std::size_t i = 0; i < 4; ++i) made.corners[i] = (Vec3d(origin) + Vec3d(quad.corner(order[i]))) * cell_size;
    const FacePaint paint = quad.paint();
    if (paint.is_material()) {
      made.color = table_->cube(paint.material(), tier_).color;
      made.material = static_cast<int>(paint.material()) + 1;
    } else {
      made.color = {paint.color().r, paint.color().g, paint.color().b, paint.opacity()};
    }
  }

  const Snapshot* world_;
  const ModelTable* table_;
  int tier_;
  Accessor cells_;
  std::vector<MeshedQuad>* quads_;
};

/// Meshes the chunks of some boxes, which must share none. Returns the bytes of the quads.
nb::object mesh_boxes(const Snapshot& world, nb::handle list, int tier, nb::handle progress) {
  const auto boxes = as<std::vector<Box>>(list);
  std::vector<MeshedQuad> all;
  Job job(progress);
  job.run([&]() -> Result<void> {
    const BlockModels models;
    CAIRN_ASSIGN(const ModelTable table, ModelTable::of(world, models));
    std::vector<std::vector<MeshedQuad>> parts(boxes.size());
    CAIRN_TRY(job.for_each("meshing", boxes.size(), [&](std::size_t i) -> Result<void> {
      Mesher mesher({.models = models});
      QuadCollector collector(world, table, tier, parts[i]);
      ChunkMesh mesh;
      const Vec3i first = boxes[i].min >> 5;
      const Vec3i size = (boxes[i].max >> 5) - first + 1;
      for (int number = 0; number < size.x * size.y * size.z; ++number) {
        const Vec3i chunk = first + Vec3i(number / size.y % size.x, number % size.y, number / size.y / size.x);
        CAIRN_TRY(mesher.mesh(world, {tier, chunk}, mesh));
        CAIRN_TRY(collector.add(chunk, mesh));
      }
      return {};
    }));
    for (std::vector<MeshedQuad>& part : parts) {
      all.insert(all.end(), part.begin(), part.end());
      part = std::vector<MeshedQuad>();  // Assigning {} would keep its memory.
    }
    return {};
  });
  const std::size_t bytes = all.size() * sizeof(MeshedQuad);
  return to_numpy<std::uint8_t>(std::move(all), {bytes});
}

}  // namespace

void bind_meshes(nb::module_& module) {
  const auto any = nb::arg();
  module.def("voxelize", voxelize_arrays, any, any, nb::arg().none());
  module.def("mesh", mesh_boxes, any, any, any, nb::arg().none());
}

}  // namespace cairn::python
