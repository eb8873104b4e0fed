// Vector operations on a whole tile's hits. Compiled once for each target.

#if defined(CAIRN_RENDER_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAIRN_RENDER_TILE_INL
#undef CAIRN_RENDER_TILE_INL
#else
#define CAIRN_RENDER_TILE_INL
#endif

#include "base/simd-inl.hpp"
#include "render/tile.hpp"

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

static_assert(kPacketRays % kLanes == 0 && kTilePackets % kLanes == 0);

HWY_INLINE Triples load(const RayTriples& values, int ray) {
  return {load(values[0][ray]), load(values[1][ray]), load(values[2][ray])};
}

/// Returns a bit for each packet that has an active ray.
HWY_INLINE std::uint32_t wanted_packets(const TileHits& hits) {
  std::uint32_t packets = 0;
  for (int p = 0; p < kTilePackets; p += kLanes) packets |= bits_of(load(hits.farthest[p]) > splat(0.0f)) << p;
  return packets;
}

/// Returns a bit for each packet in which a ray has hit something.
HWY_INLINE std::uint32_t packets_hit(const TileHits& hits) {
  std::uint32_t packets = 0;
  for (int packet = 0; packet < kTilePackets; ++packet) {
    Words faces = splat(0u);
    for (int ray = 0; ray < kPacketRays; ray += kLanes) faces = faces | load(hits.face[packet * kPacketRays + ray]);
    packets |= (hn::AllTrue(kWords, faces == splat(0u)) ? 0u : 1u) << packet;
  }
  return packets;
}

/// For a range-based loop over the first ray of each vector in some packets.
class VectorsOf {
 public:
  HWY_INLINE explicit VectorsOf(std::uint32_t packets) : packets_(packets) {}
  HWY_INLINE VectorsOf begin() const { return *this; }
  HWY_INLINE static VectorsOf end() { return VectorsOf(0); }
  HWY_INLINE bool operator!=(VectorsOf other) const { return packets_ != other.packets_; }
  HWY_INLINE int operator*() const { return first_set_bit(packets_) * kPacketRays + within_; }
  HWY_INLINE void operator++() {
    within_ = (within_ + kLanes) % kPacketRays;
    packets_ &= packets_ - (within_ == 0 ? 1 : 0);
  }

 private:
  std::uint32_t packets_;
  int within_ = 0;
};

/// Returns the greatest depths of `kCount` packets from `first` on. Each has an equal share of the lanes, in order.
template <int kCount>
HWY_INLINE Floats greatest_depths(const TileHits& hits, int first) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (kCount > 1) {
    const Floats low = greatest_depths<kCount / 2>(hits, first);
    const Floats high = greatest_depths<kCount / 2>(hits, first + kCount / 2);
    return hn::Max(hn::ConcatEven(kFloats, high, low), hn::ConcatOdd(kFloats, high, low));
  }
#endif
  const int start = first * kPacketRays;
  Floats greatest = load(hits.depth[start]);
  for (int ray = kLanes; ray < kPacketRays; ray += kLanes) greatest = hn::Max(greatest, load(hits.depth[start + ray]));
  return greatest;
}

/// Updates `hits.farthest` for each of `packets`. Reducing a vector's worth of packets together takes no more shuffles
/// than a few of them would apart, and has no unpredictable branch. It writes whole vectors, so that store forwarding
/// does not stall the next load.
HWY_INLINE void update_farthest(TileHits& hits, std::uint32_t packets) {
  for (int p = 0; p < kTilePackets; p += kLanes) {
    if ((packets >> p & ((1u << kLanes) - 1)) != 0)
      store_if(lanes_of(packets >> p), greatest_depths<kLanes>(hits, p), hits.farthest[p]);
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
