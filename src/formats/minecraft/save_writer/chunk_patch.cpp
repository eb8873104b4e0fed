#include "formats/minecraft/save_writer/chunk_patch.hpp"

#include "base/error.hpp"
#include "base/losses.hpp"
#include "blocks/block_list.hpp"
#include "blocks/entity_data.hpp"
#include "formats/minecraft/chunk_status.hpp"
#include "formats/minecraft/data_translation.hpp"
#include "formats/minecraft/metadata_reader.hpp"
#include "formats/minecraft/save_writer/biome_patch.hpp"
#include "formats/minecraft/save_writer/empty_chunk.hpp"
#include "formats/minecraft/save_writer/entity_removal.hpp"
#include "formats/minecraft/save_writer/section_patch.hpp"

namespace cairn::minecraft {
namespace {

/// The blocks that the game indexes in its `poi` folder.
constexpr std::string_view kPointsOfInterest =
    "*_bed *:barrel *:bee_nest *:beehive *:bell *:blast_furnace *:brewing_stand *:cartography_table *cauldron "
    "*:composter *:fletching_table *:grindstone *:lectern *lightning_rod *:lodestone *:loom *:nether_portal "
    "*:smithing_table *:smoker *:stonecutter";

/// The game writes every section of a chunk from 1.18 on, so those show whether a data pack has changed its height.
SectionRange range_of(const ChunkNbt& chunk, bool is_overworld) {
  const SectionRange usual = SectionRange::usual(is_overworld, chunk.data_version());
  SectionRange range = usual;
  if (const auto floor = chunk["yPos"].integer(); floor && std::abs(*floor) < 128)
    range.lowest = static_cast<int>(*floor);
  for (const Nbt& section : chunk.sections()) {
    if (!section["block_states"].exists() && !section["Palette"].exists()) continue;
    const auto y = static_cast<int>(std::clamp<std::int64_t>(section["Y"].integer().value_or(0), -128, 127));
    range = {std::min(range.lowest, y), std::max(range.highest, y)};
  }
  return range;
}

std::string_view short_name(std::string_view state) {
  if (state.starts_with("minecraft:")) state.remove_prefix(state.find(':') + 1);
  return state.empty() ? "air" : state;
}

}  // namespace

void PatchTotals::add(const PatchTotals& more) {
  changed_chunks += more.changed_chunks;
  new_chunks += more.new_chunks;
  replaced_unseen += more.replaced_unseen;
  conflicts += more.conflicts;
  if (first_conflict.empty()) first_conflict = more.first_conflict;
  add_losses(lost, more.lost);
  missing_biomes.insert(more.missing_biomes.begin(), more.missing_biomes.end());
}

/// The state of merging one chunk.
class ChunkPatcher::Merge {
 public:
  Merge(const PatchSettings& settings, BlockMapper& mapper, const ChunkNbt& chunk, const ChunkEdits& edits,
        NbtValue root)
      : settings_(settings),
        mapper_(mapper),
        chunk_(chunk),
        edits_(edits),
        version_(chunk.data_version()),
        range_(range_of(chunk, settings.is_overworld)),
        is_unfinished_(stage_of(chunk) < ChunkStage::painted),
        root_(std::move(root)),
        level_(root_.find("Level") != nullptr ? *root_.find("Level") : root_) {}

  Result<PatchedChunk> run() {
    const bool has_level = &level_ != &root_;
    const char* sections_key = has_level ? "Sections" : "sections";
    if (!level_[sections_key].exists()) level_.set(sections_key, NbtValue::of_list({}));
    const NbtValue& sections = level_[sections_key];
    if (sections.type != NbtType::list ||
        (!sections.children.empty() && sections.children[0].type != NbtType::compound) ||
        level_[has_level ? "sections" : "Sections"].exists()) {
      return fail(ErrorCode::damaged, "its layout is unknown: it has no list of sections");
    }
    index_block_entities();
    for (const auto& [y, blocks] : edits_.sections) CAIRN_TRY(merge_section(y, blocks, *level_.find(sections_key)));
    const bool changes_blocks = changed_;
    if (changes_blocks) write_block_entities(has_level ? "TileEntities" : "block_entities");
    changed_ = patch_biomes(chunk_, edits_, range_, level_, done_.totals.missing_biomes) || changed_;
    CAIRN_TRY(add_entities());
    if (changes_blocks) mark_for_relighting(level_, version_, is_unfinished_);

    done_.data_version = version_;
    done_.totals.changed_chunks = changed_ || !done_.entities.empty() ? 1 : 0;
    if (changed_) done_.root = std::move(root_);
    return std::move(done_);
  }

 private:
  Vec3i cell_in_chunk(const Vec3l& cell) const {
    return {std::int64_t{16} * edits_.place.x + (cell.x & 15), cell.y,
            std::int64_t{16} * edits_.place.y + (cell.z & 15)};
  }

  void index_block_entities() {
    std::size_t number = 0;
    for (const Nbt& entity : chunk_.block_entities()) {
      if (const auto cell = cell_of(entity)) stored_data_.emplace(cell_in_chunk(*cell), std::pair(number, &entity));
      ++number;
    }
  }

  /// Whether the save's block entity in a cell holds what `expected` does, which may be null.
  Result<bool> save_has_data(Vec3i cell, const BlockEntity* expected, const std::string& state) const {
    const auto stored = stored_data_.find(cell);
    if (stored == stored_data_.end()) return same_data(nullptr, expected);
    const BlockEntity found = block_entity_of(*stored->second.second, cell, version_);
    if (same_data(&found, expected)) return true;
    if (expected == nullptr || expected->data_version == version_) return false;
    Losses ignored;
    const BlockState block = translate_block(BlockState::parse(state).value_or(BlockState{}), version_).state;
    CAIRN_ASSIGN(const std::optional<NbtValue> carried, translate_block_entity(*expected, block, version_, ignored));
    const BlockEntity upgraded{.nbt = carried ? carried->bytes() : Blob()};
    return carried && same_data(&found, &upgraded);
  }

  /// A chunk that is older than its save takes the names of its own version, which the game upgrades. A block that did
  /// not exist then keeps the save's name, which the upgrade leaves alone.
  const BlockState& chunks_state(std::uint32_t number) {
    const auto [entry, is_new] = states_.try_emplace(number, mapper_.states()[number]);
    if (is_new && version_ < settings_.data_version) {
      BlockState modern = entry->second;
      modernize(modern, settings_.data_version);
      if (TranslatedBlock older = translate_block(modern, version_); older.loss == nullptr)
        entry->second = std::move(older.state);
    }
    return entry->second;
  }

  std::string_view imported_state(Voxel voxel) const {
    return voxel.is_material() ? settings_.materials[voxel.material_id()].block : std::string_view();
  }

  void add_conflict(Vec3i cell, const std::string& what) {
    if (done_.totals.conflicts++ == 0)
      done_.totals.first_conflict = fmt::format("the block at {},{},{} {}", cell.x, cell.y, cell.z, what);
  }

  /// Returns whether the cell changed.
  Result<bool> merge_block(const ChunkEdits::Block& edit, std::uint32_t number, std::uint16_t place,
                           SectionPatch& section) {
    const std::string& in_save = section.state_at(edit.cell);
    const std::string& wanted = section.state(place);
    const std::string_view imported = imported_state(edit.imported);
    const bool was_read = settings_.known.contains(edit.cell) && !(is_unfinished_ && edit.imported.is_air());
    const BlockEntity* old_data = block_entity_at(edits_.imported_data, edit.cell);
    const BlockEntity* new_data = block_entity_at(edits_.current_data, edit.cell);
    const bool has_data = old_data != nullptr || new_data != nullptr || stored_data_.contains(edit.cell);
    // What the player has since put into a chest stays there if the edit only turns the chest.
    const bool keeps_data = has_data && shares_block_entity(in_save, wanted) && same_data(old_data, new_data) &&
                            stored_data_.contains(edit.cell);

    if (in_save == wanted) {
      CAIRN_ASSIGN(const bool is_done, !has_data || keeps_data ? true : save_has_data(edit.cell, new_data, wanted));
      if (is_done) return false;
    }
    if (was_read && in_save != imported) {
      add_conflict(edit.cell, fmt::format("was {} when it was imported, and is now {} in the save and {} in the world",
                                          short_name(imported), short_name(in_save), short_name(wanted)));
      return false;
    }
    if (was_read && has_data && !keeps_data && settings_.knows_data) {
      CAIRN_ASSIGN(const bool is_untouched, save_has_data(edit.cell, old_data, in_save));
      if (!is_untouched) {
        add_conflict(edit.cell,
                     fmt::format("is a {} whose contents have changed in the save, and the world replaces them",
                                 block_name(short_name(in_save))));
        return false;
      }
    }
    if (!was_read && !in_save.empty()) ++done_.totals.replaced_unseen;
    if (!keeps_data) CAIRN_TRY(replace_data(edit.cell, new_data, number));
    note_poi(in_save, wanted, edit.cell.y >> 4);
    section.set(edit.cell, place);
    return true;
  }

  void note_poi(const std::string& before, const std::string& after, int y) {
    const auto is_poi = [&](const std::string& state) {
      const auto [entry, is_new] = is_poi_.try_emplace(state);
      if (is_new) entry->second = matches(kPointsOfInterest, block_name(state));
      return entry->second;
    };
    if (version_ >= kFirstVersionWithLightFlag && (is_poi(before) || is_poi(after))) done_.poi_sections.insert(y);
  }

  Result<void> replace_data(Vec3i cell, const BlockEntity* data, std::uint32_t number) {
    const auto [first, last] = stored_data_.equal_range(cell);
    for (auto stored = first; stored != last; ++stored) removed_data_.insert(stored->second.first);
    const BlockState& block = chunks_state(number);
    const auto [blank, is_new] = blanks_.try_emplace(number);
    if (is_new) blank->second = blank_block_entity(block, version_);
    std::optional<NbtValue> entity;
    if (data != nullptr) {
      CAIRN_ASSIGN(entity, translate_block_entity(*data, block, version_, done_.totals.lost));
    }
    if (!entity) entity = blank->second;
    if (!entity) return {};
    for (int axis = 0; axis < 3; ++axis)
      entity->set(std::array{"x", "y", "z"}[axis], NbtValue::of_integer(NbtType::int32, cell[axis]));
    added_data_.push_back(std::move(*entity));
    return {};
  }

  Result<void> merge_section(int y, std::span<const ChunkEdits::Block> blocks, NbtValue& sections) {
    if (!range_.contains(y)) {
      add_loss(done_.totals.lost, "blocks_out_of_height",
               std::ranges::count_if(blocks, [](const ChunkEdits::Block& edit) { return !edit.current.is_air(); }));
      return {};
    }
    const Nbt* stored = &Nbt::missing();
    for (const Nbt& each : chunk_.sections()) stored = each["Y"].integer() == y ? &each : stored;
    CAIRN_ASSIGN(SectionPatch section, SectionPatch::of(*stored, version_));
    std::unordered_map<std::uint32_t, std::uint16_t> places;
    bool changed = false;
    for (const ChunkEdits::Block& edit : blocks) {
      const std::uint32_t number = mapper_.add(edit.current, edit.cell);
      const auto [place, is_new] = places.try_emplace(number);
      if (is_new) place->second = section.place_of(chunks_state(number));
      CAIRN_ASSIGN(const bool differs, merge_block(edit, number, place->second, section));
      changed = changed || differs;
    }
    if (changed) section.write(section_of(sections, y));
    changed_ = changed_ || changed;
    return {};
  }

  void write_block_entities(const char* key) {
    if (removed_data_.empty() && added_data_.empty()) return;
    std::vector<NbtValue> all;
    if (NbtValue* stored = level_.find(key)) {
      for (std::size_t i = 0; i < stored->children.size(); ++i) {
        if (stored->children[i].type == NbtType::compound && !removed_data_.contains(i))
          all.push_back(std::move(stored->children[i]));
      }
    }
    std::ranges::move(added_data_, std::back_inserter(all));
    level_.set(key, NbtValue::of_list(std::move(all)));
  }

  Result<void> add_entities() {
    for (const Entity& each : edits_.added_entities) {
      CAIRN_ASSIGN(std::optional<NbtValue> nbt, translate_entity(each, version_, done_.totals.lost));
      if (!nbt) continue;
      place_entity(*nbt, each.position);
      done_.entities.push_back(std::move(*nbt));
    }
    // A chunk that was upgraded holds its own entities until the game loads it.
    CAIRN_ASSIGN(const bool erased, erase_entities(level_, edits_.removed_entities, version_, done_.totals));
    changed_ = changed_ || erased;
    if (version_ >= kFirstVersionWithEntityFiles) return {};
    changed_ = append_entities(level_, std::exchange(done_.entities, {})) || changed_;
    return {};
  }

  const PatchSettings& settings_;
  BlockMapper& mapper_;
  const ChunkNbt& chunk_;
  const ChunkEdits& edits_;
  int version_;
  SectionRange range_;
  bool is_unfinished_;
  NbtValue root_;
  NbtValue& level_;
  PatchedChunk done_;
  bool changed_ = false;

  std::multimap<Vec3i, std::pair<std::size_t, const Nbt*>, CellOrder> stored_data_;  // With their places in the list.
  std::set<std::size_t> removed_data_;
  std::vector<NbtValue> added_data_;
  // These are by the mapper's numbers.
  std::unordered_map<std::uint32_t, BlockState> states_;
  std::unordered_map<std::uint32_t, std::optional<NbtValue>> blanks_;
  std::unordered_map<std::string, bool> is_poi_;
};

Result<BlockMapper*> ChunkPatcher::mapper_for(int data_version) {
  auto known = mappers_.find(data_version);
  if (known == mappers_.end()) {
    CAIRN_ASSIGN(BlockMapper made, BlockMapper::create(settings_->materials, settings_->options, data_version));
    known = mappers_.emplace(data_version, std::move(made)).first;
  }
  return &known->second;
}

Result<PatchedChunk> ChunkPatcher::patch(const ChunkEdits& edits, const ChunkRecord& record) {
  constexpr std::uint8_t kUncompressed = 3;
  const bool is_new = record.is_absent();
  // Biomes alone are no reason to put a chunk where the game would generate one.
  if (edits.sections.empty() && edits.added_entities.empty() &&
      (is_new || (!edits.has_biomes && !edits.changes_entities())))
    return PatchedChunk{};
  ChunkRecord empty{.compression = kUncompressed};
  if (is_new) {
    const Blob bytes = empty_chunk(edits.place, settings_->is_overworld, settings_->data_version).bytes();
    empty.bytes.assign(bytes.begin(), bytes.end());
  }
  CAIRN_ASSIGN(const ChunkNbt chunk, parser_.parse(is_new ? empty : record));
  if (chunk.data_version() < kOldestTarget) {
    return fail(ErrorCode::unsupported,
                "it is from before 1.13; upgrade the save first, with Optimize World in the game's menu");
  }
  CAIRN_ASSIGN(NbtValue root, NbtValue::of(chunk.root(), kMaxPatchedTags));
  CAIRN_ASSIGN(BlockMapper * mapper, mapper_for(std::max(chunk.data_version(), settings_->data_version)));
  Losses counted_before = mapper->losses();
  CAIRN_ASSIGN(PatchedChunk done, Merge(*settings_, *mapper, chunk, edits, std::move(root)).run());
  for (const auto& [kind, count] : mapper->losses()) add_loss(done.totals.lost, kind, count - counted_before[kind]);
  if (is_new && !done.root && !done.entities.empty())
    done.root = empty_chunk(edits.place, settings_->is_overworld, settings_->data_version);
  done.totals.new_chunks = is_new && done.root ? 1 : 0;
  return done;
}

}  // namespace cairn::minecraft
