#include "formats/files.hpp"

#include <libdeflate.h>

#include "base/bytes.hpp"
#include "support/results.hpp"

namespace cairn {
namespace {

int length_of(const auto& items) { return static_cast<int>(items.size()); }

/// Calls `visit(z, index)` down a column.
void for_each_in_column(const IndexedCells& cells, Vec3i size, int x, int y,
                        const std::function<void(int, int)>& visit) {
  for (int z = 0; z < size.z; ++z) {
    if (const auto found = cells.find({x, y, z}); found != cells.end()) visit(z, found->second);
  }
}

}  // namespace

std::string octets(std::initializer_list<int> values) {
  std::string bytes;
  for (const int value : values) bytes += static_cast<char>(value);
  return bytes;
}

std::string repeated(const std::string& bytes, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += bytes;
  return all;
}

std::string gzipped(const std::string& bytes) {
  libdeflate_compressor* packer = libdeflate_alloc_compressor(2);
  std::string packed(libdeflate_gzip_compress_bound(packer, bytes.size()), 0);
  packed.resize(libdeflate_gzip_compress(packer, bytes.data(), bytes.size(), packed.data(), packed.size()));
  libdeflate_free_compressor(packer);
  return packed;
}

std::string kv6_file(Vec3i size, const IndexedCells& cells, const std::function<int(Vec3i)>& faces) {
  std::string records;
  std::string planes;
  std::string columns;
  for (int x = 0; x < size.x; ++x) {
    const int before = length_of(records);
    for (int y = 0; y < size.y; ++y) {
      std::uint16_t count = 0;
      for_each_in_column(cells, size, x, y, [&](int z, int index) {
        const Color color = shade(index);
        records += octets({color.b, color.g, color.r, 128, z, z >> 8, faces({x, y, z}), 0});
        ++count;
      });
      columns += raw(count);
    }
    planes += raw((length_of(records) - before) / 8);
  }
  return "Kvxl" + raw(size, 0.5f, 1.5f, 2.5f, length_of(cells)) + records + planes + columns;
}

std::string kvx_file(Vec3i size, const IndexedCells& cells, int levels) {
  const int tables = 4 * (size.x + 1) + 2 * size.x * (size.y + 1);
  std::string planes = raw(tables);
  std::string columns;
  std::string slabs;
  for (int x = 0; x < size.x; ++x) {
    const std::size_t start = slabs.size();
    columns += raw(std::uint16_t{0});
    for (int y = 0; y < size.y; ++y) {
      for_each_in_column(cells, size, x, y, [&](int z, int index) { slabs += octets({z, 1, 63, index}); });
      columns += raw(static_cast<std::uint16_t>(slabs.size() - start));
    }
    planes += raw(tables + length_of(slabs));
  }
  const std::string level = raw(size, Vec3i(128)) + planes + columns + slabs;
  std::string file = repeated(raw(length_of(level)) + level, levels);
  for (int i = 0; i < 256; ++i) file += octets({i % 64, i / 64, 63});
  return file;
}

std::string voxlap_header(int width, int depth, Vec3d eye, Vec3d forward) {
  return raw(0x09072000, width, depth, eye, Vec3d(-forward.y, forward.x, 0), Vec3d(0, 0, 1), forward);
}

std::string npy_file(const std::string& dict, const std::string& data, int version) {
  return "\x93NUMPY" + octets({version, 0}) + raw(length_of(dict) + 1).substr(0, version == 1 ? 2 : 4) + dict + '\n' +
         data;
}

std::string npy_dict(const std::string& shape, const std::string& type, bool fortran) {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type, fortran ? "True" : "False",
                     shape);
}

std::string vox_file(const std::string& chunks, int version) {
  return "VOX " + raw(version) + "MAIN" + raw(0, length_of(chunks)) + chunks;
}

std::string vox_chunk(const std::string& tag, const std::string& content) {
  return tag + raw(length_of(content), 0) + content;
}

std::string vox_dict(const VoxPairs& pairs) {
  std::string bytes = raw(length_of(pairs));
  for (const auto& [key, value] : pairs) bytes.append(raw(length_of(key)) + key).append(raw(length_of(value)) + value);
  return bytes;
}

std::string vox_model(Vec3i size, const IndexedCells& cells) {
  std::string voxels = raw(length_of(cells));
  for (const auto& [cell, index] : cells) voxels += octets({cell.x, cell.y, cell.z, index});
  return vox_chunk("SIZE", raw(size)) + vox_chunk("XYZI", voxels);
}

std::string vox_transform(int id, int child, const std::vector<VoxPairs>& frames, const VoxPairs& attributes,
                          int layer) {
  std::string content = raw(id) + vox_dict(attributes) + raw(child, -1, layer, length_of(frames));
  for (const VoxPairs& frame : frames) content += vox_dict(frame);
  return vox_chunk("nTRN", content);
}

std::string vox_group(int id, const std::vector<int>& children) {
  std::string content = raw(id, 0, length_of(children));
  for (const int child : children) content += raw(child);
  return vox_chunk("nGRP", content);
}

std::string vox_shape(int id, int model) { return vox_chunk("nSHP", raw(id, 0, 1, model, 0)); }

Result<World> world_from(const std::string& file) { return from_file_bytes(as_bytes(file)); }

Snapshot snapshot_from(const std::string& file) { return must(world_from(file)).snapshot(); }

VoxelModel voxels_of(const Snapshot& snapshot) { return VoxelModel::of(Internals::state(snapshot)); }

IndexedCells indices_in(const std::string& file) {
  const VoxelModel model = voxels_of(snapshot_from(file));
  IndexedCells cells;
  for (const auto& [cell, voxel] : model.voxels) {
    cells[cell] = voxel.is_material() ? int{model.materials[voxel.material_id()].palette_index.value_or(0)} : -1;
  }
  return cells;
}

}  // namespace cairn
