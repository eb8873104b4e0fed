// Moves cells between worlds and arrays. A *word* is the bits of a `Substance`. Those of a colour are its RGBA bytes.

#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>

#include "base/parallel.hpp"
#include "cairn/accessor.hpp"
#include "cairn/long_edits.hpp"
#include "job.hpp"
#include "module.hpp"

namespace cairn::python {
namespace {

static_assert(std::endian::native == std::endian::little);

/// What `read` makes of each cell. The numbers are those of python/cairn/_arrays.py.
enum class Reading : std::uint8_t {
  rgba,
  mask,
  ids,  ///< 0 for air, one more than the number of a material, or the word of a colour.
};

constexpr std::uint32_t kFirstMaterialWord = Substance::material(0).bits();
constexpr std::uint32_t kFirstColorWord = Substance::colored({}, 0).bits();
/// What an uncoloured voxel shows if nothing above it has a colour.
constexpr std::uint32_t kEarthWord = Substance::colored({103, 64, 40}).bits();

using AnyArray = nb::ndarray<nb::ro, nb::device::cpu>;

/// Whether the word is neither air nor a colour. This form vectorises.
constexpr bool is_tagged(std::uint32_t word) { return word - 1 < kFirstColorWord - 1; }

bool any_tagged(const std::uint32_t* words, std::size_t count) {
  // A tagged word is the only kind whose top four bits are clear and that is not 0.
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) found |= words[i] >> 28 == 0 ? words[i] : 0;
  return found != 0;
}

/// Returns what each material reads as, and last what an uncoloured cell does.
std::vector<std::uint32_t> reading_table(std::span<const Material> materials, Reading reading) {
  std::vector<std::uint32_t> table;
  for (const Material& each : materials) {
    const auto alpha = std::max(1u, static_cast<std::uint32_t>(std::lround(each.opacity * 255)));
    const std::uint32_t rgba = (Substance::colored(each.color).bits() & 0xFFFFFF) | alpha << 24;
    table.push_back(reading == Reading::ids ? static_cast<std::uint32_t>(table.size()) + 1 : rgba);
  }
  table.push_back(kEarthWord);
  return table;
}

void translate(std::uint32_t* words, std::size_t count, std::span<const std::uint32_t> table) {
  if (!any_tagged(words, count)) return;
  const auto last = static_cast<std::uint32_t>(table.size() - 1);
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t word = words[i];
    const std::uint32_t looked_up = table[std::min(word - kFirstMaterialWord, last)];
    words[i] = is_tagged(word) ? looked_up : word;
  }
}

/// Cuts a box into pieces that are aligned to a grid, whose sides are 2 to the power of `shifts`.
class Pieces {
 public:
  Pieces(const Box& box, Vec3i shifts) : box_(box), shifts_(shifts), grid_{box.min >> shifts, box.max >> shifts} {}

  std::size_t count() const { return array_size(grid_); }

  Box operator[](std::size_t number) const {
    using Steps = glm::vec<3, std::size_t>;
    const Steps steps = Steps(number) / array_strides(grid_, ArrayOrder::zyx) % Steps(grid_.max - grid_.min + 1);
    const Vec3i sides = Vec3i(1) << shifts_;
    const Vec3i corner = (grid_.min + Vec3i(steps)) * sides;
    return Box{corner, corner + (sides - 1)}.clipped(box_);
  }

 private:
  Box box_;
  Vec3i shifts_;
  Box grid_;
};

/// Reads straight into the array, one slab of chunks at a time, and translates each while it is still in the cache.
Result<void> read_words(const Snapshot& world, const Box& box, int tier, Reading reading, std::uint32_t* out,
                        Job& job) {
  const std::vector<std::uint32_t> table = reading_table(world.materials(), reading);
  const std::size_t plane = array_strides(box, ArrayOrder::zyx).x;
  const Pieces slabs({box.min, {box.max.x, box.min.y, box.min.z}}, {5, 0, 0});
  return job.for_each("reading", slabs.count(), [&](std::size_t number) -> Result<void> {
    const Box slab{slabs[number].min, {slabs[number].max.x, box.max.y, box.max.z}};
    std::uint32_t* words = out + array_index(box, slab.min, ArrayOrder::zyx);
    CAIRN_TRY(world.view().read(slab, {reinterpret_cast<Substance*>(words), array_size(slab)},
                                {.tier = tier, .order = ArrayOrder::zyx, .surface_colors = true}));
    return parallel_for(array_size(slab) / plane, [&](std::size_t i) {
      translate(words + i * plane, plane, table);
      return Result<void>();
    });
  });
}

/// A mask has no room for words, so they pass through a buffer that fits in a core's cache.
Result<void> read_mask(const Snapshot& world, const Box& box, int tier, std::uint8_t* out, Job& job) {
  const Pieces pieces(box, {5, 5, 7});
  return job.for_each("reading", pieces.count(), [&](std::size_t number) -> Result<void> {
    const Box piece = pieces[number];
    std::vector<Substance> values(array_size(piece));
    CAIRN_TRY(world.view().read(piece, values, {.tier = tier, .order = ArrayOrder::zyx}));
    const Vec3i size = piece.max - piece.min + 1;
    const Substance* row = values.data();
    for (int line = 0; line < size.x * size.y; ++line, row += size.z) {
      const Vec3i first = piece.min + Vec3i(line / size.y, line % size.y, 0);
      std::transform(row, row + size.z, out + array_index(box, first, ArrayOrder::zyx),
                     [](Substance value) { return !value.is_air(); });
    }
    return {};
  });
}

void read_box(const Snapshot& world, nb::handle cells, int tier, int kind, const Dense<std::uint8_t>& bytes,
              nb::handle progress) {
  const auto box = as<Box>(cells);
  const auto reading = static_cast<Reading>(kind);
  require(!box.empty() && bytes.size() / (reading == Reading::mask ? 1 : 4) == array_size(box));
  Job job(progress);
  job.run([&] {
    if (reading == Reading::mask) return read_mask(world, box, tier, bytes.data(), job);
    return read_words(world, box, tier, reading, reinterpret_cast<std::uint32_t*>(bytes.data()), job);
  });
}

constexpr std::size_t kCellsInBatch = 1 << 14;

Vec3i cell_at(const Rows<const int, 3>& cells, std::size_t i) { return {cells(i, 0), cells(i, 1), cells(i, 2)}; }

nb::object read_cells(const Snapshot& world, const Rows<const int, 3>& cells, int tier, int kind) {
  const std::size_t count = cells.shape(0);
  const std::vector<std::uint32_t> table = reading_table(world.materials(), static_cast<Reading>(kind));
  std::vector<std::uint32_t> words(count);
  const auto read_batch = [&](std::size_t batch) -> Result<void> {
    Accessor accessor(world, tier);
    const std::size_t first = batch * kCellsInBatch;
    const std::size_t end = std::min(count, first + kCellsInBatch);
    for (std::size_t i = first; i < end; ++i) {
      CAIRN_ASSIGN(const Substance value, accessor.at(cell_at(cells, i)));
      words[i] = value.bits();
      if (!value.is_uncolored()) continue;
      CAIRN_ASSIGN(const std::optional<Color> shown, world.view().surface_color(cell_at(cells, i), tier));
      if (shown) words[i] = Substance::colored(*shown).bits();
    }
    translate(&words[first], end - first, table);
    return {};
  };
  Job job;
  job.run([&] { return job.for_each("reading", (count + kCellsInBatch - 1) / kCellsInBatch, read_batch); });
  return to_numpy<std::uint32_t>(std::move(words), {count});
}

/// Makes the words of an array of labels or colours, of any strides.
class Encoder {
 public:
  /// With an empty `table`, the array has bytes of RGB or RGBA on a fourth axis. Otherwise it has unsigned indices.
  Encoder(const AnyArray& array, std::span<const std::uint32_t> table)
      : data_(static_cast<const std::uint8_t*>(array.data())), item_(array.itemsize()), table_(table) {
    require(table.empty() ? array.ndim() == 4 && item_ == 1 && array.shape(3) >= 3 : array.ndim() == 3);
    for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
      size_[axis] = array.shape(axis);
      stride_[axis] = array.stride(axis) * static_cast<std::int64_t>(item_);
    }
    // The words follow the array's own order, so that both are walked along their cache lines.
    if (std::abs(stride_[0]) < std::abs(stride_[2]) && stride_[0] != 0) {
      order_ = ArrayOrder::xyz;
      std::swap(size_[0], size_[2]);
      std::swap(stride_[0], stride_[2]);
    }
  }

  ArrayOrder order() const { return order_; }
  std::size_t planes() const { return size_[0]; }
  std::size_t plane_cells() const { return size_[1] * size_[2]; }

  /// Returns the array itself, if it is laid out as words.
  const std::uint32_t* in_place() const {
    const auto row = static_cast<std::int64_t>(4 * size_[2]);
    const bool is_dense =
        size_[3] == 4 && stride_ == std::array<std::int64_t, 4>{row * static_cast<std::int64_t>(size_[1]), row, 4, 1};
    if (!is_dense || std::bit_cast<std::uintptr_t>(data_) % alignof(std::uint32_t) != 0) return nullptr;
    return reinterpret_cast<const std::uint32_t*>(data_);
  }

  Result<void> encode_plane(std::size_t plane, std::uint32_t* words) {
    for (std::size_t line = 0; line < size_[1]; ++line, words += size_[2]) {
      const std::uint8_t* from =
          data_ + static_cast<std::int64_t>(plane) * stride_[0] + static_cast<std::int64_t>(line) * stride_[1];
      if (table_.empty()) {
        encode_colors(from, words);
      } else if (!encode_labels(from, words)) {
        return Error{ErrorCode::invalid_argument, "the array has a label that is not in the palette"};
      }
    }
    return {};
  }

  /// How many colours were too faint to store, and were made more opaque.
  std::uint64_t faint() const { return faint_; }

 private:
  void encode_colors(const std::uint8_t* from, std::uint32_t* words) {
    const auto [count, step, channel, has_alpha] = std::tuple(size_[2], stride_[2], stride_[3], size_[3] > 3);
    std::uint64_t faint = 0;
    for (std::size_t i = 0; i < count; ++i, from += step) {
      const Color color{from[0], from[channel], from[2 * channel]};
      const std::uint8_t unless_black = color == Color{} ? 0 : 255;
      const std::uint8_t alpha = has_alpha ? from[3 * channel] : unless_black;
      words[i] = alpha != 0 ? Substance::colored(color, alpha).bits() : 0;
      faint += alpha != 0 && alpha < Substance::kLeastOpacity ? 1 : 0;
    }
    if (faint != 0) faint_ += faint;
  }

  bool encode_labels(const std::uint8_t* from, std::uint32_t* words) const {
    if (item_ == 1) return look_up<std::uint8_t>(from, words);
    if (item_ == 2) return look_up<std::uint16_t>(from, words);
    return item_ == 4 ? look_up<std::uint32_t>(from, words) : look_up<std::uint64_t>(from, words);
  }

  template <typename Label>
  bool look_up(const std::uint8_t* from, std::uint32_t* words) const {
    const auto [count, step, table] = std::tuple(size_[2], stride_[2], table_);
    for (std::size_t i = 0; i < count; ++i, from += step) {
      Label label = 0;
      std::memcpy(&label, from, sizeof(label));
      if (label >= table.size()) return false;
      words[i] = table[label];
    }
    return true;
  }

  const std::uint8_t* data_;
  std::size_t item_;
  std::span<const std::uint32_t> table_;
  std::array<std::size_t, 4> size_{};
  std::array<std::int64_t, 4> stride_{};
  ArrayOrder order_ = ArrayOrder::zyx;
  std::atomic<std::uint64_t> faint_ = 0;
};

/// Returns how many cells changed, and how many were too faint. `scratch` has a word for each cell. Its pages are not
/// touched if the array can be used in place.
nb::tuple write_array(const WorldHandle& self, nb::handle cells, const AnyArray& array,
                      const Dense<const std::uint32_t>& table, const Dense<std::uint32_t>& scratch,
                      nb::handle progress) {
  const auto box = as<Box>(cells);
  Encoder encoder(array, {table.data(), table.size()});
  const std::size_t plane = encoder.plane_cells();
  require(scratch.size() == array_size(box) && scratch.size() == encoder.planes() * plane);
  Job job(progress);
  const std::uint64_t changed = job.run([&, world = self.use()]() -> Result<std::uint64_t> {
    const std::uint32_t* words = encoder.in_place();
    std::atomic<bool> needs_encoding = words == nullptr;
    CAIRN_TRY(parallel_for(encoder.planes(), [&](std::size_t i) {
      if (!needs_encoding && any_tagged(words + i * plane, plane)) needs_encoding = true;
      return Result<void>();
    }));
    if (needs_encoding) {
      words = scratch.data();
      CAIRN_TRY(parallel_for(encoder.planes(),
                             [&](std::size_t i) { return encoder.encode_plane(i, scratch.data() + i * plane); }));
    }
    const std::span values(reinterpret_cast<const Substance*>(words), scratch.size());
    return write_with_progress(*world, box, values, encoder.order(), job.progress());
  });
  return nb::make_tuple(changed, encoder.faint());
}

template <typename Label>
void mark_labels(const AnyArray& array, std::size_t plane, std::span<std::uint8_t> seen) {
  // The innermost loop follows the shortest stride.
  const bool is_fortran = std::abs(array.stride(0)) < std::abs(array.stride(2));
  const std::int64_t step = array.stride(is_fortran ? 0 : 2);
  const std::size_t length = array.shape(is_fortran ? 0 : 2);
  for (std::size_t line = 0; line < array.shape(is_fortran ? 2 : 0); ++line) {
    const Label* from = static_cast<const Label*>(array.data()) + static_cast<std::int64_t>(plane) * array.stride(1) +
                        static_cast<std::int64_t>(line) * array.stride(is_fortran ? 2 : 0);
    for (std::size_t i = 0; i < length; ++i, from += step) {
      const std::atomic_ref mark(seen[std::min<std::size_t>(*from, seen.size() - 1)]);
      if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
    }
  }
}

/// Returns a byte for each of `count` labels, which is 1 if a 3D array of unsigned integers has it.
nb::bytes find_occurrences(const AnyArray& array, std::size_t count) {
  require(array.ndim() == 3 && count != 0);
  std::vector<std::uint8_t> seen(count);
  const std::array marks{mark_labels<std::uint8_t>, mark_labels<std::uint16_t>, mark_labels<std::uint32_t>,
                         mark_labels<std::uint64_t>};
  const auto mark = marks.at(std::countr_zero(array.itemsize()));
  Job job;
  job.run([&] {
    return job.for_each("reading labels", array.shape(1), [&](std::size_t plane) {
      mark(array, plane, seen);
      return Result<void>();
    });
  });
  return nb::bytes(seen.data(), seen.size());
}

std::uint64_t write_cells(const WorldHandle& self, const Rows<const int, 3>& cells,
                          const Dense<const std::uint32_t>& words) {
  require(words.size() == cells.shape(0));
  return Job().run([&, world = self.use()] {
    std::vector<CellValue> list(words.size());
    for (std::size_t i = 0; i < list.size(); ++i)
      list[i] = {cell_at(cells, i), std::bit_cast<Substance>(words.data()[i])};
    return world->write(list);
  });
}

}  // namespace

void bind_cells(nb::module_& module) {
  const auto any = nb::arg();
  const auto exact = nb::arg().noconvert();
  module.def("read", read_box, any, any, any, any, exact, nb::arg().none());
  module.def("read_cells", read_cells);
  module.def("write", write_array, any, any, exact, any, exact, nb::arg().none());
  module.def("occurrences", find_occurrences, exact, any);
  module.def("write_cells", write_cells);
}

}  // namespace cairn::python
