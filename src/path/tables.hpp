#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <vector>

#include "path/path_layout-glsl.hpp"

namespace cairn::paths {

/// The array of words that holds all of a frame's tables, while it is being written.
class Tables {
 public:
  uint end() const { return static_cast<uint>(words_.size()); }
  std::span<const uint> words() const { return words_; }

  /// It is valid until the next call that adds words.
  TablePointer pointer() const { return {words_.data()}; }

  /// Adds `count` words of 0, and returns their address.
  uint reserve(std::size_t count) {
    const uint address = end();
    words_.resize(address + count);
    return address;
  }

  template <typename T>
  void put(uint address, const T& value) {
    static_assert(sizeof(T) % sizeof(uint) == 0);
    std::memcpy(&words_[address], &value, sizeof value);
  }

  /// Returns the address of the value.
  template <typename T>
  uint add(const T& value) {
    const uint address = reserve(sizeof(T) / sizeof(uint));  // NOLINT(bugprone-sizeof-expression): T may be uint.
    put(address, value);
    return address;
  }

  /// Writes the cumulative distribution of `weights`, which takes one word more than they do. Each weight above 0 gets
  /// a chance above 0, and there must be one.
  void put_distribution(uint address, std::span<const float> weights) {
    double total = 0;
    uint positive = 0;
    for (const float weight : weights) {
      total += static_cast<double>(weight);
      positive += weight > 0 ? 1 : 0;
    }
    double sum = 0;
    uint floor = 0;
    words_[address] = 0;
    for (const float weight : weights) {
      sum += static_cast<double>(weight);
      floor += weight > 0 ? 1 : 0;
      words_[++address] = floor + static_cast<uint>(sum / total * (kCertain - positive));
    }
  }

 private:
  std::vector<uint> words_;
};

}  // namespace cairn::paths
