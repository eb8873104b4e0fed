#pragma once

/// Returns an exit status.
int draw_on_gpu(const char* input, const char* picture);
