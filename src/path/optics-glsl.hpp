// Includes the fragments of the path tracer that need no `Sink`, in order. See path/lanes-inl.hpp.

// clang-format off
#include "path/math-glsl.hpp"
#include "path/sampling-glsl.hpp"
#include "path/bsdf-glsl.hpp"
#include "path/sky-glsl.hpp"
#include "path/lamps-glsl.hpp"
#include "path/state-glsl.hpp"
#include "path/boundary-glsl.hpp"
// clang-format on
