#include "publish/pack_writer.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/new_world.hpp"
#include "store/state_codec.hpp"
#include "world/tier_counts.hpp"

namespace cairn::published {
namespace {

/// The first pack takes one more tier while it is smaller than this. A tier is about four times the one above it.
constexpr std::size_t kFirstPackBytes = 160 << 10;

/// A pack ends with the first whole node that takes it past the lesser size, or else at the greater. Smaller packs
/// would cost more in requests than they save in unused bytes.
constexpr std::size_t kLeastPackBytes = 32 << 10;
constexpr std::size_t kMostPackBytes = 512 << 10;

class PackWriter {
 public:
  PackWriter(const WorldState& world, const PackSink& sink, const ProgressCallback& progress)
      : world_(world), names_(world.material_table), sink_(sink), progress_range_{progress, "publishing"} {
    for (std::size_t tier = 0; tier < world.tiers.size(); ++tier)
      total_ += work_of(world.tiers[tier].voxel_count(), tier);
  }

  Result<void> run() {
    WorldState written = world_;
    for (tier_ = world_.tiers.size(); tier_-- > 0;) {
      in_first_pack_ = in_first_pack_ && first_.bytes < kFirstPackBytes;
      Index::Root root = index().root();
      CAIRN_ASSIGN(Node node, write_children(*root.node, root.origin, root.level));
      root.node = std::make_shared<const Node>(std::move(node));
      written.tiers[tier_] = index().with_root(std::move(root));
      for (OpenPack& open_pack : open_packs_) CAIRN_TRY(close(open_pack, 0));
    }
    CAIRN_ASSIGN(const Blob head, encode_head(written));
    first_.records.push_back(packer_.pack({&head, 1}));
    return close(first_, 0);
  }

 private:
  /// A pack that is being filled.
  struct OpenPack {
    std::uint32_t number = kFirstPack;
    std::vector<Blob> records;
    std::size_t bytes = 0;
  };

  const Index& index() const { return world_.tiers[tier_]; }

  /// Work is proportional to surface area, which falls by four from tier to tier while the cells fall by eight.
  static double work_of(std::uint64_t cells, std::size_t tier) {
    return std::ldexp(static_cast<double>(cells), static_cast<int>(tier));
  }

  /// A view reads nodes far beyond the chunks that it needs, and upper nodes beyond those, so each has its own packs.
  OpenPack& open_pack_for(int level) { return in_first_pack_ ? first_ : open_packs_[std::min(level, 2)]; }

  Result<void> close(OpenPack& open_pack, std::size_t least_bytes) {
    if (open_pack.records.empty() || open_pack.bytes < least_bytes) return {};
    const OpenPack full = std::exchange(open_pack, {});
    return sink_(full.number, encode_pack(full.number, full.records));
  }

  Result<Slot> add(const Slot& slot, int level, Blob frame) {
    OpenPack& open_pack = open_pack_for(level);
    if (open_pack.records.empty() && !in_first_pack_) open_pack.number = ++last_number_;
    const Address address{open_pack.number, static_cast<std::uint32_t>(open_pack.records.size())};
    open_pack.bytes += frame.size();
    open_pack.records.push_back(std::move(frame));
    if (!in_first_pack_) {
      CAIRN_TRY(close(open_pack, level < 2 ? kMostPackBytes : kLeastPackBytes));
      if (level > 0) CAIRN_TRY(close(open_pack_for(level - 1), kLeastPackBytes));
    }
    return Slot{address.key(level), slot.bounds, slot.voxels};
  }

  Result<Blob> frame_of_chunk(const Slot& slot, Vec3i cell) {
    const StoredKey* key = std::get_if<StoredKey>(&slot.content);
    if (WorldFile* file = Store::file_of(index()); key != nullptr && !is_generated(*key) && file != nullptr) {
      Result<Blob> frame = file->frame(*key);
      return frame ? frame : tl::unexpected(index().located(frame.error(), cell, 0));
    }
    CAIRN_ASSIGN(const Chunk chunk, index().load(slot, cell));
    return packer_.pack(encode_chunk(chunk, names_));
  }

  Result<Blob> frame_of_node(const Slot& slot, Vec3i cell, int level) {
    CAIRN_ASSIGN(const NodePtr children, index().children(slot, level, cell));
    CAIRN_ASSIGN(const Node node, write_children(*children, cell * 4, level - 1));
    Blob plain;
    encode_node(node, names_, plain);
    return packer_.pack({&plain, 1});
  }

  /// Writes a node's children, and returns the node with keys into this world's packs.
  Result<Node> write_children(const Node& node, Vec3i origin, int level) {
    std::array<Blob, kChildren> frames;
    if (level == 0) {
      CAIRN_TRY(parallel_for(kChildren, [&](std::size_t i) -> Result<void> {
        const auto number = static_cast<int>(i);
        if (node.at(number).is_uniform()) return {};
        CAIRN_ASSIGN(frames[i], frame_of_chunk(node.at(number), origin + child_position(number)));
        return {};
      }));
    }
    Node written;
    for (int number = 0; number < kChildren; ++number) {
      Slot slot = node.at(number);
      if (level == 0 || slot.is_uniform()) done_ += work_of(slot.voxels, tier_);
      if (!slot.is_uniform()) {
        if (level > 0) {
          CAIRN_ASSIGN(frames[number], frame_of_node(slot, origin + child_position(number), level));
        }
        CAIRN_ASSIGN(slot, add(slot, level, std::move(frames[number])));
      }
      written.add(number, std::move(slot));
    }
    CAIRN_TRY(progress_range_.report(done_, total_));
    return written;
  }

  /// The head lists only the materials in use. They are sorted, because their ids depend on the order of discovery.
  Result<Blob> encode_head(const WorldState& written) const {
    CAIRN_ASSIGN(const std::vector<Material> used, materials_in_use(world_));
    std::set<std::string> definitions;
    for (const Material& material : used) definitions.emplace(as_text(encode_material(material)));
    Blob head;
    put_varint(head, definitions.size());
    for (const std::string& definition : definitions) put_text(head, definition);
    put_bytes(head, encode_state(written, names_));
    return head;
  }

  const WorldState& world_;
  MaterialNames names_;
  const PackSink& sink_;
  ProgressRange progress_range_;
  Packer packer_;

  std::size_t tier_ = 0;
  bool in_first_pack_ = true;
  OpenPack first_;
  std::array<OpenPack, 3> open_packs_;
  std::uint32_t last_number_ = kFirstPack;
  double done_ = 0;
  double total_ = 1;
};

}  // namespace

Result<void> write_packs(const WorldState& world, const PackSink& sink, const ProgressCallback& progress) {
  return PackWriter(world, sink, progress).run();
}

}  // namespace cairn::published
