#include "plug_in.hpp"

#include <cairn/gpu.hpp>
#include <cairn/io.hpp>
#include <cstdio>

int draw_on_gpu(const char* input, const char* output) {
  cairn::Frame frame;
  const auto draw = [&](const cairn::World& world) {
    return cairn::GpuRenderer::create().and_then(
        [&](cairn::GpuRenderer gpu) { return gpu.draw(world.snapshot(), {.size = {160, 90}}, frame); });
  };
  const auto done = cairn::open(input).and_then(draw).and_then([&] { return cairn::write_png(frame.image, output); });
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
