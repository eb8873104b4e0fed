#pragma once

#include "lod/columns.hpp"

namespace cairn::lod {

/// Returns the *seals* of a surface made of `children`: the parents that, as air, could join two spaces that it
/// separates. The `lowered` children have a gap at their top. The parents in `sure` are kept anyway, and are not
/// tested. Any other parent with a whole side of children is taken to be kept too, unless it is in `yielding`. The
/// halo's outer ring is left out.
Columns seals_of(const ChildColumns& children, const ChildColumns& lowered, const Columns& sure,
                 const Columns& yielding);

}  // namespace cairn::lod
