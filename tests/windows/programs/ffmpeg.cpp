// Stands in for ffmpeg. It writes its words, a line for each, and then its input to the file that its last word names.

#include <cstdio>
#include <fstream>

#include "platform/shell.hpp"

int main(int argc, char** argv) {
  cairn::prepare_program();
  std::ofstream out(argv[argc - 1], std::ios::binary);
  for (int i = 1; i < argc; ++i) out << argv[i] << '\n';
  for (int byte = 0; (byte = std::getchar()) != EOF;) out.put(static_cast<char>(byte));
  return out.flush() ? 0 : 1;
}
