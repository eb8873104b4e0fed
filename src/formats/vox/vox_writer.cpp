// Writes a MagicaVoxel scene: models of at most 256 a side, in their places under one group.

#include <glm/common.hpp>
#include <mutex>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "cairn/image.hpp"
#include "formats/common/cursor.hpp"
#include "formats/common/dense.hpp"
#include "formats/vox/vox_camera.hpp"
#include "formats/vox/vox_file.hpp"
#include "formats/vox/vox_materials.hpp"
#include "formats/vox/vox_palette.hpp"
#include "formats/vox/vox_settings.hpp"
#include "world/column_reader.hpp"
#include "world/from_tier.hpp"
#include "world/neighbors.hpp"

namespace cairn {
namespace {

constexpr int kModelShift = 8;
constexpr std::size_t kMaxWrittenModels = 1 << 16;
/// This limit keeps the file's lengths within 31 bits.
constexpr std::uint64_t kMaxWrittenVoxels = 500'000'000;

/// MagicaVoxel shows models only within this range, its *stage*. The numbers are the same in Cairn's axes.
constexpr int kStageFirst = -1000;
constexpr int kStageLast = 999;

struct WrittenModel {
  Box box;  ///< The union of its chunks' tight bounds.
  std::vector<Vec3i> chunks;
  std::uint64_t voxels = 0;
};

/// Cuts from the world's own corner, so that a world of 256 a side is one model wherever it lies.
Result<std::vector<WrittenModel>> cut_into_models(const Index& index, const std::filesystem::path& path) {
  const Vec3l corner = index.bounds().min;
  std::map<Vec3i, WrittenModel, CellOrder> models;
  CAIRN_TRY(index.for_each_chunk(Box::everywhere(), [&](Vec3i place, const Slot& slot) -> Result<void> {
    const Box cells = moved(slot.bounds, place * kChunkSize);
    const auto model_of = [&](Vec3i cell) { return Vec3i((Vec3l(cell) - corner) >> std::int64_t{kModelShift}); };
    for_each_cell({model_of(cells.min), model_of(cells.max)}, [&](Vec3i number) {
      const Vec3l low = corner + (Vec3l(number) << std::int64_t{kModelShift});
      WrittenModel& model = models[number];
      model.box = model.box.joined({glm::max(low, Vec3l(cells.min)), glm::min(low + Vec3l(255), Vec3l(cells.max))});
      model.chunks.push_back(place);
    });
    if (models.size() <= kMaxWrittenModels) return {};
    return fail(ErrorCode::too_large,
                "{}: the world needs more than the limit of {} .vox models; choose a part with SaveOptions::region",
                path.string(), with_commas(kMaxWrittenModels));
  }));
  std::vector<WrittenModel> listed;
  listed.reserve(models.size());
  for (auto& model : models) listed.push_back(std::move(model.second));
  // A file needs at least one model.
  if (listed.empty()) listed.push_back({{{0, 0, -1}, {0, 0, -1}}});
  return listed;
}

/// Calls `visit(cell, bits)` for the visible cells of one chunk within `box`, each with a colour or a material.
template <typename Visit>
Result<void> for_each_shown(const Index& index, Vec3i place, const Box& box, Visit&& visit) {
  CAIRN_ASSIGN(const Chunk chunk, index.chunk(place));
  const ChunkMask cells = chunk.mask(Layer::visible) & box_mask(part_in_chunk(box, place));
  ColumnReader reader(index);
  for (int column = 0; column < kChunkSize * kChunkSize; ++column) {
    Voxel run_top;
    for (int y = kChunkSize - 1; y >= 0 && cells.words[column] != 0; --y) {
      if ((cells.words[column] >> y & 1) == 0) {
        run_top = {};
        continue;
      }
      const Vec3i cell = place * kChunkSize + Vec3i(column % kChunkSize, y, column / kChunkSize);
      Voxel voxel = chunk.at(cell);
      if (voxel.is_uncolored() && run_top.is_air()) {
        CAIRN_ASSIGN(run_top, reader.surface(cell));
      }
      if (voxel.is_uncolored() && run_top.in(Layer::visible)) voxel = run_top;
      if (voxel.is_uncolored() || voxel.is_derived()) voxel = Voxel::colored(voxel.color({}).value_or(kEarthColor));
      visit(cell, voxel.bits());
    }
  }
  return {};
}

/// Also sets each model's count of voxels.
Result<std::vector<VoxelUse>> count_uses(const Index& index, std::vector<WrittenModel>& models) {
  std::unordered_map<std::uint32_t, VoxelUse> uses;
  std::mutex mutex;
  for (WrittenModel& model : models) {
    const auto count = [&](std::size_t i) -> Result<void> {
      CAIRN_ASSIGN(const Chunk chunk, index.chunk(model.chunks[i]));
      CAIRN_ASSIGN(const Neighbors around, neighbors_of(index, model.chunks[i]));
      const ChunkMask opaque = chunk.mask(Layer::opaque);
      ChunkMask buried = ChunkMask::all();
      for (int face = 0; face < 6; ++face)
        buried &= covered(opaque, around[face], static_cast<Face>(face), Layer::opaque);

      std::unordered_map<std::uint32_t, VoxelUse> own;
      CAIRN_TRY(for_each_shown(index, model.chunks[i], model.box, [&](Vec3i cell, std::uint32_t bits) {
        VoxelUse& use = own[bits];
        ++use.cells;
        use.seen += ~buried.words[column_number(cell.x, cell.z)] >> (cell.y & 31) & 1;
      }));
      const std::scoped_lock lock(mutex);
      for (const auto& [bits, use] : own) {
        VoxelUse& total = uses[bits];
        total = {bits, total.cells + use.cells, total.seen + use.seen};
        model.voxels += use.cells;
      }
      return {};
    };
    CAIRN_TRY(parallel_for(model.chunks.size(), count));
  }
  std::vector<VoxelUse> sorted;
  sorted.reserve(uses.size());
  for (const auto& [bits, use] : uses) sorted.push_back(use);
  std::ranges::sort(sorted, {}, &VoxelUse::bits);
  return sorted;
}

std::string chunk_head(std::string tag, std::uint64_t content_bytes, std::uint64_t children_bytes = 0) {
  append(tag, static_cast<std::uint32_t>(content_bytes), static_cast<std::uint32_t>(children_bytes));
  return tag;
}

/// Each of `fields` is an `int`, or a dictionary.
template <typename... Fields>
void append_chunk(std::string& out, const char* tag, const Fields&... fields) {
  std::string content;
  const auto add = [&]<typename Field>(const Field& field) {
    if constexpr (std::is_same_v<Field, VoxProperties>) {
      content += encode_vox_dict(field);
    } else if constexpr (std::is_same_v<Field, std::vector<int>>) {
      content += as_text(bytes_of(field));
    } else {
      append(content, field);
    }
  };
  (add(fields), ...);
  out += chunk_head(tag, content.size()) + content;
}

/// Returns the size in the file's axes, where Cairn's (x, y, z) is (x, -1 - z, y).
Vec3i model_size(const Box& box) {
  return {box.max.x - box.min.x + 1, box.max.z - box.min.z + 1, box.max.y - box.min.y + 1};
}

/// Returns the offset that puts `bounds` on the stage. Along an axis on which they are too long to fit, they move only
/// if they would miss it altogether. They move to the middle, or onto the ground.
Vec3l move_onto_stage(const Box& bounds) {
  Vec3l move(0);
  for (int axis = 0; axis < 3 && !bounds.empty(); ++axis) {
    const std::int64_t first = bounds.min[axis];
    const std::int64_t last = bounds.max[axis];
    const std::int64_t length = last - first + 1;
    const bool fits = length <= kStageLast - kStageFirst + 1;
    if (fits ? first >= kStageFirst && last <= kStageLast : first <= kStageLast && last >= kStageFirst) continue;
    move[axis] = (axis == 1 && length <= kStageLast + 1 ? 0 : -length / 2) - first;
  }
  return move;
}

Box moved_far(const Box& box, Vec3l move) { return {Vec3l(box.min) + move, Vec3l(box.max) + move}; }

/// Returns the warnings about the models' position.
std::vector<std::string> count_stage_losses(std::span<const WrittenModel> models, Vec3l move, Losses& losses) {
  std::vector<std::string> notes;
  if (move != Vec3l(0)) {
    add_loss(losses, "position");
    notes.push_back(fmt::format("moved by {},{},{} to lie on MagicaVoxel's stage, which reaches from {} to {}", move.x,
                                move.y, move.z, kStageFirst, kStageLast));
  }
  const Box stage{Vec3i(kStageFirst), Vec3i(kStageLast)};
  const auto beyond = std::ranges::count_if(models, [&](const WrittenModel& model) {
    const Box box = moved_far(model.box, move);
    return !stage.contains(box.min) || !stage.contains(box.max);
  });
  if (beyond != 0) {
    add_loss(losses, "models_beyond_stage", beyond);
    notes.push_back(
        fmt::format("MagicaVoxel may not show {} of its {} models, as its stage is only {} voxels across; "
                    "choose a part with SaveOptions::region, or a coarser SaveOptions::tier",
                    beyond, models.size(), kStageLast - kStageFirst + 1));
  }
  return notes;
}

std::string vox_camera(const WorldState& state, int tier, Vec3l move) {
  std::optional<Camera> camera = from_tier(state, tier).source.camera;
  if (!camera) return {};
  camera->eye += Vec3d(move);
  camera->target += Vec3d(move);
  std::string out;
  append_chunk(out, "rCAM", 0, vox_properties_of(*camera));
  return out;
}

std::string vox_lighting(const Source& source) {
  std::string out;
  if (!source.lighting) return out;
  for (const VoxProperties& group : vox_settings_of(*source.lighting)) append_chunk(out, "rOBJ", group);
  return out;
}

std::string vox_graph(std::span<const WrittenModel> models, Vec3l move) {
  const VoxProperties none;
  std::string out;
  append_chunk(out, "nTRN", 0, none, 1, -1, -1, 1, none);
  std::vector<int> children(models.size());
  for (int i = 0; i < std::ssize(models); ++i) children[i] = 2 + 2 * i;
  append_chunk(out, "nGRP", 1, none, static_cast<int>(models.size()), children);
  for (int i = 0; i < std::ssize(models); ++i) {
    const Box box = moved_far(models[i].box, move);
    const Vec3i pivot = Vec3i(box.min.x, -1 - box.max.z, box.min.y) + model_size(box) / 2;
    append_chunk(out, "nTRN", children[i], none, children[i] + 1, -1, 0, 1,
                 VoxProperties{{"_t", fmt::format("{} {} {}", pivot.x, pivot.y, pivot.z)}});
    append_chunk(out, "nSHP", children[i] + 1, none, 1, i, none);
  }
  append_chunk(out, "LAYR", 0, none, -1);
  return out;
}

std::string vox_colors(const VoxPalette& palette, const WorldState& state) {
  std::array<Pixel, 256> colors{};
  for (int index = 1; index < 256; ++index) {
    const Color color = palette.entries[index].color;
    colors[index - 1] = {color.r, color.g, color.b};
  }
  std::string out;
  append_chunk(out, "RGBA", colors);
  if (const auto order = vox_swatch_order(state)) append_chunk(out, "IMAP", *order);
  for (int index = 1; index < 256; ++index) {
    const VoxProperties properties = vox_properties_of(palette.entries[index]);
    if (!properties.empty()) append_chunk(out, "MATL", index, properties);
  }
  return out;
}

std::string model_head(const WrittenModel& model) {
  std::string out;
  append_chunk(out, "SIZE", model_size(model.box));
  out += chunk_head("XYZI", 4 + 4 * model.voxels);
  append(out, static_cast<std::uint32_t>(model.voxels));
  return out;
}

Result<void> write_model(const Index& index, const WrittenModel& model, const VoxPalette& palette, OutputFile& file) {
  constexpr std::size_t kBatchChunks = 32;
  CAIRN_TRY(file.write(model_head(model)));
  for (std::size_t first = 0; first < model.chunks.size(); first += kBatchChunks) {
    std::vector<std::string> pieces(std::min(kBatchChunks, model.chunks.size() - first));
    CAIRN_TRY(parallel_for(pieces.size(), [&](std::size_t i) {
      return for_each_shown(index, model.chunks[first + i], model.box, [&](Vec3i cell, std::uint32_t bits) {
        const Vec3i from = cell - model.box.min;
        append(pieces[i],
               glm::vec<4, std::uint8_t>(from.x, model.box.max.z - cell.z, from.y, palette.indices.at(bits)));
      });
    }));
    for (const std::string& piece : pieces) CAIRN_TRY(file.write(piece));
  }
  return {};
}

}  // namespace

Result<Losses> write_vox(const WorldState& state, const std::filesystem::path& path, const SaveOptions& options) {
  constexpr int kVersion = 150;
  CAIRN_ASSIGN(WrittenPart part,
               WrittenPart::of(state, options, {.opacity = true, .palette = true, .camera = true, .lighting = true}));
  if (part.index.voxel_count() > kMaxWrittenVoxels) {
    return fail(ErrorCode::too_large,
                "{}: {} voxels pass the limit of {} for a .vox; choose a part with SaveOptions::region, or a coarser "
                "SaveOptions::tier",
                path.string(), with_commas(part.index.voxel_count()), with_commas(kMaxWrittenVoxels));
  }
  CAIRN_ASSIGN(std::vector<WrittenModel> models, cut_into_models(part.index, path));
  CAIRN_ASSIGN(OutputFile file, OutputFile::create(path, if_exists(options)));
  CAIRN_TRY(part.count_losses());
  CAIRN_ASSIGN(const auto uses, count_uses(part.index, models));
  CAIRN_ASSIGN(const VoxPalette palette, VoxPalette::of(uses, part.materials, part.losses));

  const Vec3l move = move_onto_stage(part.index.bounds());
  const std::vector<std::string> notes = count_stage_losses(models, move, part.losses);
  const std::string rest = vox_graph(models, move) + vox_colors(palette, state) + vox_lighting(state.source) +
                           vox_camera(state, options.tier, move);
  std::uint64_t bytes = rest.size();
  for (const WrittenModel& model : models) bytes += model_head(model).size() + 4 * model.voxels;
  std::string head(kVoxSignature);
  append(head, kVersion);
  CAIRN_TRY(file.write(head + chunk_head("MAIN", 0, bytes)));
  for (double done = 0; const WrittenModel& model : models) {
    CAIRN_TRY(write_model(part.index, model, palette, file));
    CAIRN_TRY(part.report(++done, static_cast<double>(models.size())));
  }
  CAIRN_TRY(file.write(rest));
  CAIRN_ASSIGN(Losses lost, part.commit(file, path, options));
  for (const std::string& note : notes) {
    if (options.warn) options.warn(fmt::format("{}: {}", path.string(), note));
  }
  return lost;
}

}  // namespace cairn
