#include "cairn/bookmark.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "store/state_codec.hpp"
#include "store/version1.hpp"
#include "store/world_file.hpp"

namespace cairn {
namespace {

bool has_stored_root(const Index& index) {
  for (int child = 0; child < kChildren; ++child) {
    const Slot& slot = index.root().node->at(child);
    if (!slot.is_uniform() && !std::holds_alternative<StoredKey>(slot.content)) return false;
  }
  return true;
}

/// Encodes the roots of full detail and of the game's data. A file never reuses a key, so they identify the content.
std::optional<Blob> encoded_roots(const WorldState& state, const MaterialNames& names) {
  const Index& voxels = state.tiers.front();
  WorldState roots{.tiers = {Index(voxels.root(), voxels.source())}};
  if (!has_stored_root(voxels)) return std::nullopt;
  for (const Metadata kind : {Metadata::block_entities, Metadata::entities, Metadata::biomes}) {
    if (!has_stored_root(state.tree(kind))) return std::nullopt;
    if (state.metadata.contains(kind)) roots.set_tree(kind, state.tree(kind));
  }
  return encode_state(roots, names);
}

/// Searches the history, newest step first.
Result<WorldState> bookmarked_step(const Store& store, Bytes bookmark) {
  std::optional<WorldState> found;
  const auto search = [&](Tables& tables) -> Result<void> {
    CAIRN_ASSIGN(const Header header, tables.header());
    CAIRN_ASSIGN(const auto pin, store.file->pin(header.generation));
    CAIRN_ASSIGN(const MaterialNames names, tables.materials());
    store.file->add_names(names);
    for (std::uint64_t step = header.newest_step + 1; step-- > header.oldest_step && !found;) {
      CAIRN_ASSIGN(const Blob encoded, tables.state(step));
      CAIRN_ASSIGN(WorldState state, store.state(encoded, step, pin));
      const std::optional<Blob> roots = encoded_roots(state, *store.file->names());
      if (roots && std::ranges::equal(*roots, bookmark)) found = std::move(state);
    }
    return {};
  };
  CAIRN_TRY(store.file->read(search));
  if (!found) return fail(ErrorCode::busy, "that snapshot is no longer in the file's history; take a new one");
  return std::move(*found);
}

Result<Snapshot> read_bookmarked(const std::filesystem::path& path, Bytes bookmark, std::uint64_t max_memory) {
  CAIRN_TRY(Store::check_cap(max_memory));
  CAIRN_ASSIGN(auto file, WorldFile::open(path));
  const Store store(std::move(file), max_memory);
  CAIRN_ASSIGN(Store::Current current, store.current());
  CAIRN_TRY(store.attach(current.state, nullptr));
  const std::optional<Blob> roots = encoded_roots(current.state, *store.file->names());
  if (!roots || !std::ranges::equal(*roots, bookmark)) {
    CAIRN_ASSIGN(current.state, bookmarked_step(store, bookmark));
  }
  return Internals::snapshot(with_current_tiers(std::move(current.state)));
}

}  // namespace

Result<std::vector<std::uint8_t>> bookmark_of(const Snapshot& snapshot) {
  const WorldState& state = Internals::full_detail(snapshot);
  const WorldFile* file = Store::file_of(state.tiers.front());
  std::optional<Blob> roots = file != nullptr ? encoded_roots(state, *file->names()) : std::nullopt;
  if (!roots) return fail(ErrorCode::invalid_argument, "only a saved step of a .cairn world has a bookmark");
  return std::move(*roots);
}

Result<Snapshot> open_bookmark(const std::filesystem::path& path, std::span<const std::uint8_t> bookmark,
                               std::uint64_t max_memory) {
  return named(path, read_bookmarked(path, bookmark, max_memory));
}

}  // namespace cairn
