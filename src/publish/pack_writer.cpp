#include "publish/pack_writer.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "world/index_pair.hpp"
#include "world/tier_counts.hpp"

namespace cairn::published {

Result<PackName> PackWriter::write(PackName place, const PackContent& content) {
  const Blob file = encode_pack(content, source_->packer());
  place = place.with_hash_of(file);
  CAIRN_TRY(sink_(place, file));
  return place;
}

Result<Quarter> PackWriter::write_quarter(int tier, Vec3i corner, std::span<const Chunk, kQuarterChunks> chunks,
                                          bool is_needed_again) {
  Quarter slots;
  std::vector<Chunk> mixed;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    // A coarser tier may have become full detail, which has no looks.
    const Chunk chunk = tier == 0 && chunks[i].has_looks() ? chunks[i].with_looks({}) : chunks[i];
    slots[i] = Slot::of(chunk);
    if (!chunk.is_uniform()) mixed.push_back(chunk);
  }
  if (mixed.empty()) return slots;
  const Blob file =
      encode_chunk_pack(mixed, tier == 0 ? Coding::zstandard : coding_, source_->names(), source_->packer());
  const PackName name = PackName{PackKind::chunks, static_cast<std::uint8_t>(tier), 0, corner}.with_hash_of(file);
  CAIRN_TRY(sink_(name, file));
  Address address{source_->number_of(name)};
  for (Slot& slot : slots) {
    if (slot.is_uniform()) continue;
    slot.content = address.key(0);
    ++address.record;
  }
  if (is_needed_again) source_->remember(name, std::move(mixed));
  return slots;
}

Result<Node> PackWriter::write_chunks(const TierJob& job, const Node& node, Vec3i origin) {
  if (job.index.source() == source_) return node;
  std::array<Slot, kChildren> slots;
  CAIRN_TRY(parallel_for(4, [&](std::size_t number) -> Result<void> {
    const Vec3i corner = origin + 2 * Vec3i(number & 1, 0, number >> 1);
    std::array<Chunk, kQuarterChunks> chunks;
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const Vec3i place = corner + position_in_quarter(i);
      CAIRN_ASSIGN(chunks[i], job.index.load(node.at(child_number(place)), place));
    }
    CAIRN_ASSIGN(Quarter quarter, write_quarter(job.tier, corner, chunks, false));
    for (std::size_t i = 0; i < chunks.size(); ++i)
      slots[child_number(corner + position_in_quarter(i))] = std::move(quarter[i]);
    return {};
  }));
  Node written;
  for (int number = 0; number < kChildren; ++number) written.add(number, std::move(slots[number]));
  return written;
}

/// Writes the children of `node`, which are of `level`, as one pack.
Result<Node> PackWriter::write_nodes(const TierJob& job, const Node& node, Vec3i origin, int level) {
  std::array<Slot, kChildren> slots;
  const auto write_child = [&](std::size_t number) -> Result<void> {
    Slot& slot = slots[number] = node.at(static_cast<int>(number));
    if (slot.is_uniform()) return {};
    const Vec3i cell = origin + child_position(static_cast<int>(number));
    CAIRN_ASSIGN(const NodePtr child, job.index.children(slot, level, cell));
    CAIRN_ASSIGN(Node written,
                 level == 1 ? write_chunks(job, *child, cell * 4) : write_nodes(job, *child, cell * 4, level - 1));
    slot = Slot::of(std::move(written), level);
    return {};
  };
  if (level == 1) CAIRN_TRY(parallel_for(kChildren, write_child));
  for (std::size_t number = 0; level > 1 && number < kChildren; ++number) CAIRN_TRY(write_child(number));

  Links links(*source_);
  PackContent content;
  for (const Slot& slot : slots) {
    if (job.progress && !slot.is_air() && (level == 1 || slot.is_uniform())) CAIRN_TRY(job.progress(slot.voxels));
    if (!slot.is_uniform())
      encode_node(links.stored(*std::get<NodePtr>(slot.content)), source_->names(), content.records.emplace_back());
  }
  Address address;
  if (!content.records.empty()) {
    content.links = links.take();
    CAIRN_ASSIGN(const PackName name,
                 write({PackKind::nodes, static_cast<std::uint8_t>(job.tier), static_cast<std::uint8_t>(level), origin},
                       content));
    address.pack = source_->number_of(name);
  }
  Node written;
  for (int number = 0; Slot & slot : slots) {
    if (!slot.is_uniform()) slot.content = Address{address.pack, address.record++}.key(level);
    written.add(number++, std::move(slot));
  }
  return written;
}

Result<Index> PackWriter::write_tier(const Index& index, int tier,
                                     const std::function<Result<void>(std::uint64_t)>& progress) {
  const Index tall = raised(index, std::max(index.root().level, 1));
  const Index::Root& root = tall.root();
  CAIRN_ASSIGN(Node node, write_nodes({tall, tier, progress}, *root.node, root.origin, root.level));
  return Index({std::make_shared<const Node>(std::move(node)), root.level, root.origin}, source_, tier);
}

Result<PackName> PackWriter::write_head(const WorldState& world, std::span<const Material> materials,
                                        const Scene& scene, const ModelWriter& write_model) {
  CAIRN_ASSIGN(const PackName listed, write({PackKind::materials}, materials_content(materials)));
  CAIRN_ASSIGN(const PackContent content, head_content(world, listed, *source_, scene, write_model));
  return write({PackKind::head}, content);
}

Result<PackName> write_world(const WorldState& world, const PackSink& sink, const ProgressRange& progress,
                             const Scene& scene, const ModelWriter& write_model) {
  CAIRN_ASSIGN(const std::vector<Material> used, materials_in_use(world));
  // Blocks gain little from modelling.
  const bool has_blocks = !std::ranges::all_of(used, &std::string::empty, &Material::block);
  PackWriter writer(std::make_shared<PackSource>(0), sink, has_blocks ? Coding::zstandard : Coding::modelled);
  writer.source()->use_materials(world.material_table);

  // Work is proportional to surface area, which falls by four from tier to tier while the cells fall by eight.
  const auto work_of = [](std::uint64_t cells, int tier) { return std::ldexp(static_cast<double>(cells), tier); };
  double total = 0;
  double done = 0;
  for (int tier = 0; tier < std::ssize(world.tiers); ++tier) total += work_of(world.tiers[tier].voxel_count(), tier);
  CAIRN_TRY(progress.report(0, 1));
  WorldState written = world;
  for (int tier = 0; tier < std::ssize(world.tiers); ++tier) {
    const auto report = [&](std::uint64_t cells) { return progress.report(done += work_of(cells, tier), total); };
    CAIRN_ASSIGN(written.tiers[tier], writer.write_tier(world.tiers[tier], tier, report));
  }
  return writer.write_head(written, used, scene, write_model);
}

Result<PackContent> pack_model(const WorldState& world) {
  std::mutex mutex;
  std::vector<std::pair<PackName, Blob>> packs;
  const auto keep = [&](const PackName& name, Bytes file) {
    const std::scoped_lock lock(mutex);
    packs.emplace_back(name, Blob(file.begin(), file.end()));
    return Result<void>();
  };
  CAIRN_TRY(write_world(world, keep, {ProgressCallback(), ""}));
  std::ranges::sort(packs.begin(), packs.end() - 1, {}, [](const auto& pack) { return pack.first.path(); });
  return model_content(packs);
}

}  // namespace cairn::published
