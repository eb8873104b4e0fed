// The frame of a compute shader that draws a band: it calls `draw` for each pixel, counted within the band.

layout(local_size_x = 8, local_size_y = 8) in;

shared uint tier_pixels[32];

// What the pixel's centre sees first.
void note_first(uint place, float depth, uint tier) {
  if (band.depths != 0) Results(heap).at[band.depths + place] = floatBitsToUint(depth + frame.ray_generator.start_depth);
  if (band.counts != 0 && depth < kInfinity) atomicAdd(tier_pixels[tier], 1);
}

void draw(ivec2 local);

void main() {
  const uint lane = gl_LocalInvocationIndex;
  if (lane < 32) tier_pixels[lane] = 0;
  barrier();
  const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (at.x < frame.ray_generator.size.x && at.y < band.rows) draw(at);
  barrier();
  if (lane < 32 && tier_pixels[lane] != 0) atomicAdd(Results(heap).at[band.counts + lane], tier_pixels[lane]);
}
