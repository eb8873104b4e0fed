#pragma once

/// Returns an exit status.
extern "C" [[gnu::visibility("default")]] int draw_on_gpu(const char* input, const char* output);
