// What the host prepares for the path tracer. This file is compiled as both C++ and GLSL: see view/glsl.hpp.
//
// All tables of a frame lie in one array of 32-bit words, and an *address* is an index into it. Positions are in frame
// space, as in `RayGenerator`.

// NOLINTBEGIN(modernize-use-std-numbers): not in GLSL.

#ifdef __cplusplus
#pragma once

#include "view/glsl.hpp"

// These declare the parameters that a function of the path tracer only reads, and those that it changes.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have parentheses.
#define CAIRN_IN(Type) const Type&
#define CAIRN_INOUT(Type) Type&
// NOLINTEND(bugprone-macro-parentheses)

/// Begins a struct that a shader holds by its address, so that its fields take no registers.
#define CAIRN_RECORD struct

namespace cairn::paths {

using glsl::uint, glsl::vec2, glsl::vec3, glsl::vec4;

struct TablePointer {
  const uint* at;
};

// A shader has these as specialisation constants. The first is for any material that is not matte.
inline constexpr bool kMayHaveFinishes = true;
inline constexpr bool kMayHaveLamps = true;
#else
#define CAIRN_IN(Type) Type
#define CAIRN_INOUT(Type) inout Type
#define CAIRN_RECORD layout(buffer_reference, scalar, buffer_reference_align = 8) buffer
CAIRN_GLSL_POINTER(TablePointer, uint);
#endif

/// A thin lens.
struct PathCamera {
  vec3 origin;  ///< These four are as in `RayGenerator`.
  vec3 forward;
  vec3 right;
  vec3 down;
  vec2 centre;  ///< Of the image, in pixels.
  uint parallel;
  float lens;   ///< The lens's radius, as a multiple of `right` and `down`.
  float focus;  ///< The depth that is sharp.
};

struct PathSky {
  /// The address of an equirectangular map with a border of one texel, in the format RGB9E5. It is 0 for an even sky.
  uint map;
  uint width;
  uint height;
  uint squeezed;  ///< Whether its rows follow the square root of the height, which gives the horizon more of them.
  float turn;     ///< Is added to the horizontal coordinate.
  vec3 scale;     ///< Multiplies the map, or is the even sky's radiance.
  float seen;     ///< Multiplies the sky where the camera sees it.
  float stars;    ///< Their radiance.
  vec3 ambient;   ///< Light that reaches every surface, as in the Nether.

  uint cells;       ///< The address of the cumulative distribution over the map's cells, by which light is sampled.
  uint cell_bits;   ///< There are 2^cell_bits rows, and twice as many columns.
  float map_share;  ///< The chance that a light sample goes to the map, and not to the sun.

  vec3 sun;            ///< The direction to the sun, or at night to the moon.
  vec3 irradiance;     ///< On a surface that faces it.
  float chord2;        ///< The squared distance from `sun` to a unit vector on its rim. It is 0 if there is no sun.
  float daylight;      ///< The mean irradiance of sun and sky on level ground.
  float sun_share;     ///< The sun's part of that.
  float bright_share;  ///< That of the map's cells that are sampled.

  float haze_start;
  float haze_per_voxel;
  uint haze_glows;  ///< Whether haze has a light of its own, and so no shadows.
};

struct PathLamps {
  uint regions;  ///< The address of the roots of `kSides` k-d trees over space, or 0 if there are no lamps.
  uint first;    ///< The address of the first lamp.
  uint extras;   ///< The address of the records that hold a turned lamp's axes, or a point light.
  vec3 centre;   ///< Every emitter within the reach of this point is a lamp.
  float reach2;
};

CAIRN_RECORD PathScene {
  TablePointer tables;
  PathCamera camera;
  PathSky sky;
  PathLamps lamps;
  uint gloss;  ///< The address of the directional albedos of GGX.
  uint has_ground;
  float ground;
  uint ground_color;
  vec2 ripple_origin;  ///< Where frame space lies within the period of the water's ripples.
  float farthest;      ///< A scattered ray that goes this far has left the scene.
  uint bounces;
  uint seed;
  uint background;  ///< One of the three values below.
  vec3 backdrop;    ///< The colour of `kColorBehind`.
  uint layers;      ///< How many layers a pixel's samples are sorted into. It may be 0.
  uint denoised;
  uint guides_only;  ///< Whether paths end where their light would start to be denoised.
};

inline constexpr uint kSkyBehind = 0u;
inline constexpr uint kColorBehind = 1u;
inline constexpr uint kNothingBehind = 2u;

inline constexpr float kFar = 1e30f;
inline constexpr float kPi = 3.14159265f;
inline constexpr float kRipplePeriod = 1024.0f;

/// Chances in tables are integers out of this, so that a choice and its density agree exactly.
inline constexpr uint kCertain = 16777216u;

// A material is a record with these offsets.
inline constexpr uint kMaterialFlags = 0u;
inline constexpr uint kMaterialEmission = 1u;
inline constexpr uint kMaterialRoughness = 2u;
inline constexpr uint kMaterialMetalness = 3u;
inline constexpr uint kMaterialIor = 4u;
inline constexpr uint kMaterialLight = 5u;      ///< The radiance that a block casts.
inline constexpr uint kMaterialSoftening = 8u;  ///< The squared distance at which only half of that arrives.
inline constexpr uint kMaterialArea = 9u;       ///< The mean projected area of what emits, in a cell of size 1.
inline constexpr uint kMaterialAbsorption = 10u;
inline constexpr uint kMaterialScattering = 13u;
inline constexpr uint kMaterialScatterColor = 14u;
inline constexpr uint kMaterialAnisotropy = 17u;
inline constexpr uint kMaterialFilling = 18u;  ///< The address of the water around a model, or 0.
inline constexpr uint kPathMaterialWords = 19u;

inline constexpr uint kEmits = 1u;
inline constexpr uint kCastsOwnLight = 2u;  ///< A block, whose light does not follow from how it looks.
inline constexpr uint kIsSheet = 4u;        ///< A model's translucent quads enclose no medium.
inline constexpr uint kIsFilter = 8u;       ///< Its opacity says how strongly it tints.
inline constexpr uint kIsUntinted = 16u;    ///< Only its medium has a colour.
inline constexpr uint kRipples = 32u;

// A world's list of materials has a table of addresses. The first is the material of the plain colours that are water,
// if they have this opacity. Then each of the world's materials has one for full detail, and one for coarser tiers.
inline constexpr uint kPlainWaterOpacity = 200u;

// The tables start with these materials.
inline constexpr uint kMatteMaterial = 0u;
inline constexpr uint kAirMaterial = 1u * kPathMaterialWords;
inline constexpr uint kTintedMaterial = 2u * kPathMaterialWords;    ///< A translucent plain colour.
inline constexpr uint kNoMaterial = 3u * kPathMaterialWords;        ///< The ray met nothing.
inline constexpr uint kInteriorMaterial = 4u * kPathMaterialWords;  ///< The ray starts inside a solid.

// The table of GGX has a row for each roughness and a column for each square root of a cosine. An entry is the albedo
// with no Fresnel term, and the mean of Schlick's weight.
inline constexpr uint kGlossRows = 16u;
inline constexpr uint kGlossColumns = 32u;

/// In a tree, a child with this bit is the address of a leaf's record.
inline constexpr uint kLeafBit = 0x80000000u;

// A node of the tree of lamps is its first child's chance, and its two children. A node of a k-d tree is a coordinate
// with its axis in the lowest two bits, and a child: a leaf, or the first of two nodes.
inline constexpr uint kNodeWords = 3u;
inline constexpr uint kSplitWords = 2u;

/// Points are sorted by the `Face` that is nearest to their normal. The last side is for points in a medium.
inline constexpr uint kSides = 7u;

// A region has an estimate of its fluence, the chance with which its points sample a lamp at all, and a cut through the
// tree of lamps with a cumulative distribution.
inline constexpr uint kCutBits = 5u;
inline constexpr uint kCutSize = 32u;
inline constexpr uint kRegionShare = 1u;
inline constexpr uint kRegionChances = 2u;
inline constexpr uint kRegionNodes = 3u + kCutSize;

// A lamp is a box around what emits in one cell.
inline constexpr uint kLampCentre = 0u;
inline constexpr uint kLampRadii = 3u;
inline constexpr uint kLampCell = 6u;   ///< The `cell_key`, or 0 for a point light.
inline constexpr uint kLampSides = 7u;  ///< A bit for each open `Face`, and from bit 8 the number of its extra record.
inline constexpr uint kLampWords = 8u;

// An extra record is three axes; or a point light's intensity, its direction, and the cosines between which it fades.
inline constexpr uint kExtraWords = 9u;

// One sample is summed in four parts of four floats.
inline constexpr uint kSeenPart = 0u;    ///< The light that needs no denoising, and how much background shows.
inline constexpr uint kLitPart = 1u;     ///< The light that the first rough surface reflects, and its distance.
inline constexpr uint kAlbedoPart = 2u;  ///< That surface's albedo, and the offset of its plane.
inline constexpr uint kNormalPart = 3u;  ///< Its normal, and its layer plus one.
inline constexpr uint kSampleParts = 4u;

// A pixel has a layer for the faces along each axis, so that no face's light mixes with another's. On a transparent
// background, the light that reaches the ground is one more.
inline constexpr uint kFaceLayers = 3u;
inline constexpr uint kCatcherLayer = 3u;

/// A pixel's sums start with `kSeenPart`. If it has layers, the distance and the number of samples with one come next.
/// Each layer then has three: the light, and the square of its mean without the albedo; the albedo and the plane's
/// offset; and the normal and the number of samples.
inline constexpr uint kFirstLayerSum = 2u;
inline constexpr uint kLayerSums = 3u;

/// Returns a number that tells an emissive cell from those near it. It is never 0.
inline uint cell_key(uint x, uint y, uint z) { return (x * 0x9E3779B1u + y * 0x85EBCA77u + z * 0xC2B2AE3Du) * 2u + 1u; }

/// Returns what a sample adds to the first of its layer's sums.
inline vec4 light_and_square(vec4 light, vec4 albedo) {
  const vec3 irradiance = vec3(light) / max(vec3(albedo), 1e-20f);
  const float mean = (irradiance.x + irradiance.y + irradiance.z) * (1.0f / 3.0f);
  return vec4(vec3(light), mean * mean);  // NOLINT(modernize-return-braced-init-list): GLSL has none.
}

#ifdef __cplusplus
}  // namespace cairn::paths
#endif

// NOLINTEND(modernize-use-std-numbers)
