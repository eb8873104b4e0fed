#include "mesh/partial_cells.hpp"

namespace cairn {

inline void PartialCells::classify_run(int column, std::uint32_t run, const CellRule& kind) {
  if (kind.cube == Body::none && kind.model.empty()) partial_[column] &= ~run;
  if (kind.covers != 0) closing_[column] |= run;
  if (!kind.model.empty()) {
    models_[column] |= run;
    any_models_ = true;
  }
  if (kind.cube == Body::clear) {
    clear_[column] |= run;
    mixed_media_ = mixed_media_ || (medium_ != 0 && medium_ != kind.medium);
    medium_ = kind.medium;
  }
}

void PartialCells::classify_cells() {
  read_layer(own(), Layer::visible, partial_);
  for (int column = 0; column < kChunkColumns; ++column) partial_[column] &= ~opaque_[column];
  gather_bricks({&partial_, 1}, scratch_->wanted);
  read_values(own(), scratch_->wanted, scratch_->values);
  compare_values(scratch_->values, scratch_->wanted, scratch_->equal);
  for (Columns* cells : {&clear_, &models_, &closing_}) cells->clear();
  for (int column = 0; column < kChunkColumns; ++column) {
    // A run of equal cells is classified at once.
    for (std::uint32_t left = partial_[column]; left != 0;) {
      const std::uint32_t ends = left & ~(scratch_->equal[1][column] & left >> 1);
      const std::uint32_t run = left & (ends ^ (ends - 1));
      classify_run(column, run, rule(scratch_->values[cell_in_column(column, std::countr_zero(left))]));
      left &= ~run;
    }
  }
  for (int column = 0; column < kChunkColumns; ++column) drawn_[column] = opaque_[column] | partial_[column];
}

void PartialCells::start(const Neighborhood& around, const FaceRules& rules, const TierChunk& chunk, bool reshaped,
                         CellScratch& scratch, FaceColumns& faces) {
  around_ = &around;
  rules_ = &rules;
  chunk_ = chunk;
  scratch_ = &scratch;
  medium_ = 0;
  mixed_media_ = any_models_ = false;
  any_partial_ = read_layer(own(), Layer::opaque, opaque_);
  if (reshaped) {
    const ChunkMask others =
        own().cells_where([&](Voxel voxel) { return voxel.in(Layer::opaque) && rule(voxel).cube != Body::solid; });
    for (int column = 0; column < kChunkColumns; ++column) opaque_[column] &= ~others.words[column];
    any_partial_ = any_partial_ || !others.none();
  }
  if (any_partial_) classify_cells();
  find_faces(any_partial_ ? drawn_ : opaque_, opaque_, faces);
  for (const Face face : kEveryFace) {
    const int side = static_cast<int>(face);
    partial_bricks_[side] = reshaped ? bricks_touching(face) : hide_side(faces[side], face, around.at(normal(face)));
  }
}

/// Returns the neighbour across a face that no solid cube of this chunk hides.
inline Voxel PartialCells::partial_beside(Vec3i cell, Face face) const {
  const Vec3i beside = cell + normal(face);
  if (((beside.x | beside.y | beside.z) & -kChunkSize) != 0) return around_->at(normal(face)).at(beside);
  return partial_.test(beside) ? scratch_->values[chunk_cell_number(beside)] : Voxel{};
}

void PartialCells::add_model(Vec3i cell, FaceColumns& faces, ChunkMesh& mesh) const {
  const auto place = static_cast<std::uint32_t>(chunk_cell_number(cell));
  const Voxel voxel = scratch_->values[static_cast<int>(place)];
  const CellRule& kind = rule(voxel);
  const std::size_t variant =
      kind.model.size() > 1
          ? rules_->render_materials().of(voxel.material_id()).variant_at(chunk_.index * kChunkSize + cell)
          : 0;
  const ModelGroups& groups = kind.model[variant];
  const auto add = [&](int group) {
    for (std::uint32_t number = groups[group]; number < groups[group + 1]; ++number)
      mesh.models.push_back({place, number});
  };
  add(6);
  for (const Face face : kEveryFace) {
    const int side = static_cast<int>(face);
    if (!faces[side].test(cell)) continue;
    // The cell's remaining faces belong to the water around the model.
    if (kind.cube == Body::none || (kind.covers >> side & 1) != 0) faces[side].reset(cell);
    if (groups[side] == groups[side + 1]) continue;
    const Voxel beside = partial_beside(cell, face);
    if (beside.is_air() || (!rule(beside).hides(0, face) && rules_->render_materials().shows(voxel, beside, face)))
      add(side);
  }
}

/// Culls the faces that touch partial cells of the same chunk.
void PartialCells::hide_within(Columns& faces, Face face) {
  const int axis = static_cast<int>(face) / 2;
  const int sign = normal(face)[axis];
  const int step = sign * kColumnStrides[axis];
  const int down = axis == 1 && sign > 0 ? 1 : 0;
  const int up = axis == 1 && sign < 0 ? 1 : 0;
  const int last_x = axis == 0 ? (sign + 1) / 2 * (kChunkSize - 1) : -1;
  const std::uint32_t one_medium = mixed_media_ ? 0 : ~0u;
  const Columns& equal = scratch_->equal[axis];
  std::uint32_t any = 0;
  for (int column = 0; column < kChunkColumns; ++column) {
    const std::uint32_t within = (column & (kChunkSize - 1)) == last_x ? 0 : ~0u;
    const auto ahead = [&](const Columns& cells) { return cells[column + step] >> down << up & within; };
    const std::uint32_t both_clear = clear_[column] & ahead(clear_);
    const std::uint32_t same = partial_[column] & ahead(partial_) & (equal[column + std::min(step, 0)] << up);
    faces[column] &= ~(same | (both_clear & one_medium));
    any |= undecided_[column] = faces[column] & (both_clear | ahead(closing_));
  }
  for (int column = 0; column < kChunkColumns && any != 0; ++column) {
    for_each_bit(undecided_[column], [&](int y) {
      const int cell = cell_in_column(column, y);
      const std::uint32_t medium = (clear_[column] >> y & 1) != 0 ? rule(scratch_->values[cell]).medium : 0;
      if (rule(scratch_->values[cell + sign * kChunkCellStrides[axis]]).hides(medium, face))
        faces[column] &= ~(1u << y);
    });
  }
}

/// Culls the faces that touch partial cells of the neighbouring chunk.
void PartialCells::hide_across(Columns& faces, Face face) const {
  const int axis = static_cast<int>(face) / 2;
  const Vec3i step = normal(face);
  for_each_bit(partial_bricks_[static_cast<int>(face)], [&](int number) {
    const Brick theirs = around_->at(step).brick(number);
    Vec3i corner = child_position(number) * kBrickSize;
    corner[axis] = step[axis] > 0 ? kChunkSize - 1 : 0;
    Vec3i last = corner + (kBrickSize - 1);
    last[axis] = corner[axis];
    const std::uint32_t levels = bit_range(corner.y, last.y);
    for_each_cell({corner, {last.x, corner.y, last.z}}, [&](Vec3i foot) {
      const int column = column_number(foot.x, foot.z);
      for_each_bit(faces[column] & levels, [&](int y) {
        const Vec3i cell(foot.x, y, foot.z);
        const std::uint32_t medium =
            medium_ != 0 && clear_.test(cell) ? rule(scratch_->values[chunk_cell_number(cell)]).medium : 0;
        if (rule(theirs.at(cell_number(cell + step))).hides(medium, face)) faces.reset(cell);
      });
    });
  });
}

void PartialCells::finish(FaceColumns& faces, ChunkMesh& mesh) {
  if (any_models_) {
    for (int column = 0; column < kChunkColumns; ++column) {
      for_each_bit(models_[column],
                   [&](int y) { add_model({column % kChunkSize, y, column / kChunkSize}, faces, mesh); });
    }
    const auto is_solid = [all = rules_->faces()](PlacedFace placed) {
      return all[placed.face].blending != Blending::translucent;
    };
    mesh.first_translucent_model =
        static_cast<std::uint32_t>(std::ranges::stable_partition(mesh.models, is_solid).begin() - mesh.models.begin());
  }
  for (const Face face : kEveryFace) {
    if (any_partial_) hide_within(faces[static_cast<int>(face)], face);
    hide_across(faces[static_cast<int>(face)], face);
  }
}

}  // namespace cairn
