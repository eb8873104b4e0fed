// Casts arrays of rays on all cores.

#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <mutex>
#include <utility>

#include "cairn/intersector.hpp"
#include "cairn/shared_caster.hpp"
#include "files.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

constexpr std::size_t kRaysInBatch = 2048;

/// An (N, 3) array of floats or doubles, of any strides.
class Vectors {
 public:
  using Array = nb::ndarray<nb::ro, nb::shape<-1, 3>, nb::device::cpu>;

  explicit Vectors(const Array& array)
      : data_(array.data()),
        row_(array.stride(0)),
        column_(array.stride(1)),
        is_float_(array.dtype() == nb::dtype<float>()) {
    require(is_float_ || array.dtype() == nb::dtype<double>());
  }

  Vec3d operator[](std::size_t i) const { return is_float_ ? at<float>(i) : at<double>(i); }

 private:
  template <typename Real>
  Vec3d at(std::size_t i) const {
    const Real* first = static_cast<const Real*>(data_) + static_cast<std::int64_t>(i) * row_;
    return {first[0], first[column_], first[2 * column_]};
  }

  const void* data_;
  std::int64_t row_;
  std::int64_t column_;
  bool is_float_;
};

/// One of the arrays that a cast fills, with a `T` for each ray. It ignores its values if Python did not ask for it.
template <typename T>
class Output {
 public:
  Output(const nb::dict& arrays, const char* name, std::size_t count) {
    if (!arrays.contains(name)) return;
    array_ = nb::cast<nb::ndarray<nb::c_contig, nb::device::cpu>>(arrays[name], false);
    require(array_.nbytes() == count * sizeof(T));
    data_ = static_cast<T*>(array_.data());
  }

  explicit operator bool() const { return data_ != nullptr; }

  std::span<T> part(std::size_t first, std::size_t count) const { return {data_ + first, count}; }

  void set(std::size_t i, const T& value) const {
    if (data_ != nullptr) data_[i] = value;
  }

 private:
  nb::ndarray<nb::c_contig, nb::device::cpu> array_;
  T* data_ = nullptr;
};

/// Numbers materials: 0 for none, then the world's own, and then those of objects in the order that rays find them.
class MaterialNumbers {
 public:
  explicit MaterialNumbers(std::span<const Material> own) : own_(own) {}

  int of(const Material* material) {
    if (material == nullptr) return 0;
    if (!std::less()(material, own_.data()) && std::less()(material, own_.data() + own_.size()))
      return static_cast<int>(material - own_.data()) + 1;
    const std::scoped_lock lock(mutex_);
    const auto [known, is_new] = numbers_.try_emplace(material, static_cast<int>(own_.size() + others_.size()) + 1);
    if (is_new) others_.push_back(*material);
    return known->second;
  }

  const std::vector<Material>& others() const { return others_; }

 private:
  std::span<const Material> own_;
  std::mutex mutex_;
  std::map<const Material*, int> numbers_;
  std::vector<Material> others_;
};

/// Returns 0 for the world, or else one more than the object's slot, which is the low half of its id.
int number_of(std::optional<ObjectId> object) {
  return object ? static_cast<int>(static_cast<std::uint32_t>(*object)) + 1 : 0;
}

struct HitArrays {
  HitArrays(const nb::dict& arrays, std::size_t count)
      : distance(arrays, "distance", count),
        cell(arrays, "cell", count),
        normal(arrays, "normal", count),
        color(arrays, "color", count),
        material(arrays, "material", count),
        object(arrays, "object", count) {}

  void store(std::size_t first, std::span<const std::optional<SurfaceHit>> hits, MaterialNumbers& numbers) const {
    SurfaceHit miss;
    miss.distance = std::numeric_limits<double>::infinity();
    miss.color.a = 0;
    std::pair<const Material*, int> last{nullptr, 0};
    for (std::size_t i = first; const std::optional<SurfaceHit>& found : hits) {
      const SurfaceHit& hit = found ? *found : miss;
      if (material && hit.material != last.first) last = {hit.material, numbers.of(hit.material)};
      distance.set(i, hit.distance);
      cell.set(i, hit.cell);
      normal.set(i, hit.normal);
      color.set(i, hit.color);
      material.set(i, last.second);
      object.set(i++, found ? number_of(hit.object) : -1);
    }
  }

  void store(std::size_t i, const Ray& ray, const std::optional<Hit>& hit) const {
    double length = hit ? hit->distance : std::numeric_limits<double>::infinity();
    glm::vec3 facing(0);
    if (hit && hit->face) {
      // The walk was in floats. Like the intersector, this puts the point exactly on the face.
      const int side = static_cast<int>(*hit->face);
      const double way = static_cast<double>(hit->cell[side / 2]) + side % 2 - ray.origin[side / 2];
      if (ray.direction[side / 2] != 0) length = std::abs(way / ray.direction[side / 2]) * glm::length(ray.direction);
      facing = cairn::normal(*hit->face);
    } else if (hit) {
      facing = -glm::normalize(ray.direction);
    }
    distance.set(i, length);
    cell.set(i, hit ? hit->cell : Vec3i(0));
    normal.set(i, facing);
  }

  Output<double> distance;
  Output<Vec3i> cell;
  Output<glm::vec3> normal;
  Output<Pixel> color;
  Output<int> material;
  Output<int> object;
};

/// The rays of one call.
class RayArrays {
 public:
  RayArrays(const Vectors::Array& origins, const Vectors::Array& directions, const Dense<const double>& limits,
            nb::handle passes)
      : count_(origins.shape(0)),
        origins_(origins),
        directions_(directions),
        limits_(limits.data(), limits.size()),
        passes_{as<bool>(passes[0]), as<bool>(passes[1]), as<bool>(passes[2])} {
    require(directions.shape(0) == count_ && (limits_.size() == 1 || limits_.size() == count_));
  }

  std::size_t count() const { return count_; }

  /// Calls `cast(number of the first ray, rays, options)` for each batch, on all threads and without the GIL.
  template <typename Cast>
  void for_each_batch(nb::handle progress, const Cast& cast) const {
    const auto cast_batch = [&](std::size_t batch) {
      thread_local std::vector<Ray> buffer(kRaysInBatch);
      const std::size_t first = batch * kRaysInBatch;
      const std::span rays(buffer.data(), std::min(kRaysInBatch, count_ - first));
      for (std::size_t i = 0; i < rays.size(); ++i) rays[i] = {origins_[first + i], directions_[first + i]};
      RayOptions options{.passes = passes_};
      if (limits_.size() == 1) {
        options.max_distance = limits_.front();
      } else {
        options.max_distances = limits_.subspan(first, rays.size());
      }
      return cast(first, rays, options);
    };
    Job job(progress);
    job.run([&] { return job.for_each("casting rays", (count_ + kRaysInBatch - 1) / kRaysInBatch, cast_batch); });
  }

 private:
  std::size_t count_;
  Vectors origins_;
  Vectors directions_;
  std::span<const double> limits_;
  RayFilter passes_;
};

/// Casts at any scene. The Python layer never updates a caster during a cast.
struct Caster {
  void update(const Scene& scene, const nb::dict& given) {
    IntersectorOptions options{.blocks = models_in(given)};
    take(given, "tier", options.tier);
    if (given.contains("camera")) {
      IntersectorOptions::View& view = options.view.emplace();
      take(given, "camera", view.camera);
      take(given, "size", view.size);
      take(given, "lod_pixels", view.lod_pixels);
    }
    Job().run([&] { return intersector.update(scene, options); });
    world = scene.world();
  }

  /// Fills the arrays that `outputs` has, and returns the objects' materials that were hit.
  nb::list cast(const Vectors::Array& origins, const Vectors::Array& directions, const Dense<const double>& limits,
                nb::handle passes, const nb::dict& outputs, nb::handle progress) const {
    const RayArrays all(origins, directions, limits, passes);
    const HitArrays arrays(outputs, all.count());
    const Output<std::uint8_t> occluded(outputs, "occluded", all.count());
    MaterialNumbers numbers(world.materials());
    all.for_each_batch(progress,
                       [&](std::size_t first, std::span<const Ray> rays, const RayOptions& options) -> Result<void> {
                         if (occluded) return intersector.occluded(rays, occluded.part(first, rays.size()), options);
                         thread_local std::vector<std::optional<SurfaceHit>> buffer(kRaysInBatch);
                         const std::span hits(buffer.data(), rays.size());
                         CAIRN_TRY(intersector.intersect(rays, hits, options));
                         arrays.store(first, hits, numbers);
                         return {};
                       });
    return list_of(numbers.others());
  }

  Intersector intersector;
  Snapshot world;
};

/// Casts faster at a world whose voxels are all cubes. It takes one limit, and gives only distances, cells and normals.
struct CubeCaster {
  void update(const Scene& scene, const nb::dict& /*given*/) {
    Job().run([&] { return caster.update(scene.world()); });
  }

  nb::list cast(const Vectors::Array& origins, const Vectors::Array& directions, const Dense<const double>& limits,
                nb::handle passes, const nb::dict& outputs, nb::handle progress) const {
    const RayArrays all(origins, directions, limits, passes);
    const HitArrays arrays(outputs, all.count());
    require(limits.size() == 1);
    all.for_each_batch(progress,
                       [&](std::size_t first, std::span<const Ray> rays, const RayOptions& options) -> Result<void> {
                         thread_local std::vector<std::optional<Hit>> buffer(kRaysInBatch);
                         const std::span hits(buffer.data(), rays.size());
                         CAIRN_TRY(caster.cast(rays, hits, options.max_distance, options.passes));
                         for (std::size_t i = 0; i < rays.size(); ++i) arrays.store(first + i, rays[i], hits[i]);
                         return {};
                       });
    return {};
  }

  SharedRayCaster caster;
};

template <typename Kind>
void bind_caster(nb::module_& module, const char* name) {
  const auto any = nb::arg();
  nb::class_<Kind>(module, name)
      .def(nb::init<>())
      .def("update", &Kind::update)
      .def("cast", &Kind::cast, any, any, any, any, any, nb::arg().none());
}

}  // namespace

void bind_rays(nb::module_& module) {
  bind_caster<Caster>(module, "Caster");
  bind_caster<CubeCaster>(module, "CubeCaster");
}

}  // namespace cairn::python
