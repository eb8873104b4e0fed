#include "formats/quake/bsp_file.hpp"

#include <cmath>

#include "formats/common/cursor.hpp"

namespace cairn::quake {
namespace {

static_assert(sizeof(PlaneRecord) == 20 && sizeof(NodeRecord) == 28 && sizeof(TexinfoRecord) == 76 &&
              sizeof(FaceRecord) == 20 && sizeof(LeafRecord) == 28 && sizeof(ModelRecord) == 48);

constexpr int kMaxTreeDepth = 1024;
constexpr std::uint64_t kMaxVisits = 1 << 24;

constexpr auto kLumpNames = std::to_array<std::string_view>(
    {"entities", "planes", "vertices", "visibility", "nodes", "texinfo", "faces", "lighting", "leaves", "leaf faces",
     "leaf brushes", "edges", "face edges", "models", "brushes", "brush sides", "pop", "areas", "area portals"});

using Lumps = std::array<Bytes, kLumpNames.size()>;

template <typename Record>
Result<void> read_lump(const Lumps& lumps, int number, std::vector<Record>& records) {
  if (lumps[number].size() % sizeof(Record) != 0) {
    return fail(ErrorCode::damaged, "its lump of {} is not a whole number of {}-byte records", kLumpNames[number],
                sizeof(Record));
  }
  records.resize(lumps[number].size() / sizeof(Record));
  Cursor input(lumps[number]);
  for (Record& record : records) record = input.read<Record>();
  return {};
}

/// BSPX starts at the first multiple of four after the last lump.
std::map<std::string, Bytes> read_extensions(Bytes file, std::size_t end) {
  std::map<std::string, Bytes> found;
  Cursor input(file);
  input.skip((end + 3) / 4 * 4);
  if (as_text(input.take(4)) != "BSPX") return found;
  for (auto left = input.read<std::uint32_t>(); left > 0 && !input.overran(); --left) {
    const std::string name(up_to_zero(as_text(input.take(24))));
    Cursor lump(file);
    lump.skip(input.read<std::uint32_t>());
    found[name] = lump.take(input.read<std::uint32_t>());
  }
  return found;
}

template <typename Record, typename Test>
Result<void> check_each(const std::vector<Record>& records, std::string_view kind, std::string_view fault,
                        Test is_valid) {
  const auto wrong = std::ranges::find_if_not(records, is_valid);
  if (wrong == records.end()) return {};
  return fail(ErrorCode::damaged, "{} {} has {}", kind, wrong - records.begin(), fault);
}

Result<void> check_numbers(const BspFile& map) {
  constexpr std::string_view kFault = "a coordinate that is not finite";
  const auto finite = [](glm::vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); };
  CAIRN_TRY(check_each(map.vertices, "vertex", kFault, finite));
  CAIRN_TRY(check_each(map.planes, "plane", kFault, [&](const PlaneRecord& plane) {
    return finite(plane.normal) && std::isfinite(plane.distance);
  }));
  CAIRN_TRY(check_each(map.texinfos, "texinfo", kFault, [&](const TexinfoRecord& info) {
    return finite(info.axes[0]) && finite(info.axes[1]) && finite({info.axes[0].w, info.axes[1].w, 0});
  }));
  return check_each(map.models, "model", kFault, [&](const ModelRecord& model) {
    return model.faces == 0 || (finite(model.low) && finite(model.high));
  });
}

Result<void> check_indices(const BspFile& map) {
  constexpr std::string_view kFault = "an index that is out of range";
  const auto within = [](const auto& list, std::int64_t first, std::int64_t count = 1) {
    return count == 0 || (first >= 0 && first + count <= std::ssize(list));
  };
  const auto is_child = [&](std::int32_t child) {
    return child < 0 ? within(map.leaves, -1 - child) : within(map.nodes, child);
  };
  CAIRN_TRY(check_each(map.face_edges, "face edge", kFault, [&](std::int64_t edge) {
    return within(map.edges, std::abs(edge)) && within(map.vertices, map.edges[std::abs(edge)][edge < 0 ? 1 : 0]);
  }));
  CAIRN_TRY(check_each(map.faces, "face", kFault, [&](const FaceRecord& face) {
    return within(map.planes, face.plane) && within(map.texinfos, face.texinfo) &&
           within(map.face_edges, face.first_edge, face.edges);
  }));
  CAIRN_TRY(check_each(map.nodes, "node", kFault, [&](const NodeRecord& node) {
    return within(map.planes, node.plane) && std::ranges::all_of(node.children, is_child);
  }));
  CAIRN_TRY(check_each(map.leaves, "leaf", kFault, [&](const LeafRecord& leaf) {
    return within(map.leaf_brushes, leaf.first_brush, leaf.brushes);
  }));
  CAIRN_TRY(check_each(map.leaf_brushes, "leaf brush", kFault, [&](int brush) { return within(map.brushes, brush); }));
  CAIRN_TRY(check_each(map.brushes, "brush", kFault,
                       [&](const BrushRecord& brush) { return within(map.sides, brush.first_side, brush.sides); }));
  CAIRN_TRY(
      check_each(map.sides, "brush side", kFault, [&](SideRecord side) { return within(map.planes, side.plane); }));
  return check_each(map.models, "model", kFault, [&](const ModelRecord& model) {
    return is_child(model.head) && within(map.faces, model.first_face, model.faces);
  });
}

Result<void> check_trees(const BspFile& map) {
  std::vector<const ModelRecord*> last_visitor(map.nodes.size());
  std::uint64_t visits = 0;
  for (const ModelRecord& model : map.models) {
    for (std::vector<std::pair<std::int32_t, int>> waiting{{model.head, 1}}; !waiting.empty();) {
      const auto [node, depth] = waiting.back();
      waiting.pop_back();
      if (node < 0) continue;
      if (std::exchange(last_visitor[node], &model) == &model)
        return fail(ErrorCode::damaged, "its tree is cyclic: there are two ways to node {}", node);
      if (depth > kMaxTreeDepth || ++visits > kMaxVisits)
        return fail(ErrorCode::too_large, "its tree passes the limit of {} nodes, or {} deep", kMaxVisits,
                    kMaxTreeDepth);
      for (const std::int32_t child : map.nodes[node].children) waiting.emplace_back(child, depth + 1);
    }
  }
  return {};
}

}  // namespace

Result<BspFile> BspFile::read(Bytes bytes) {
  Cursor header(bytes);
  header.skip(8);
  const auto places = header.read<std::array<std::array<std::uint32_t, 2>, kLumpNames.size()>>();
  if (header.overran()) return ends_inside("its BSP header", header);
  Lumps lumps;
  std::size_t end = header.offset();
  for (std::size_t i = 0; i < lumps.size(); ++i) {
    const auto [offset, length] = places[i];
    if (length == 0) continue;
    if (std::uint64_t{offset} + length > bytes.size()) {
      return fail(
          ErrorCode::damaged,
          "its lump of {} is out of range: it ends at byte {}, and the file at {}; it may be an unfinished download",
          kLumpNames[i], with_commas(std::uint64_t{offset} + length), with_commas(bytes.size()));
    }
    lumps[i] = bytes.subspan(offset, length);
    end = std::max(end, std::size_t{offset} + length);
  }

  BspFile map{
      .entities = up_to_zero(as_text(lumps[0])), .lighting = lumps[7], .extensions = read_extensions(bytes, end)};
  CAIRN_TRY(read_lump(lumps, 1, map.planes));
  CAIRN_TRY(read_lump(lumps, 2, map.vertices));
  CAIRN_TRY(read_lump(lumps, 4, map.nodes));
  CAIRN_TRY(read_lump(lumps, 5, map.texinfos));
  CAIRN_TRY(read_lump(lumps, 6, map.faces));
  CAIRN_TRY(read_lump(lumps, 8, map.leaves));
  CAIRN_TRY(read_lump(lumps, 10, map.leaf_brushes));
  CAIRN_TRY(read_lump(lumps, 11, map.edges));
  CAIRN_TRY(read_lump(lumps, 12, map.face_edges));
  CAIRN_TRY(read_lump(lumps, 13, map.models));
  CAIRN_TRY(read_lump(lumps, 14, map.brushes));
  CAIRN_TRY(read_lump(lumps, 15, map.sides));
  if (map.models.empty()) return fail(ErrorCode::damaged, "the map has no models, not even the world");
  CAIRN_TRY(check_numbers(map));
  CAIRN_TRY(check_indices(map));
  CAIRN_TRY(check_trees(map));
  return map;
}

Plane BspFile::plane(std::size_t number) const {
  const Vec3d normal = planes[number].normal;
  const double length = glm::length(normal);
  return length > 0 ? Plane{normal / length, static_cast<double>(planes[number].distance) / length}
                    : Plane{{0, 0, 1}, 0};
}

Polygon BspFile::polygon(const FaceRecord& face) const {
  Polygon found{.normal = plane(face.plane).normal * (face.side != 0 ? -1.0 : 1.0)};
  found.corners.reserve(face.edges);
  for (std::size_t i = 0; i < face.edges; ++i) {
    const std::int32_t edge = face_edges[face.first_edge + i];
    found.corners.emplace_back(vertices[edges[std::abs(edge)][edge < 0 ? 1 : 0]]);
  }
  return found;
}

std::uint32_t BspFile::contents_at(Vec3d point, std::int32_t head) const {
  while (head >= 0) head = nodes[head].children[plane(nodes[head].plane).height_of(point) >= 0 ? 0 : 1];
  return leaf(head).contents;
}

}  // namespace cairn::quake
