#include "view/surface.hpp"

#include <map>

#include "view/sheer_cells.hpp"

namespace cairn {
namespace {

/// Holds a brick as eight planes across one axis, each in the bit order of a patch.
using Stack = std::array<std::uint64_t, kBrickSize>;

/// Holds a set of a chunk's cells, as a `Stack` for each brick and axis.
using Slices = std::array<std::array<Stack, 3>, kChildren>;

std::array<Stack, 3> slices_of(const std::uint64_t* mask) {
  Stack across_z;
  std::copy_n(mask, kBrickSize, across_z.begin());
  if (const BrickMask cells{across_z}; cells.none() || (~cells).none()) return {across_z, across_z, across_z};
  auto x_fastest = across_z;
  for (std::uint64_t& word : x_fastest) word = transpose_bits(word);
  return {transpose_bytes(across_z), transpose_bytes(x_fastest), across_z};
}

Slices slices_of(const SolidMasks& cells) {
  Slices slices;
  for (int brick = 0; brick < kChildren; ++brick) slices[brick] = slices_of(cells[brick]);
  return slices;
}

/// Returns the `cells` of one brick whose neighbour across `face` is outside `cover` or outside the chunk.
Stack uncovered(const Stack& cells, const Slices& cover, int brick, Face face) {
  const int axis = static_cast<int>(face) / 2;
  const int step = normal(face)[axis];
  const Vec3i position = child_position(brick);

  // The brick's slices lie between the nearest slices of its two neighbours.
  std::array<std::uint64_t, kBrickSize + 2> padded{};
  std::ranges::copy(cover[brick][axis], padded.begin() + 1);
  if (const int next = position[axis] + step; next >= 0 && next < 4) {
    const Stack& beyond = cover[child_number(position + normal(face))][axis];
    padded.front() = beyond.back();
    padded.back() = beyond.front();
  }
  Stack faces;
  for (int slice = 0; slice < kBrickSize; ++slice) faces[slice] = cells[slice] & ~padded[slice + 1 + step];
  return faces;
}

/// Takes the faces of lowered cells out of a chunk's patches, and makes patches of their own for them.
class Lowerer {
 public:
  /// Returns null if the chunk has no drops.
  static std::unique_ptr<Lowerer> of(const Chunk& chunk) {
    return chunk.look(Looks::kDrop).is_air() ? nullptr : std::make_unique<Lowerer>(chunk);
  }

  explicit Lowerer(const Chunk& chunk) : drops_(chunk), channel_(chunk.look(Looks::kDrop)) {}

  void find_risers() {
    for (int face = 0; face < 6; ++face) risers_[face] = drops_.risers(static_cast<Face>(face), {});
  }

  /// Adds the sides of `solid` that lowered neighbours uncover, after `find_risers`.
  void add_risers(int brick, Face face, const Stack& solid, Stack& faces) const {
    if (normal(face).y != 0) return;
    const Stack risers = stack_of(risers_[static_cast<int>(face)], brick, face);
    for (int slice = 0; slice < kBrickSize; ++slice) faces[slice] |= risers[slice] & solid[slice];
  }

  void take(int brick, Face face, Stack& faces) {
    if (face == Face::negative_y || channel_.brick(brick).is_air() || faces == Stack{}) return;
    if (std::exchange(sliced_brick_, brick) != brick) {
      for (int digit = 0; digit < 3; ++digit)
        digits_[digit] = slices_of(brick_part(drops_.digits[digit], brick).words.data());
    }
    const int axis = static_cast<int>(face) / 2;
    for (int slice = 0; slice < kBrickSize; ++slice) {
      const std::array digits{digits_[0][axis][slice], digits_[1][axis][slice], digits_[2][axis][slice]};
      const auto add = [&](std::uint64_t cells, int top_drop) {
        if (cells == 0) return;
        patches_[brick].push_back({Patch::of(cells, face, child_position(brick) * kBrickSize, slice), digits,
                                   static_cast<float>(top_drop) / Looks::kDropSteps});
      };
      const std::uint64_t lowered = faces[slice] & (digits[0] | digits[1] | digits[2]);
      faces[slice] &= ~lowered;
      if (axis != 1) add(lowered, 0);
      for (int drop = 1; drop < Looks::kDropSteps && axis == 1 && lowered != 0; ++drop) {
        const auto digit = [&](int i) { return (drop >> i & 1) != 0 ? digits[i] : ~digits[i]; };
        add(lowered & digit(0) & digit(1) & digit(2), drop);
      }
    }
  }

  std::unique_ptr<LoweredFaces> finish() const {
    auto made = std::make_unique<LoweredFaces>();
    for (int brick = 0; brick < kChildren; ++brick) {
      made->patches.insert(made->patches.end(), patches_[brick].begin(), patches_[brick].end());
      made->starts[brick + 1] = static_cast<std::uint32_t>(made->patches.size());
      if (!patches_[brick].empty()) made->bricks |= std::uint64_t{1} << brick;
    }
    made->patches.shrink_to_fit();
    return made;
  }

 private:
  static Stack stack_of(const ChunkMask& cells, int brick, Face face) {
    return slices_of(brick_part(cells, brick).words.data())[static_cast<int>(face) / 2];
  }

  Drops drops_;
  Chunk channel_;
  std::array<ChunkMask, 6> risers_;
  int sliced_brick_ = -1;
  std::array<std::array<Stack, 3>, 3> digits_{};  // Those of `sliced_brick_`, for each digit and axis.
  std::array<std::vector<LoweredPatch>, kChildren> patches_;
};

/// Builds the patches of `bricks`. `faces_of(brick, Face)` returns a brick's visible faces as a `Stack`.
template <typename FacesOf>
PatchList list_patches(std::uint64_t bricks, const FacesOf& faces_of) {
  constexpr std::size_t kUsualPatches = 512;
  PatchList list;
  list.all.reserve(kUsualPatches);
  for_each_bit(bricks, [&](int brick) {
    PatchList::OfBrick& own = list.by_brick[brick];
    own.first = static_cast<std::uint16_t>(list.all.size());
    for (int number = 0; number < 6; ++number) {
      const auto face = static_cast<Face>(number);
      const Stack faces = faces_of(brick, face);
      unsigned exposed = 0;
      for (int slice = 0; slice < kBrickSize; ++slice) exposed |= (faces[slice] != 0 ? 1u : 0u) << slice;
      for_each_bit(exposed, [&](int slice) {
        list.all.push_back(Patch::of(faces[slice], face, child_position(brick) * kBrickSize, slice));
      });
      own.starts[number + 1] = static_cast<std::uint8_t>(list.all.size() - own.first);
    }
    if (own.starts.back() != 0) list.bricks |= std::uint64_t{1} << brick;
  });
  list.all.shrink_to_fit();
  return list;
}

std::array<SideMask, 6> sides_of(const Slices& cells) {
  std::array<SideMask, 6> sides{};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    for (int place = 0; place < 16; ++place) {
      Vec3i brick(face % 2 * 3);
      brick[kAxisU[axis]] = place % 4;
      brick[kAxisV[axis]] = place / 4;
      const Stack& stack = cells[child_number(brick)][axis];
      sides[face][place] = face % 2 == 0 ? stack.front() : stack.back();
    }
  }
  return sides;
}

/// A transparent cell shows a face wherever its neighbour is neither solid nor of the same medium.
void add_clear_faces(const Chunk& chunk, std::uint64_t bricks, const Slices& solid, const Bodies& bodies,
                     Lowerer* lowerer, NonSolids& non_solids) {
  const auto medium_of = [&](Voxel voxel) { return bodies.render_materials->cube_medium(voxel, bodies.tier); };
  std::map<std::uint32_t, std::uint64_t> media;  // This maps each medium to the bricks that may contain it.
  for_each_bit(bricks, [&](int brick) {
    chunk.brick(brick).cells_where([&](Voxel voxel) {
      if (const std::uint32_t kind = medium_of(voxel); kind != 0) media[kind] |= std::uint64_t{1} << brick;
      return false;
    });
  });
  if (media.empty()) return;

  const ChunkMask sheer = sheer_mask(sheer_cells(chunk, *bodies.render_materials));
  std::vector<std::array<Stack, 6>> faces(kChildren);
  for (const auto& medium : media) {
    Slices cells{};
    for_each_bit(medium.second, [&](int brick) {
      BrickMask own = chunk.brick(brick).cells_where([&](Voxel voxel) { return medium_of(voxel) == medium.first; });
      if (chunk.has_looks()) own &= ~brick_part(sheer, brick);
      cells[brick] = slices_of(own.words.data());
    });
    for_each_bit(medium.second, [&](int brick) {
      for (int number = 0; number < 6; ++number) {
        const auto face = static_cast<Face>(number);
        const Stack open = uncovered(uncovered(cells[brick][number / 2], cells, brick, face), solid, brick, face);
        for (int slice = 0; slice < kBrickSize; ++slice) faces[brick][number][slice] |= open[slice];
      }
    });
    non_solids.media.push_back({medium.first, sides_of(cells)});
  }
  non_solids.clear = list_patches(bricks, [&](int brick, Face face) {
    Stack& own = faces[brick][static_cast<int>(face)];
    if (lowerer != nullptr) lowerer->take(brick, face, own);
    return own;
  });
}

void widen(BrickPlanes& bounds, int brick, const Planes<std::uint8_t>& planes) {
  for (int low = 0, high = 3; low < 3; ++low, ++high) {
    bounds[low][brick] = std::min(bounds[low][brick], planes[low]);
    bounds[high][brick] = std::max(bounds[high][brick], planes[high]);
  }
}

/// Returns the bounds of each brick's patches. `lowered` may be null.
BrickPlanes planes_around(const PatchList& whole, const LoweredFaces* lowered) {
  BrickPlanes bounds{};
  for (int axis = 0; axis < 3; ++axis) bounds[axis].fill(kChunkSize);
  for_each_bit(whole.bricks, [&](int brick) {
    for (const Patch& patch : whole.of(brick)) widen(bounds, brick, patch.planes);
  });
  for_each_bit(lowered != nullptr ? lowered->bricks : 0, [&](int brick) {
    for (Patch patch : lowered->of(brick)) {
      if (patch.face == Face::positive_y) --patch.planes[1];
      widen(bounds, brick, patch.planes);
    }
  });
  return bounds;
}

template <typename Item>
std::size_t bytes_in(const std::vector<Item>& list) {
  return list.capacity() * sizeof(Item);
}

std::size_t bytes_in(const LoweredFaces* faces) {
  return faces != nullptr ? sizeof *faces + bytes_in(faces->patches) : 0;
}

void add_fluid_patches(const FluidSheet& sheet, int brick, std::vector<FluidPatch>& patches) {
  const BrickMask cells = brick_part(sheet.cells, brick);
  if (cells.none()) return;
  const Stack faces = slices_of(cells.words.data())[static_cast<int>(sheet.face) / 2];
  for (int slice = 0; slice < kBrickSize; ++slice) {
    if (faces[slice] == 0) continue;
    patches.push_back({Patch::of(faces[slice], sheet.face, child_position(brick) * kBrickSize, slice),
                       glsl::fluid_height(sheet.low), glsl::fluid_height(sheet.high), sheet.fluid == Fluid::lava});
  }
}

}  // namespace

Patch Patch::of(std::uint64_t faces, Face face, Vec3i corner, int slice) {
  Patch patch{.faces = faces, .face = face};
  const auto span = [&](int axis, int low, int high) {
    patch.planes[axis] = static_cast<std::uint8_t>(corner[axis] + low);
    patch.planes[axis + 3] = static_cast<std::uint8_t>(corner[axis] + high);
  };
  const int plane = slice + static_cast<int>(face) % 2;
  const std::uint8_t us = fold_bytes(faces);
  span(patch.axis(), plane, plane);
  span(kAxisU[patch.axis()], std::countr_zero(us), kBrickSize - std::countl_zero(us));
  span(kAxisV[patch.axis()], std::countr_zero(faces) / 8, kBrickSize - std::countl_zero(faces) / 8);
  return patch;
}

FluidSurface::FluidSurface(std::span<const FluidSheet> sheets, const NonSolids& rest)
    : brick_planes(rest.brick_planes) {
  for (int brick = 0; brick < kChildren; ++brick) {
    for (const FluidSheet& sheet : sheets) add_fluid_patches(sheet, brick, patches);
    starts[brick + 1] = static_cast<std::uint32_t>(patches.size());
    for (FluidPatch patch : of(brick)) {
      bricks |= std::uint64_t{1} << brick;
      if (patch.face == Face::positive_y && patch.high < 1) --patch.planes[1];
      widen(brick_planes, brick, patch.planes);
    }
  }
  patches.shrink_to_fit();
}

ChunkSurface::ChunkSurface(const Chunk& chunk, const SolidMasks& solid_cells) {
  const Slices slices = slices_of(solid_cells);
  std::uint64_t filled = 0;
  for (int brick = 0; brick < kChildren; ++brick) filled |= (chunk.brick(brick).is_air() ? 0ULL : 1ULL) << brick;
  const auto lowerer = Lowerer::of(chunk);
  if (lowerer != nullptr) lowerer->find_risers();
  solid = list_patches(filled, [&](int brick, Face face) {
    const Stack& cells = slices[brick][static_cast<int>(face) / 2];
    Stack faces = uncovered(cells, slices, brick, face);
    if (lowerer != nullptr) {
      lowerer->add_risers(brick, face, cells, faces);
      lowerer->take(brick, face, faces);
    }
    return faces;
  });
  if (lowerer != nullptr) lowered = lowerer->finish();
  bricks = solid.bricks | (lowered != nullptr ? lowered->bricks : 0);
  brick_planes = planes_around(solid, lowered.get());
}

std::size_t ChunkSurface::memory_bytes() const { return sizeof *this + bytes_in(solid.all) + bytes_in(lowered.get()); }

NonSolids::NonSolids(const Chunk& chunk, const SolidMasks& solid_cells, const Bodies& bodies) {
  std::uint64_t mixed = 0;
  for (int brick = 0; brick < kChildren; ++brick) mixed |= (bodies.is_plain(chunk.brick(brick)) ? 0ULL : 1ULL) << brick;
  const auto lowerer = Lowerer::of(chunk);
  add_clear_faces(chunk, mixed, slices_of(solid_cells), bodies, lowerer.get(), *this);
  if (lowerer != nullptr) lowered = lowerer->finish();
  brick_planes = planes_around(clear, lowered.get());
  for_each_bit(mixed, [&](int brick) {
    const BrickMask cells = bodies.cells(chunk.brick(brick), Body::model);
    if (cells.none()) return;
    model_bricks |= std::uint64_t{1} << brick;
    models.push_back(cells);
    const Box box = moved(bounds_of(cells), child_position(brick) * kBrickSize);
    widen(brick_planes, brick, planes_of(box));
  });
  if (bodies.tier == 0) fluids = fluid_bricks(chunk, *bodies.render_materials);
}

std::size_t NonSolids::memory_bytes() const {
  return sizeof *this + bytes_in(clear.all) + bytes_in(lowered.get()) + bytes_in(media) + bytes_in(models);
}

}  // namespace cairn
