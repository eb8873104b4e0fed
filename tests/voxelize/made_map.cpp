#include "voxelize/made_map.hpp"

#include <array>
#include <glm/vec4.hpp>
#include <set>

#include "world/cells.hpp"

namespace cairn {
namespace {

template <typename... Values>
std::string packed(const Values&... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

std::uint16_t as_short(int value) { return static_cast<std::uint16_t>(value); }

/// Cuts space along every side of every brush. Each cell of that grid is a leaf.
class MapCompiler {
 public:
  explicit MapCompiler(const MadeMap& map) : map_(map) {
    lumps_[0] = map.entities + '\0';
    add(kEdges, packed(0));
    for (const auto& brushes : map.models) add_model(brushes);
  }

  std::string file() const {
    std::string header = "IBSP" + packed(38);
    std::string body;
    for (const std::string& lump : lumps_) {
      header += packed(static_cast<int>(160 + body.size()), static_cast<int>(lump.size()));
      body += lump + std::string(-lump.size() % 4, '\0');
    }
    if (!map_.decoupled && !map_.shifted) return header + body;
    const std::string name = map_.decoupled ? "DECOUPLED_LM" : "LMSHIFT";
    const std::string lump = map_.decoupled ? layouts_ : std::string(counts_[kFaces], 3);
    return header + body + "BSPX" + packed(1) + name + std::string(24 - name.size(), '\0') +
           packed(static_cast<int>(200 + body.size()), static_cast<int>(lump.size())) + lump;
  }

 private:
  static constexpr int kLighting = 7;
  static constexpr int kFaces = 6;
  static constexpr int kEdges = 11;
  static constexpr int kLeafBrushes = 10;
  static constexpr int kBrushes = 14;
  static constexpr int kSides = 15;

  int add(int lump, const std::string& record) {
    lumps_[lump] += record;
    return counts_[lump]++;
  }

  static glm::vec3 unit(int axis) { return {axis == 0, axis == 1, axis == 2}; }

  int add_plane(int axis, int at, int sign = 1) {
    return add(1, packed(unit(axis) * static_cast<float>(sign), static_cast<float>(at * sign), axis));
  }

  /// A texel is a unit, and the texture's axes are the next two after the face's.
  int add_texinfo(const MadeBrush& brush, int axis) {
    return add(5, packed(unit((axis + 1) % 3), 0, unit((axis + 2) % 3), 0, brush.flags, 0) + brush.texture +
                      std::string(32 - brush.texture.size(), '\0') + packed(-1));
  }

  Vec3i corner_of(Vec3i cell) const { return {cuts_[0][cell.x], cuts_[1][cell.y], cuts_[2][cell.z]}; }

  bool holds(const MadeBrush& brush, Vec3i cell) const {
    return Box{brush.low, brush.high - 1}.contains(corner_of(cell));
  }

  const MadeBrush* brush_at(Vec3i cell) const {
    const auto found = std::ranges::find_if(*brushes_, [&](const MadeBrush& brush) { return holds(brush, cell); });
    return found != brushes_->end() ? &*found : nullptr;
  }

  std::uint32_t contents_at(Vec3i cell) const {
    if (const MadeBrush* brush = brush_at(cell)) return brush->contents;
    return brushes_ == map_.models.data() && !Box{cells_.min + 1, cells_.max - 1}.contains(cell) ? 1 : 0;
  }

  void add_model(const std::vector<MadeBrush>& brushes) {
    brushes_ = &brushes;
    first_brush_ = counts_[kBrushes];
    for (int axis = 0; axis < 3; ++axis) {
      std::set<int> cuts{-9999, 9999};
      for (const MadeBrush& brush : brushes) cuts.insert({brush.low[axis], brush.high[axis]});
      cuts_[axis].assign(cuts.begin(), cuts.end());
      cells_.min[axis] = 0;
      cells_.max[axis] = static_cast<int>(cuts.size()) - 2;
    }
    for (const MadeBrush& brush : brushes) {
      add(kBrushes, packed(counts_[kSides], 6, brush.contents));
      for (int side = 0; side < 6; ++side) {
        const int plane = side < 3 ? add_plane(side, brush.low[side], -1) : add_plane(side - 3, brush.high[side - 3]);
        add(kSides, packed(as_short(plane), as_short(add_texinfo(brush, side % 3))));
      }
    }
    const int first_face = counts_[kFaces];
    for_each_cell({cells_.min + 1, cells_.max - 1}, [&](Vec3i cell) {
      for (int face = 0; face < 6; ++face) add_faces(cell, static_cast<Face>(face));
    });
    add(13, packed(glm::vec3(corner_of(cells_.min + 1)), glm::vec3(corner_of(cells_.max)), glm::vec3(0),
                   add_tree(cells_), first_face, counts_[kFaces] - first_face));
  }

  int add_tree(const Box& cells) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cells.min[axis] == cells.max[axis]) continue;
      Box front = cells;
      Box back = cells;
      front.min[axis] = (cells.min[axis] + cells.max[axis] + 1) / 2;
      back.max[axis] = front.min[axis] - 1;
      const std::array children{add_tree(front), add_tree(back)};
      return add(4, packed(add_plane(axis, cuts_[axis][front.min[axis]]), children) + std::string(16, '\0'));
    }
    const int first = counts_[kLeafBrushes];
    for (int i = 0; i < std::ssize(*brushes_); ++i) {
      if (holds((*brushes_)[i], cells.min)) add(kLeafBrushes, packed(as_short(first_brush_ + i)));
    }
    return -1 - add(8, packed(contents_at(cells.min)) + std::string(20, '\0') +
                           packed(as_short(first), as_short(counts_[kLeafBrushes] - first)));
  }

  /// A liquid has a second face, seen from within.
  void add_faces(Vec3i cell, Face face) {
    const MadeBrush* brush = brush_at(cell);
    const std::uint32_t beyond = contents_at(cell + normal(face));
    if (brush == nullptr || beyond == 1 || beyond == brush->contents || (beyond != 0 && brush->contents != 1)) return;
    const int axis = static_cast<int>(face) / 2;
    const int toward = static_cast<int>(face) % 2;
    Box sheet{corner_of(cell), corner_of(cell + 1)};
    sheet.min[axis] = sheet.max[axis] = toward == 1 ? sheet.max[axis] : sheet.min[axis];
    add_face(*brush, sheet, axis, 1 - toward);
    if ((brush->contents & 56) != 0) add_face(*brush, sheet, axis, toward);
  }

  void add_face(const MadeBrush& brush, const Box& sheet, int axis, int side) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    std::array corners{sheet.min, sheet.min, sheet.max, sheet.min};
    corners[side == 0 ? 1 : 3][v] = sheet.max[v];
    corners[side == 0 ? 3 : 1][u] = sheet.max[u];
    const int first_edge = counts_[12];
    for (const Vec3i corner : corners) {
      const int vertex = add(2, packed(glm::vec3(corner)));
      add(12, packed(-add(kEdges, packed(as_short(0), as_short(vertex)))));
    }
    const int offset = map_.light ? static_cast<int>(lumps_[kLighting].size()) : -1;
    const int shift = map_.decoupled || map_.shifted ? 3 : 4;
    const Box samples{sheet.min >> shift, (sheet.max + (1 << shift) - 1) >> shift};
    for (int j = samples.min[v]; j <= samples.max[v] && map_.light; ++j) {
      for (int i = samples.min[u]; i <= samples.max[u]; ++i) {
        Vec3i point = sheet.min;
        point[u] = i << shift;
        point[v] = j << shift;
        lumps_[kLighting].append(3, static_cast<char>(map_.light(point)));
      }
    }
    const Vec3i size = samples.max - samples.min + 1;
    layouts_ += packed(as_short(size[u]), as_short(size[v]), offset, glm::vec4(unit(u) / 8.0f, -samples.min[u]),
                       glm::vec4(unit(v) / 8.0f, -samples.min[v]));
    add(kFaces, packed(as_short(add_plane(axis, sheet.min[axis])), as_short(side), first_edge, as_short(4),
                       as_short(add_texinfo(brush, axis)), 0xFFFFFF00, offset));
  }

  const MadeMap& map_;
  std::array<std::string, 19> lumps_;
  std::array<int, 19> counts_{};
  std::string layouts_;

  const std::vector<MadeBrush>* brushes_ = nullptr;
  int first_brush_ = 0;
  std::array<std::vector<int>, 3> cuts_;
  Box cells_;
};

}  // namespace

MadeMap MadeMap::room() {
  MadeMap map;
  map.models.push_back({{{-16, -16, 128}, {272, 272, 144}},
                        {{-16, -16, -16}, {272, 272, 0}, "E1U1/Floor"},
                        {{-16, -16, 0}, {0, 272, 128}},
                        {{256, -16, 0}, {272, 272, 128}},
                        {{0, -16, 0}, {256, 0, 128}},
                        {{0, 256, 0}, {256, 272, 128}}});
  return map;
}

std::string MadeMap::file() const { return MapCompiler(*this).file(); }

}  // namespace cairn
