// Compiles volk, which loads Vulkan's functions at run time.

#include <volk.c>
