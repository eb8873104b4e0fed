#include "store/block_summary.hpp"

#include <xxhash.h>

#include "base/error.hpp"
#include "store/chunk_codec.hpp"
#include "store/node_codec.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMostSummaryStates = 1 << 15;

}  // namespace

StateHash hash_of_state(std::string_view state) {
  return StateHash{static_cast<std::uint32_t>(XXH3_64bits(state.data(), state.size()))};
}

Result<StateHashes> states_of(std::span<const MaterialName> materials, const MaterialNames& names) {
  StateHashes states;
  states.reserve(materials.size());
  for (const MaterialName name : materials) {
    const std::optional<Voxel> voxel = names.voxel(name);
    if (!voxel) return fail(ErrorCode::damaged, "it names a material that the file does not have");
    const std::string& state = (*names.table())[voxel->material_id()].block;
    if (!state.empty()) states.push_back(hash_of_state(state));
  }
  return states;
}

Result<StateHashes> states_in_frame(Bytes frame, Packer& packer, const MaterialNames& names) {
  CAIRN_ASSIGN(const Buffer plain, packer.unpack(frame, kMaxPlainRecord));
  CAIRN_ASSIGN(const std::vector<MaterialName> materials, materials_in_record(plain));
  return states_of(materials, names);
}

void add_states(BlockSummary& summary, int child, const StateHashes& states) {
  for (const StateHash state : states) summary[state] |= std::uint64_t{1} << child;
}

void encode_summary(const BlockSummary& summary, Blob& out) {
  if (summary.size() > kMostSummaryStates) return;
  for (const auto& [state, chunks] : summary) put(out, state);
  for (const auto& [state, chunks] : summary) put(out, chunks);
}

Result<SummarizedNode> load_summarized(WorldFile& file, StoredKey key) {
  CAIRN_ASSIGN(const Buffer plain, file.plain(key));
  Cursor input(plain);
  SummarizedNode loaded;
  CAIRN_ASSIGN(loaded.node, decode_node(input, 0, *file.names()));
  Cursor states(input.take(input.remaining() / kSummaryEntryBytes, sizeof(StateHash)));
  while (states.remaining() != 0) {
    const auto state = states.read<StateHash>();
    loaded.summary.emplace_hint(loaded.summary.end(), state, input.read<std::uint64_t>());
  }
  if (!used_up(input)) return fail(ErrorCode::damaged, "its summary of blocks breaks the format's rules");
  return loaded;
}

}  // namespace cairn
