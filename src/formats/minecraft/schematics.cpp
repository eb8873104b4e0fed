#include "formats/minecraft/schematics.hpp"

#include <unordered_set>

#include "formats/afford.hpp"
#include "formats/cursor.hpp"
#include "formats/minecraft/palette.hpp"
#include "formats/minecraft/section.hpp"
#include "world/world_builder.hpp"

namespace cairn {
namespace minecraft {
namespace {

int version_of(const Nbt& tag, int otherwise = 0) { return static_cast<int>(tag.integer().value_or(otherwise)); }

/// Three integers, as a list or as a compound of x, y and z, each within half of the 32-bit range.
std::optional<Vec3i> vector_of(const Nbt& tag) {
  constexpr std::int64_t kFarthest = (1 << 30) - 1;
  Vec3i vector{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto part = tag.integer_count() == 3 ? tag.integer_at(axis) : tag[std::array{"x", "y", "z"}[axis]].integer();
    if (!part || *part < -kFarthest || *part > kFarthest) return std::nullopt;
    vector[axis] = static_cast<int>(*part);
  }
  return vector;
}

Result<Vec3i> size_of(const Nbt& root) {
  Vec3i size{};
  for (int axis = 0; axis < 3; ++axis) {
    const char* key = std::array{"Width", "Height", "Length"}[axis];
    const std::int64_t given = root[key].integer().value_or(-1);
    const std::int64_t length = root[key].type() == NbtType::int16 ? given & 0xFFFF : given;
    if (length < 0 || length > 0xFFFF) return fail(ErrorCode::damaged, "the schematic's {} is missing or wrong", key);
    size[axis] = static_cast<int>(length);
  }
  return size;
}

double volume_of(Vec3i size) { return 1.0 * size.x * size.y * size.z; }

tl::unexpected<Error> too_few_blocks(Vec3i size) {
  return fail(ErrorCode::damaged, "the schematic's blocks do not fit its size of {} x {} x {}", size.x, size.y, size.z);
}

/// Sponge's blocks and biomes: a compound of names with their numbers, and a varint for each cell.
template <typename Entry>
class SpongeStream {
 public:
  explicit SpongeStream(const Nbt& data) : input_(data.array(NbtType::byte_array)) {}

  /// Null at the end, or for a number that the palette lacks.
  const Entry* next() {
    const auto number = static_cast<std::int64_t>(read_varint(input_));
    if (last_ == nullptr || number != last_number_) {
      const auto found = palette.find(number);
      last_ = found != palette.end() ? &found->second : nullptr;
      last_number_ = number;
    }
    return input_.overran() ? nullptr : last_;
  }
  const Cursor& input() const { return input_; }

  std::unordered_map<std::int64_t, Entry> palette;

 private:
  Cursor input_;
  const Entry* last_ = nullptr;
  std::int64_t last_number_ = 0;
};

class SchematicReader {
 public:
  explicit SchematicReader(Allowance& allowance) : allowance_(allowance) {}

  Result<void> sponge(const Nbt& root) {
    constexpr int kVersionOfFirstFiles = 1631;
    const int version = version_of(root["Version"], 1);
    if (version < 1 || version > 3) {
      return fail(ErrorCode::unsupported, "this is a Sponge schematic of version {}; Cairn reads 1 to 3", version);
    }
    CAIRN_ASSIGN(const Vec3i size, size_of(root));
    if (version == 3 && !root["Blocks"].exists()) return {};
    SpongeStream<PaletteEntry*> blocks(version == 3 ? root["Blocks"]["Data"] : root["BlockData"]);
    const int data_version = version_of(root["DataVersion"], kVersionOfFirstFiles);
    for (const Nbt& entry : version == 3 ? root["Blocks"]["Palette"] : root["Palette"]) {
      CAIRN_ASSIGN(blocks.palette[entry.integer().value_or(-1)], cache_.named(entry.name(), data_version));
    }
    if (volume_of(size) > static_cast<double>(blocks.input().remaining())) return too_few_blocks(size);
    CAIRN_ASSIGN(const std::vector<Biome> biomes, version == 3
                                                      ? sponge_biomes(root["Biomes"]["Palette"], root["Biomes"]["Data"])
                                                      : sponge_biomes(root["BiomePalette"], root["BiomeData"]));
    CAIRN_TRY(fill({}, size, true, [&](std::size_t cell, std::span<Voxel> run) -> Result<void> {
      for (Voxel& voxel : run) {
        PaletteEntry* const* entry = blocks.next();
        if (entry == nullptr) return blocks.input().overran() ? too_few_blocks(size) : outside_palette();
        // Version 2 has biomes for one layer, which stands for all.
        voxel = (*entry)->voxel((*entry)->is_tinted() && !biomes.empty() ? biomes[cell % biomes.size()] : kPlains);
        ++cell;
      }
      return {};
    }));
    if (!used_up(blocks.input())) return too_few_blocks(size);
    return {};
  }

  Result<void> litematic(const Nbt& root) {
    int count = 0;
    for ([[maybe_unused]] const Nbt& region : root["Regions"]) ++count;
    const int data_version = version_of(root["MinecraftDataVersion"]);
    for (const Nbt& region : root["Regions"]) CAIRN_TRY(litematic_region(region, data_version, count == 1));
    return {};
  }

  Result<void> mcedit(const Nbt& root) {
    if (const std::string_view kind = root["Materials"].text(); !kind.empty() && kind != "Alpha") {
      return fail(ErrorCode::unsupported, "this schematic has {:.20} blocks; Cairn reads Java Edition's, called Alpha",
                  kind);
    }
    CAIRN_ASSIGN(const Vec3i size, size_of(root));
    const Bytes ids = root["Blocks"].array(NbtType::byte_array);
    const Bytes data = root["Data"].array(NbtType::byte_array);
    const Bytes high_ids = root["AddBlocks"].array(NbtType::byte_array);
    if (volume_of(size) != static_cast<double>(ids.size()) || data.size() != ids.size()) return too_few_blocks(size);
    // WorldEdit, which leaves its mark, puts the even cell in the low half of a byte; MCEdit puts it in the high half.
    const std::size_t low_half = root["WEOffsetX"].exists() || root["WEOriginX"].exists() ? 0 : 1;
    const auto block_at = [&](std::size_t cell) {
      const int high = cell / 2 < high_ids.size() ? high_ids[cell / 2] >> (cell % 2 == low_half ? 0 : 4) & 15 : 0;
      return static_cast<LegacyBlock>(high << 12 | ids[cell] << 4 | (data[cell] & 15));
    };
    std::size_t here = 0;
    std::uint64_t looks_around = 0;
    const LegacyNeighbors neighbors = [&](Vec3i step) -> LegacyBlock {
      ++looks_around;
      const Vec3i at = Vec3i(here % size.x, here / size.x / size.z, here / size.x % size.z) + step;
      if (!Box{Vec3i(0), size - 1}.contains(at)) return 0;
      return block_at((static_cast<std::size_t>(at.y) * size.z + at.z) * size.x + at.x);
    };
    return fill({}, size, true, [&](std::size_t first, std::span<Voxel> run) {
      for (here = first; here < first + run.size(); ++here) {
        const LegacyBlock block = block_at(here);
        run[here - first] = block == 0 ? Voxel{} : cache_.numbered(in_context(block, neighbors))->voxel();
      }
      return allowance_.work(std::exchange(looks_around, 0), 5);
    });
  }

  Result<void> structure(const Nbt& root) {
    const Nbt& choices = root["palettes"];
    const Nbt& palette = choices.begin() != choices.end() ? *choices.begin() : root["palette"];
    const Nbt& blocks = root["blocks"];
    if (blocks.begin() == blocks.end()) return {};
    CAIRN_TRY(cache_.read(palette, version_of(root["DataVersion"]), entries_));
    for (const Nbt& block : blocks) {
      const auto position = vector_of(block["pos"]);
      const std::int64_t place = block["state"].integer().value_or(-1);
      if (!position) return fail(ErrorCode::damaged, "a block of the structure has no position");
      if (place < 0 || place >= std::ssize(entries_)) return outside_palette();
      if (const Voxel voxel = entries_[place]->voxel(); !voxel.is_air()) CAIRN_TRY(set(*position, voxel));
    }
    return {};
  }

  Result<WorldState> finish(const char* format) {
    CAIRN_TRY(pack());
    CAIRN_TRY(afford_scatter(chunks_, allowance_));
    WorldState state{.source = {.format = format}};
    CAIRN_ASSIGN(state.material_table, table_.table());
    CAIRN_ASSIGN(state.tiers[0], Index{}.with(std::move(chunks_)));
    return state;
  }

 private:
  static tl::unexpected<Error> outside_palette() {
    return fail(ErrorCode::damaged, "a block has a number that its palette lacks");
  }

  /// `voxel` is not air.
  Result<void> set(Vec3i cell, Voxel voxel) {
    ChunkDraft& draft = collector_.draft(chunk_of(cell));
    BrickDraft& brick = draft.brick(brick_number(cell));
    const bool is_new = std::exchange(last_brick_, &brick) != &brick && brick.present().none();
    brick.set(cell_number(cell), voxel);
    return is_new ? afford_brick_of(draft) : Result<void>();
  }

  Result<void> afford_brick_of(const ChunkDraft& draft) {
    const std::uint64_t bytes = sizeof(BrickDraft) + (drafts_.insert(&draft).second ? sizeof draft : 0);
    draft_bytes_ += bytes;
    allowance_.spend(1000);
    return allowance_.hold(bytes);
  }

  Result<void> pack() {
    allowance_.release(std::exchange(draft_bytes_, 0));
    drafts_.clear();
    last_brick_ = nullptr;
    for (PlacedChunk& placed : collector_.finish()) {
      CAIRN_TRY(afford_chunk(placed.chunk, allowance_));
      chunks_.push_back(std::move(placed));
    }
    return {};
  }

  /// Sets what is not air of a box whose cells go by X, then Z, then Y. `read_run(first, voxels)` gives them, a
  /// section's worth at a time. If nothing else will be set, `alone` lets each layer of chunks be packed when it is
  /// done.
  template <typename ReadRun>
  Result<void> fill(Vec3i corner, Vec3i size, bool alone, ReadRun&& read_run) {
    const auto volume = static_cast<std::size_t>(volume_of(size));
    CAIRN_TRY(allowance_.work(volume));
    std::vector<Voxel> voxels(std::min<std::size_t>(volume, kSectionCells));
    Vec3i at(0);
    for (std::size_t first = 0; first < volume; first += voxels.size()) {
      const auto run = std::span(voxels).first(std::min(voxels.size(), volume - first));
      CAIRN_TRY(read_run(first, run));
      CAIRN_TRY(allowance_.work(run.size() - std::ranges::count(run, Voxel{}), 3));
      for (const Voxel voxel : run) {
        if (!voxel.is_air()) CAIRN_TRY(set(corner + at, voxel));
        if (++at.x < size.x) continue;
        at.x = 0;
        if (++at.z < size.z) continue;
        at.z = 0;
        if (++at.y; alone && (corner.y + at.y) % kChunkSize == 0) CAIRN_TRY(pack());
      }
    }
    return {};
  }

  Result<std::vector<Biome>> sponge_biomes(const Nbt& palette, const Nbt& data) {
    SpongeStream<Biome> stream(data);
    for (const Nbt& entry : palette) {
      CAIRN_TRY(allowance_.hold(256));
      stream.palette[entry.integer().value_or(-1)] = cache_.biome(entry.name());
    }
    CAIRN_TRY(allowance_.hold(stream.input().remaining(), sizeof(Biome)));
    std::vector<Biome> biomes;
    biomes.reserve(stream.input().remaining());
    while (stream.input().remaining() != 0) {
      const Biome* biome = stream.next();
      biomes.push_back(biome != nullptr ? *biome : kPlains);
    }
    return biomes;
  }

  Result<void> litematic_region(const Nbt& region, int data_version, bool alone) {
    constexpr std::size_t kMaxEntries = std::size_t{1} << 16;
    const auto position = vector_of(region["Position"]);
    const auto extent = vector_of(region["Size"]);
    if (!position || !extent) return fail(ErrorCode::damaged, "a region has no position or size");
    // A negative size runs back from the position, but its cells are in the usual order.
    Vec3i corner = *position;
    Vec3i size = *extent;
    for (int axis = 0; axis < 3; ++axis) {
      if (size[axis] < 0) corner[axis] += size[axis] + 1;
      size[axis] = std::abs(size[axis]);
    }
    CAIRN_TRY(cache_.read(region["BlockStatePalette"], data_version, entries_));
    if (entries_.size() > kMaxEntries) return fail(ErrorCode::too_large, "a palette passes the limit of 65,536 states");
    const int bits = std::max(2, static_cast<int>(std::bit_width(entries_.size() - 1)));
    const Bytes longs = region["BlockStates"].array(NbtType::long_array);
    if (volume_of(size) * bits > 8.0 * static_cast<double>(longs.size())) return too_few_blocks(size);

    return fill(corner, size, alone, [&](std::size_t first, std::span<Voxel> run) -> Result<void> {
      // A whole run ends with a long.
      SectionCells places;
      unpack(longs.subspan(first / 8 * bits), bits, Packing::spanning, {places.data(), run.size()});
      for (std::size_t i = 0; i < run.size(); ++i) {
        if (places[i] >= entries_.size()) return outside_palette();
        run[i] = entries_[places[i]]->voxel();
      }
      return {};
    });
  }

  Allowance& allowance_;
  MaterialTable table_;
  PaletteCache cache_{table_, allowance_};
  std::vector<PaletteEntry*> entries_;
  ChunkCollector collector_;
  std::unordered_set<const ChunkDraft*> drafts_;  // Those of the collector, which take `draft_bytes_`.
  std::uint64_t draft_bytes_ = 0;
  const BrickDraft* last_brick_ = nullptr;
  std::vector<PlacedChunk> chunks_;
};

/// A compound with a short, plain name, and then a tag of a known type with a plain name.
bool is_nbt(Bytes bytes) {
  Cursor input(bytes);
  const auto plain_name = [&] {
    const auto size = input.read<std::array<std::uint8_t, 2>>();
    const Bytes name = input.take(size[1]);
    return size[0] == 0 && std::ranges::all_of(name, [](std::uint8_t letter) { return letter >= ' '; }) ? name.size()
                                                                                                        : 256;
  };
  if (input.read<NbtType>() != NbtType::compound || plain_name() == 256) return false;
  const auto type = input.read<NbtType>();
  return type != NbtType::end && type <= NbtType::long_array && plain_name() % 256 != 0;
}

}  // namespace

Result<WorldState> read_schematic(Bytes bytes, const Reading& reading) {
  NbtTree tree;
  // Its list of tags is copied as it grows.
  CAIRN_ASSIGN(const Nbt* top, tree.parse(bytes, reading.allowance.room() / (3 * sizeof(Nbt))));
  CAIRN_TRY(reading.allowance.hold(tree.tag_count(), sizeof(Nbt)));
  const Nbt& root = (*top)["Schematic"].exists() ? (*top)["Schematic"] : *top;
  SchematicReader reader(reading.allowance);
  const auto as = [&](const char* format, const Result<void>& read) {
    return read.and_then([&] { return reader.finish(format); });
  };
  if (root["Regions"].type() == NbtType::compound) return as("litematic", reader.litematic(root));
  if (root["Blocks"].type() == NbtType::byte_array) return as("mcedit", reader.mcedit(root));
  if (root["Width"].exists() || root["BlockData"].exists()) return as("sponge", reader.sponge(root));
  if (root["blocks"].type() == NbtType::list && root["size"].exists()) return as("structure", reader.structure(root));
  if (root["Data"]["LevelName"].exists() || root["Data"]["DataVersion"].exists()) {
    return fail(ErrorCode::unsupported, "this is a Minecraft save's level.dat, which has no blocks; give its folder");
  }
  return fail(ErrorCode::unsupported,
              "this NBT file is no schematic; Cairn reads .schem, .litematic, .schematic and structure files");
}

}  // namespace minecraft

Format schematic_format() {
  return {.name = "sponge",
          .recognize = minecraft::is_nbt,
          .read = minecraft::read_schematic,
          .extension = ".schem",
          .write = minecraft::write_schematic};
}

}  // namespace cairn
