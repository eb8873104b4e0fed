#pragma once

// A binary arithmetic coder with logistic context mixing, after Matt Mahoney's lpaq. All arithmetic is in integers, so
// every machine computes the same probabilities.

#include <algorithm>
#include <array>
#include <bit>

#include "base/wire.hpp"

namespace cairn::published {

/// Codes bits in either direction, so that a format is written only once.
class BitCoder {
 public:
  /// Probabilities are out of this.
  static constexpr int kCertain = 4096;

  explicit BitCoder(Blob& out) : out_(&out) {}
  explicit BitCoder(Bytes in) : in_(in) {
    for (int i = 0; i < 4; ++i) value_ = value_ << 8 | in_.read<std::uint8_t>();
  }

  bool is_decoding() const { return out_ == nullptr; }

  /// Encodes `bit` and returns it, or ignores it and returns the decoded one. `chance` is that of true.
  bool code(bool bit, int chance) {
    const auto middle = low_ + static_cast<std::uint32_t>(std::uint64_t{high_ - low_} * chance / kCertain);
    if (is_decoding()) bit = value_ <= middle;
    const std::uint32_t chosen = -static_cast<std::uint32_t>(bit);
    high_ = (middle & chosen) | (high_ & ~chosen);
    low_ = (low_ & chosen) | ((middle + 1) & ~chosen);
    while ((low_ ^ high_) >> 24 == 0) shift();
    return bit;
  }

  void finish_encoding() {
    for (int i = 0; i < 4; ++i) shift();
  }

  bool overran() const { return in_.overran(); }

 private:
  void shift() {
    if (out_ != nullptr) out_->push_back(static_cast<std::uint8_t>(low_ >> 24));
    if (out_ == nullptr) value_ = value_ << 8 | in_.read<std::uint8_t>();
    low_ <<= 8;
    high_ = high_ << 8 | 255;
  }

  Blob* out_ = nullptr;
  Cursor in_{{}};
  std::uint32_t low_ = 0;
  std::uint32_t high_ = ~0u;
  std::uint32_t value_ = 0;
};

/// Combines numbers into one context.
template <typename... Parts>
constexpr std::uint32_t context_of(Parts... parts) {
  std::uint32_t hash = 0;
  ((hash = (hash ^ hash >> 15 ^ static_cast<std::uint32_t>(parts)) * 0x2C1B3C6D + 0x297A2D39), ...);
  return hash;
}

inline constexpr int kMostLogit = 2047;

inline constexpr std::array<int, 33> kLogisticKnots{1,    2,    4,    6,    10,   17,   27,   45,   74,   120,  194,
                                                    311,  488,  747,  1102, 1546, 2048, 2550, 2994, 3349, 3608, 3785,
                                                    3902, 3976, 4022, 4051, 4069, 4079, 4086, 4090, 4092, 4094, 4095};

/// Returns 4096 / (1 + e^(-logit / 256)), from 1 to 4095.
constexpr int logistic(int logit) {
  const int knot = (logit + 2048) >> 7;
  const int part = logit & 127;
  return (kLogisticKnots[knot] * (128 - part) + kLogisticKnots[knot + 1] * part + 64) >> 7;
}

/// The inverse of `logistic`.
inline constexpr auto kLogits = [] {
  std::array<std::int16_t, BitCoder::kCertain> logits{};
  int logit = -kMostLogit;
  for (int chance = 0; chance < BitCoder::kCertain; ++chance) {
    while (logit < kMostLogit && logistic(logit) < chance) ++logit;
    logits[chance] = static_cast<std::int16_t>(logit);
  }
  return logits;
}();

/// A counter moves by 1 / (count + 1.5) of its error, out of 32768.
inline constexpr auto kRates = [] {
  std::array<int, 256> rates{};
  for (int count = 0; count < 256; ++count) rates[count] = 65536 / (2 * count + 3);
  return rates;
}();

/// Learns the odds of each kind of decision in several contexts at once, and how far to trust each context.
class BitModel {
 public:
  static constexpr std::size_t kInputs = 4;
  static constexpr std::size_t kDecisions = 64;
  using Contexts = std::array<std::uint32_t, kInputs - 1>;

  explicit BitModel(BitCoder& coder) : coder_(coder), counters_(std::size_t{1} << kTableBits) {
    for (auto& weights : weights_) weights.fill(kFirstWeight);
  }

  /// Works like `BitCoder::code`. Most decisions are all but certain in the context `lead`, and need no other. For the
  /// rest, `more()` gives further contexts. The last should be the sparsest, as its count selects the weights.
  template <typename More>
  bool code(bool bit, std::size_t decision, std::uint32_t lead, More&& more) {
    Counter& first = counter_for(decision, 0, lead);
    if (first.count < kLeastSureCount || (first.chance > kSureChance && first.chance < 65535 - kSureChance))
      return code_mixed(bit, decision, first, more());
    bit = coder_.code(bit, std::max(first.chance >> 4, 1));
    first.learn(bit);
    return bit;
  }

 private:
  static constexpr int kTableBits = 17;
  static constexpr int kLeastSureCount = 16;
  static constexpr int kSureChance = 1600;
  static constexpr std::size_t kCounts = 4;
  static constexpr int kFirstWeight = 24000;

  struct Counter {
    std::uint16_t chance = 32768;
    std::uint8_t count = 0;
    std::uint8_t check = 0;  ///< More bits of the hash, so that a collision starts afresh.

    void learn(bool bit) {
      chance = static_cast<std::uint16_t>(chance + (static_cast<int>(bit) * 65535 - chance) * kRates[count] / 32768);
      count = static_cast<std::uint8_t>(count + (count < kRates.size() - 1 ? 1 : 0));
    }
  };

  Counter& counter_for(std::size_t decision, std::size_t input, std::uint32_t context) {
    const std::uint32_t hash = (context + static_cast<std::uint32_t>(decision * kInputs + input)) * 0x9E3779B1;
    Counter& counter = counters_[hash >> (32 - kTableBits)];
    const auto check = static_cast<std::uint8_t>(hash >> (24 - kTableBits));
    // A branch here could not be predicted.
    const std::uint32_t keep = -static_cast<std::uint32_t>(counter.check == check);
    return counter = std::bit_cast<Counter>((std::bit_cast<std::uint32_t>(counter) & keep) |
                                            (std::bit_cast<std::uint32_t>(Counter{.check = check}) & ~keep));
  }

  bool code_mixed(bool bit, std::size_t decision, Counter& first, const Contexts& more) {
    const std::array counters{&first, &counter_for(decision, 1, more[0]), &counter_for(decision, 2, more[1]),
                              &counter_for(decision, 3, more[2])};
    auto& weights = weights_[decision * kCounts + std::min<std::size_t>(counters.back()->count, kCounts - 1)];
    std::array<int, kInputs> logits{};
    std::int64_t sum = 0;
    for (std::size_t i = 0; i < kInputs; ++i) {
      logits[i] = kLogits[counters[i]->chance >> 4];
      sum += weights[i] * logits[i];
    }
    const int chance = logistic(static_cast<int>(std::clamp<std::int64_t>(sum >> 16, -kMostLogit, kMostLogit)));
    bit = coder_.code(bit, chance);
    const int error = static_cast<int>(bit) * BitCoder::kCertain - chance;
    for (std::size_t i = 0; i < kInputs; ++i) {
      weights[i] += (logits[i] * error + 512) >> 10;
      counters[i]->learn(bit);
    }
    return bit;
  }

  BitCoder& coder_;
  std::vector<Counter> counters_;
  std::array<std::array<std::int64_t, kInputs>, kDecisions * kCounts> weights_{};
};

}  // namespace cairn::published
