// Vulkan's functions, as pointers that are filled in once its loader has been found.

#include <volk.c>
