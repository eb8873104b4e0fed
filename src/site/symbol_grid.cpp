#include "site/symbol_grid.hpp"

#include "site/chunk_materials.hpp"
#include "site/pack.hpp"
#include "world/chunk_draft.hpp"

namespace cairn::published {

SymbolTable::SymbolTable(std::span<const Chunk> chunks, const MaterialNames& names) {
  std::set<std::uint32_t> ids;
  for (const Chunk& chunk : chunks) add_materials_of(chunk, ids);
  std::set<MaterialName> sorted;
  for (const std::uint32_t id : ids) sorted.insert(names.name(id));
  names_.assign(sorted.begin(), sorted.end());
  for (const std::uint32_t id : ids)
    symbols_[id] =
        kMaterialTag << 24 | static_cast<Symbol>(std::ranges::lower_bound(names_, names.name(id)) - names_.begin());
}

Result<SymbolTable> SymbolTable::read(Cursor& input, const MaterialNames& names) {
  SymbolTable table;
  Cursor listed(input.take(read_varint(input), sizeof(MaterialName)));
  while (listed.remaining() != 0) {
    const std::optional<Voxel> voxel = names.voxel(table.names_.emplace_back(listed.read<MaterialName>()));
    if (!voxel) return malformed_pack();
    table.voxels_.push_back(*voxel);
  }
  return table;
}

void SymbolTable::write(Blob& out) const {
  put_varint(out, names_.size());
  for (const MaterialName name : names_) put(out, name);
}

void SymbolTable::spread(const Chunk& chunk, SymbolGrid& grid) const {
  const auto symbol_of = [&](Voxel voxel) {
    return voxel.is_material() ? symbols_.at(voxel.material_id()) : voxel.bits();
  };
  grid = {};
  for (int number = 0; number < kChildren; ++number) {
    const Brick brick = chunk.brick(number);
    if (brick.is_air()) continue;
    const Vec3i corner = child_position(number) * kBrickSize;
    const auto set = [&](int cell, Symbol symbol) {
      const Vec3i at = corner + cell_position(cell);
      grid[column_number(at.x, at.z)][at.y] = symbol;
    };
    const BrickMask filled = brick.mask() & ~brick.detail();
    const Symbol fill = filled.none() ? kAirSymbol : symbol_of(brick.fill());
    filled.for_each([&](int cell) { set(cell, fill); });
    brick.for_each_detail([&](int cell, Voxel voxel) { set(cell, symbol_of(voxel)); });
  }
}

Voxel SymbolTable::voxel_of(Symbol symbol) const {
  if (has_color(symbol) || symbol == Voxel::uncolored().bits()) return Voxel::from_bits(symbol);
  const std::uint32_t number = symbol & 0xFFFFFF;
  return symbol >> 24 == kMaterialTag && number < voxels_.size() ? voxels_[number] : Voxel{};
}

Result<Chunk> SymbolTable::chunk_of(const SymbolGrid& grid) const {
  ChunkDraft draft;
  bool is_valid = true;
  const auto checked = [&](Symbol symbol) {
    const Voxel voxel = voxel_of(symbol);
    is_valid = is_valid && !voxel.is_air();
    return voxel;
  };
  for (int number = 0; number < kChildren; ++number) {
    const Vec3i corner = child_position(number) * kBrickSize;
    std::array<Symbol, kBrickCells> cells;
    Symbol any = kAirSymbol;
    for (std::size_t column = 0; column < kBrickCells / kBrickSize; ++column) {
      const Vec3i at = corner + cell_position(static_cast<int>(column * kBrickSize));
      std::copy_n(&grid[column_number(at.x, at.z)][at.y], kBrickSize, &cells[column * kBrickSize]);
    }
    for (const Symbol symbol : cells) any |= symbol;
    if (any == kAirSymbol) continue;
    // The ground is the likeliest value of the lowest cells, and a fill costs no indices.
    Symbol fill = Voxel::uncolored().bits();
    if (std::ranges::count(cells, fill) == 0)
      fill = *std::ranges::find_if(cells, [](Symbol symbol) { return symbol != kAirSymbol; });
    BrickMask filled;
    BrickMask others;
    for (int cell = 0; cell < kBrickCells; ++cell) {
      if (cells[cell] != kAirSymbol) (cells[cell] == fill ? filled : others).set(cell);
    }
    draft.fill(number, filled, checked(fill));
    others.for_each([&](int cell) { draft.brick(number).set(cell, checked(cells[cell])); });
  }
  if (!is_valid) return malformed_pack();
  return draft.finish();
}

}  // namespace cairn::published
