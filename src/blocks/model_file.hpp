#pragma once

#include "blocks/model.hpp"
#include "blocks/packs.hpp"

namespace cairn {

/// How a blockstate file places a model.
struct ModelPlacement {
  std::string model;
  Vec3i turns{};  ///< Quarter turns about X, then Y, then Z, clockwise when seen from the positive end.
  bool uvlock = false;
};

/// Appends the quads of a model, and of its parents, to `quads`. Faces with a tint index take `tint`, and those that
/// name no texture are left out. Returns false if the packs lack a model or a texture that it needs.
Result<bool> add_model_quads(const Packs& packs, const ModelPlacement& placement, Color tint,
                             std::vector<ModelQuad>& quads);

}  // namespace cairn
