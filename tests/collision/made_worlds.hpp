#pragma once

// Small worlds for the tests of collision and destruction.

#include <initializer_list>
#include <random>

#include "cairn/blocks.hpp"
#include "cairn/collision.hpp"
#include "cairn/edit.hpp"
#include "support/results.hpp"

namespace cairn {

inline constexpr Color kRock{120, 120, 120};

inline Add rock(Vec3i min, Vec3i max) { return {Box{min, max}, kRock}; }
inline Add blocks(Vec3i min, Vec3i max, std::string_view state) { return {Box{min, max}, must(block_material(state))}; }
inline Add block(Vec3i cell, std::string_view state) { return blocks(cell, cell, state); }

inline Snapshot world_of(std::initializer_list<Edit> edits) {
  World world;
  must(world.apply(edits));
  return world.snapshot();
}

/// Returns the value, or fails the test.
template <typename T>
T present(const std::optional<T>& value) {
  if (!value) throw std::runtime_error("there is no value");
  return *value;
}

/// Seeded random numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int whole(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
  }
  double real(double least, double most) { return least + (most - least) * static_cast<double>(engine_()) / 0x1p32; }
  Vec3i cell(int least, int most) { return {whole(least, most), whole(least, most), whole(least, most)}; }
  Vec3d point(double least, double most) { return {real(least, most), real(least, most), real(least, most)}; }

 private:
  std::mt19937 engine_;
};

}  // namespace cairn
