// Loads a plug-in, has it draw, and unloads it, twice over. It pauses after each, while worker threads wind down.

#include <dlfcn.h>

#include <chrono>
#include <thread>

#include "plug_in.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  for (int round = 0; round < 2; ++round) {
    void* plug_in = dlopen(argv[1], RTLD_NOW);
    if (plug_in == nullptr) return 2;
    const auto draw = reinterpret_cast<decltype(&draw_on_gpu)>(dlsym(plug_in, "draw_on_gpu"));
    if (draw == nullptr || draw(argv[2], argv[3]) != 0) return 1;
    dlclose(plug_in);
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  return 0;
}
