#include "plug_in.hpp"

int main(int argc, char** argv) { return argc == 3 ? draw_on_gpu(argv[1], argv[2]) : 2; }
