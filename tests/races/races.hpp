#pragma once

// Work on several threads, for ThreadSanitizer to watch. Each throws if its result is wrong.

#include <atomic>

namespace cairn {

/// How many threads `parallel_for` uses in this program.
inline std::atomic<int> race_threads = 3;

/// Runs readers beside a writer.
void race_in_storage();

/// Runs readers beside a game's edits, with generation, lazy tiers and saving in the background.
void race_in_a_live_world();

/// Runs the renderer on a stored world with objects, block models and water.
void race_in_drawing();

}  // namespace cairn
