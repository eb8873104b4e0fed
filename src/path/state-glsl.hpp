// What the path tracer keeps between rays. A fragment of the path tracer: see path/lanes-inl.hpp.

/// What a ray meets first.
struct Surface {
  Real distance;
  Real3 normal;   ///< It faces the ray.
  Uint color;     ///< RGBA bytes, in sRGB.
  Uint material;  ///< At the end of a medium, it is that of what lies beyond.
  Uint within;    ///< The material of the medium that the ray went through, or 0 for air.
  Uint cell;      ///< For an emitter: its `cell_key`, and the cell's width.
  Real size;
};

/// A path is a *view path* until it first scatters at something rough. Up to there, glass and water refract it. From
/// then on it crosses them in a straight line, as shadow rays do, so that both find the same light through a window.
struct Path {
  Real3 origin;
  Real3 direction;
  Real3 throughput;
  Real density;    ///< That of the direction when it last scattered, or 0 for a view path.
  Real travelled;  ///< Since then.
  Real fluence;    ///< From the lamps there.
  Real blur;       ///< The greatest roughness that it has met.
  Real expected;   ///< Russian roulette keeps the throughput up at this.
  Real choice;     ///< Decides between reflection and refraction. It is negative until it is first needed.
  Uint state;      ///< The number of bounces, and the flags below.
  Uint target;     ///< Where its light is summed.
  Sampler numbers;
};

inline constexpr uint kBounceBits = 0xFFFFu;
inline constexpr uint kWasReflected = 0x10000u;
inline constexpr uint kHasLayer = 0x20000u;

/// A ray toward a light. Translucent voxels dim it.
struct Shadow {
  Real3 origin;
  Real3 direction;
  Real limit;
  Real3 light;  ///< What it adds if it arrives. For a ray that is aimed at a cell, the emission multiplies that.
  Uint target;
  Uint cell;  ///< The `cell_key` that it is aimed at, or 0. Only such a ray uses the rest.
  Real near;
  Real travelled;
  Real density;  ///< With which the surface would have scattered this way.
  Real fluence;
};

/// A path takes at most this many steps more than its bounces, and a shadow ray at most this many in all.
inline constexpr uint kMostCrossings = 64u;
