// A structure of arrays for any struct of lanes. Compiled once for each target.

#if defined(CAIRN_PATH_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_PATH_COLUMNS_INL
#undef CAIRN_PATH_COLUMNS_INL
#else
#define CAIRN_PATH_COLUMNS_INL
#endif

#include <cstring>

#include "path/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::paths::HWY_NAMESPACE {

/// Moves the chosen lanes of a vector to its start.
class Packer {
 public:
  HWY_INLINE explicit Packer(Bool which)
      : count_(hn::CountTrue(kFloats, which.lanes)),
        order_(hn::IndicesFromVec(kWords, hn::Compress(hn::Iota(kWords, 0), hn::RebindMask(kWords, which.lanes)))) {}

  std::size_t count() const { return count_; }
  HWY_INLINE simd::Words operator()(simd::Words lanes) const { return hn::TableLookupLanes(lanes, order_); }

 private:
  std::size_t count_;
  decltype(hn::IndicesFromVec(kWords, hn::Zero(kWords))) order_;
};

/// Takes the place of a `Packer` that chooses every lane.
struct Unpacked {
  HWY_INLINE simd::Words operator()(simd::Words lanes) const { return lanes; }
};

/// Holds up to `Capacity` values of `T`, which consists of `Real`s and `Uint`s. Each of those has an array.
template <typename T, std::size_t Capacity>
class Columns {
 public:
  /// Returns the array of the field at this offset in `T`.
  template <typename Field>
  Field* field(std::size_t offset) {
    return reinterpret_cast<Field*>(columns_[offset / sizeof(Uint)].data());
  }

  std::array<const float*, 3> vector_field(std::size_t offset) {
    return {field<float>(offset), field<float>(offset + sizeof(Real)), field<float>(offset + 2 * sizeof(Real))};
  }

  /// `first` is a multiple of the number of lanes.
  HWY_INLINE T load(std::size_t first) const {
    T value;
    HWY_UNROLL(32)
    for (std::size_t i = 0; i < kFields; ++i) {
      const simd::Words lanes = hn::Load(kWords, &columns_[i][first]);
      std::memcpy(reinterpret_cast<char*>(&value) + i * sizeof lanes, &lanes, sizeof lanes);
    }
    return value;
  }

  /// Writes the lanes that `pack` chooses, from `first` on. It may overwrite a whole vector's worth of places.
  template <typename Pack>
  HWY_INLINE void store(std::size_t first, const T& value, const Pack& pack) {
    HWY_UNROLL(32)
    for (std::size_t i = 0; i < kFields; ++i) {
      simd::Words lanes;
      std::memcpy(static_cast<void*>(&lanes), reinterpret_cast<const char*>(&value) + i * sizeof lanes, sizeof lanes);
      hn::StoreU(pack(lanes), kWords, &columns_[i][first]);
    }
  }

 private:
  static constexpr std::size_t kFields = sizeof(T) / sizeof(Uint);

  // The spare places are for whole vectors and whole ray streams. An odd number of cache lines keeps the arrays in
  // different sets of the cache.
  std::array<Aligned<uint, Capacity + 80>, kFields> columns_{};
};

}  // namespace cairn::paths::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
