// Provides `main` for a compute shader that draws a band. It calls `draw` for each pixel, with rows relative to the
// band.

layout(local_size_x = 8, local_size_y = 8) in;

shared uint tier_pixels[kTierCounts];

// Records the depth and the tier of the closest hit at the pixel's centre. The ground has the tier `kTierCounts`.
void note_first(uint place, float depth, uint tier) {
  if (band.depths != 0) Results(heap).at[band.depths + place] = floatBitsToUint(max(depth + frame.camera.start_depth, 0));
  if (band.tiers != 0) Results(heap).at[band.tiers + place] = depth < kInfinity && tier < kTierCounts ? tier : 0;
  if (band.counts != 0 && depth < kInfinity && tier < kTierCounts) atomicAdd(tier_pixels[tier], 1);
}

// Stores a pixel's mean premultiplied radiance if that is wanted, and then develops it and encodes it as sRGB.
void write_pixel(uint place, vec4 radiance) {
  if (band.radiances != 0) {
    for (int i = 0; i < 3; ++i) Results(heap).at[band.radiances + 3 * place + i] = floatBitsToUint(radiance[i]);
  }
  const float alpha = frame.backdrop.transparent != 0 ? min(radiance.a, 1) : 1;
  if (band.alphas != 0) Results(heap).at[band.alphas + place] = floatBitsToUint(alpha);
  const vec3 color = max(develop(frame.film, radiance.rgb / max(alpha, kLeastAlpha)), 0);
  const vec3 srgb = mix(1.055 * pow(color, vec3(1 / 2.4)) - 0.055, color * 12.92, lessThan(color, vec3(0.0031308)));
  Results(heap).at[band.pixels + place] = packUnorm4x8(vec4(frame.blue_first != 0 ? srgb.bgr : srgb, alpha));
}

void draw(ivec2 local);

void main() {
  const uint lane = gl_LocalInvocationIndex;
  if (lane < kTierCounts) tier_pixels[lane] = 0;
  barrier();
  const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x < frame.camera.size.x && at.y < band.rows) draw(at);
  barrier();
  if (lane < kTierCounts && tier_pixels[lane] != 0) atomicAdd(Results(heap).at[band.counts + lane], tier_pixels[lane]);
}
