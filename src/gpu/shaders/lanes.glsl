// The types in which the path tracer is written, for a shader. See path/lanes-inl.hpp.

#include "path/path_layout-glsl.hpp"

#define Bool bool
#define Real float
#define Uint uint
#define Real2 vec2
#define Real3 vec3

#define select(which, yes, no) ((which) ? (yes) : (no))
#define all_lanes(value) (value)
#define any_lane(which) (which)
#define to_real float
#define to_uint uint
#define as_real uintBitsToFloat
#define as_uint floatBitsToUint
#define reverse_bits bitfieldReverse

// A driver that breaks off long loops can leave a search with any address.
uint word_at(TablePointer tables, uint address) { return tables.at[min(address, piece.last_word)]; }

#include "path/optics-glsl.hpp"
