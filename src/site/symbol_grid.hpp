#pragma once

#include <unordered_map>

#include "cairn/result.hpp"
#include "site/symbol_coder.hpp"
#include "store/material_names.hpp"
#include "world/chunk.hpp"

namespace cairn::published {

/// The cells of a chunk, or of one channel of its looks: a column for each `column_number`, from the bottom up.
using SymbolColumn = std::array<Symbol, kChunkSize>;
using SymbolGrid = std::array<SymbolColumn, std::size_t{kChunkSize} * kChunkSize>;

/// Converts between chunks and grids, with the materials of one pack.
class SymbolTable {
 public:
  /// Lists the materials of `chunks` in the order of their names, which does not depend on their ids.
  SymbolTable(std::span<const Chunk> chunks, const MaterialNames& names);
  static Result<SymbolTable> read(Cursor& input, const MaterialNames& names);
  void write(Blob& out) const;

  std::size_t material_count() const { return names_.size(); }

  void spread(const Chunk& chunk, SymbolGrid& grid) const;

  /// Returns air for a symbol that stands for nothing.
  Voxel voxel_of(Symbol symbol) const;

  /// Fails if a symbol stands for nothing.
  Result<Chunk> chunk_of(const SymbolGrid& grid) const;

 private:
  SymbolTable() = default;

  std::vector<MaterialName> names_;
  std::vector<Voxel> voxels_;                          // By number, for decoding.
  std::unordered_map<std::uint32_t, Symbol> symbols_;  // By id, for encoding.
};

}  // namespace cairn::published
