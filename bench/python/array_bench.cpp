// The C++ side of python_bench.py. It reads a cube of RGBA from a file, and then for each line of its input times one
// call on it and prints the seconds, so that the two languages can take turns.

#include <chrono>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "cairn/world.hpp"

namespace {

constexpr int kCubeSide = 256;

cairn::Result<void> time_array_calls(const char* path) {
  using namespace cairn;
  const Box box{Vec3i(0), Vec3i(kCubeSide - 1)};
  std::vector<Substance> cells(array_size(box));
  std::ifstream file(path, std::ios::binary);
  if (!file.read(reinterpret_cast<char*>(cells.data()), static_cast<std::streamsize>(std::span(cells).size_bytes())))
    return Error{ErrorCode::io, "cannot read the array"};
  World source;
  CAIRN_TRY(source.write(box, cells, ArrayOrder::zyx));
  const Snapshot filled = source.snapshot();
  for (std::string call; std::getline(std::cin, call);) {
    World world;
    std::vector<Substance> fresh;
    const auto start = std::chrono::steady_clock::now();
    if (call == "in") {
      CAIRN_TRY(world.write(box, cells, ArrayOrder::zyx));
    } else {
      if (call == "new") fresh.resize(cells.size());
      CAIRN_TRY(
          filled.view().read(box, call == "new" ? fresh : cells, {.order = ArrayOrder::zyx, .surface_colors = true}));
    }
    std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n' << std::flush;
  }
  return {};
}

}  // namespace

int main(int count, char** words) {
  const auto done = count == 2 ? time_array_calls(words[1]) : cairn::Error{{}, "usage: cairn_array_bench FILE"};
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
