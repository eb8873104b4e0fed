#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require

// The baseline: an instance of 24 bytes and 36 vertices for each voxel that can be seen.

struct Cube {
  vec3 position;
  vec3 color;
};

layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer Cubes { Cube at[]; };

layout(push_constant, scalar) uniform Arguments {
  Cubes cubes;
  mat4 to_clip;
};

layout(location = 0) flat out vec3 color;

void main() {
  const int face = gl_VertexIndex / 6;
  const int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexIndex % 6];
  const vec3 local = (face & 1) != 0 ? vec3(1, corner & 1, corner >> 1) : vec3(0, corner >> 1, corner & 1);
  const Cube cube = cubes.at[gl_InstanceIndex];
  color = cube.color;
  gl_Position = to_clip * vec4(cube.position + (face < 2 ? local : (face < 4 ? local.zxy : local.yzx)), 1);
}
