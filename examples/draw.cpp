// Opens any file that Cairn reads, and draws all of it.

#include <cairn/cairn.hpp>
#include <cstdio>

namespace {

cairn::Result<void> draw(const char* input, const char* picture) {
  const auto world = cairn::open(input);
  if (!world) return world.error();

  // With no camera, the picture frames the whole world.
  const auto image = cairn::render(world->snapshot(), {.size = {1280, 720}, .samples = 4});
  if (!image) return image.error();
  return cairn::write_png(*image, picture);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("usage: example_draw INPUT OUT.png\n", stderr);
    return 2;
  }
  const auto done = draw(argv[1], argv[2]);
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
