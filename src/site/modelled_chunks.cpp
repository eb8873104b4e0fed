#include "site/modelled_chunks.hpp"

#include "site/look_coder.hpp"
#include "site/pack.hpp"
#include "site/run_coder.hpp"

namespace cairn::published {
namespace {

/// Codes the chunks of one pack, which share what the model has learnt.
class ChunkCoder {
 public:
  ChunkCoder(BitCoder& coder, const SymbolTable& table)
      : is_decoding_(coder.is_decoding()), table_(table), model_(coder), symbols_(model_, table.material_count()) {}

  /// Encodes `chunk`, or else, given air, returns the decoded one.
  Result<Chunk> code(Chunk chunk) {
    table_.spread(chunk, *cells_);
    code_runs(*cells_, model_, symbols_);
    if (is_decoding_) {
      CAIRN_ASSIGN(chunk, table_.chunk_of(*cells_));
    }
    Looks looks(chunk);
    std::optional<LookCoder> look_coder;
    for (const int channel : LookCoder::kOrder) {
      Chunk& look = looks.channels[channel];
      if (!model_.code(!look.is_air(), has_channel, context_of(channel), [] { return BitModel::Contexts{}; })) continue;
      if (!look_coder) look_coder.emplace(chunk, *cells_, model_, symbols_);
      table_.spread(look, *look_);
      look_coder->code(channel, *look_);
      if (!is_decoding_) continue;
      CAIRN_ASSIGN(look, table_.chunk_of(*look_));
      const auto is_wrong = [](Voxel voxel) {
        const bool is_opaque = voxel.in(Layer::opaque) || voxel.is_shaped();
        return !voxel.is_air() && !(is_opaque && (voxel.is_material() || voxel.is_colored()));
      };
      if (!look.cells_where(is_wrong).none()) return malformed_pack();
    }
    return is_decoding_ ? chunk.with_looks(looks.channels) : chunk;
  }

 private:
  bool is_decoding_;
  const SymbolTable& table_;
  BitModel model_;
  SymbolCoder symbols_;
  std::unique_ptr<SymbolGrid> cells_ = std::make_unique<SymbolGrid>();
  std::unique_ptr<SymbolGrid> look_ = std::make_unique<SymbolGrid>();
};

}  // namespace

void encode_modelled(std::span<const Chunk> chunks, const MaterialNames& names, Blob& out) {
  const SymbolTable table(chunks, names);
  put_varint(out, chunks.size());
  table.write(out);
  BitCoder coder(out);
  ChunkCoder chunk_coder(coder, table);
  // Only decoding can fail.
  for (const Chunk& chunk : chunks) std::ignore = chunk_coder.code(chunk);
  coder.finish_encoding();
}

Result<std::vector<Chunk>> decode_modelled(Bytes bytes, std::size_t most_chunks, const MaterialNames& names) {
  Cursor input(bytes);
  const std::uint64_t count = read_varint(input);
  CAIRN_ASSIGN(const SymbolTable table, SymbolTable::read(input, names));
  if (count > most_chunks) return malformed_pack();
  BitCoder coder(input.rest());
  ChunkCoder chunk_coder(coder, table);
  std::vector<Chunk> chunks(count);
  for (Chunk& chunk : chunks) {
    CAIRN_ASSIGN(chunk, chunk_coder.code({}));
    if (coder.overran()) return malformed_pack();
  }
  return chunks;
}

}  // namespace cairn::published
