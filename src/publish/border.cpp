#include "publish/border.hpp"

#include <algorithm>
#include <utility>

namespace cairn::published {
namespace {

template <typename T>
void put_list(Blob& out, const std::vector<T>& items) {
  static_assert(std::has_unique_object_representations_v<T>);
  put_varint(out, items.size());
  put_bytes(out, {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(T)});
}

template <typename T>
std::vector<T> read_list(Cursor& input) {
  Cursor listed(input.take(read_varint(input), sizeof(T)));
  std::vector<T> items(listed.remaining() / sizeof(T));
  for (T& item : items) item = listed.read<T>();
  return items;
}

}  // namespace

void merge_beams(std::vector<Beam>& beams) {
  std::ranges::sort(beams, {}, &Beam::place);
  std::size_t kept = 0;
  for (const Beam& beam : beams) {
    if (kept > 0 && beams[kept - 1].place() == beam.place()) {
      beams[kept - 1].lines = beams[kept - 1].lines | beam.lines;
    } else {
      beams[kept++] = beam;
    }
  }
  beams.resize(kept);
}

Border::Plane Border::at(int layer) const {
  if (layer < first_layer) return {};
  if (std::cmp_less(layer - first_layer, planes.size())) return planes[layer - first_layer];
  Plane plane;
  for (std::size_t along = 0; along < plane.air.size(); ++along) plane.air[along] = (sky >> along & 1) != 0 ? ~0u : 0;
  plane.seen = plane.air;
  return plane;
}

void put_border(Blob& out, const Border& border) {
  put(out, border.first_layer);
  put(out, border.sky);
  put_list(out, border.planes);
  put_list(out, border.beams);
}

Border read_border(Cursor& input) {
  Border border{.first_layer = input.read<std::int32_t>()};
  border.sky = input.read<std::uint32_t>();
  border.planes = read_list<Border::Plane>(input);
  border.beams = read_list<Beam>(input);
  return border;
}

}  // namespace cairn::published
