#pragma once

// Codes one voxel's value, given guesses from its surroundings.

#include <bit>

#include "site/bit_model.hpp"
#include "world/voxel.hpp"

namespace cairn::published {

/// The bits of a `Voxel`, but a material has one tag, and its number within the pack.
using Symbol = std::uint32_t;
inline constexpr Symbol kAirSymbol = 0;
inline constexpr std::uint32_t kDerivedTag = Voxel::derived({}).bits() >> 24;
inline constexpr std::uint32_t kMaterialTag = kDerivedTag + 1;

constexpr bool has_color(Symbol symbol) { return symbol >> 24 == kDerivedTag || symbol >> 24 >= Voxel::kFaintest; }

/// Returns what a symbol has in common with those that behave like it: a colour's opacity, or a material itself.
constexpr std::uint32_t kind_of_symbol(Symbol symbol) { return has_color(symbol) ? symbol >> 24 : symbol; }

/// The kinds of decision, each of which has weights of its own.
enum Decision : std::uint8_t {
  run_ends,
  ends_in_stretch,
  ends_here_in_stretch,
  has_channel,
  has_strays,
  has_look,
  look_number,
  tag_bit,
  material_bit,
  green_bit,
  red_bit,
  blue_bit,
  is_guess,  ///< There is one from here on for each guess, of a cell and then of a look.
};

class SymbolCoder {
 public:
  static constexpr std::size_t kGuesses = 7;

  struct Hints {
    /// The first two should also be close in colour if they are wrong.
    std::array<Symbol, kGuesses> guesses{};
    Symbol excluded = ~Symbol{0};  ///< What it cannot be.
    std::uint32_t context = 0;
    bool is_look = false;
  };

  SymbolCoder(BitModel& model, std::size_t materials)
      : model_(model), material_bits_(static_cast<int>(std::bit_width(materials))) {}

  Symbol code(Symbol symbol, const Hints& hints) {
    const auto& guesses = hints.guesses;
    unsigned tried = 0;
    for (std::size_t i = 0; i < kGuesses; ++i) {
      const Symbol guess = guesses[i];
      if ((tried >> i & 1) != 0 || guess == hints.excluded || (hints.is_look && guess == kAirSymbol)) continue;
      unsigned votes = 0;
      for (std::size_t other = i; other < kGuesses; ++other) votes |= (guesses[other] == guess ? 1u : 0u) << other;
      const auto more = [&] {
        return BitModel::Contexts{context_of(votes, tried), context_of(guess, votes),
                                  context_of(guess, hints.excluded, tried)};
      };
      const std::size_t decision = is_guess + i + (hints.is_look ? kGuesses : 0);
      if (model_.code(symbol == guess, decision, context_of(kind_of_symbol(guess), hints.context, votes & 3), more))
        return guess;
      tried |= votes;
    }
    return code_unguessed(symbol, hints);
  }

  /// Codes the low `bits` of `value` from the highest, with the bits so far added to each context.
  std::uint32_t code_bits(std::uint32_t value, int bits, Decision decision, std::uint32_t lead,
                          const BitModel::Contexts& given) {
    std::uint32_t prefix = 1;
    const auto more = [&] {
      return BitModel::Contexts{context_of(given[0], prefix), context_of(given[1], prefix),
                                context_of(given[2], prefix)};
    };
    for (int bit = bits; bit-- > 0;) {
      prefix = 2 * prefix + (model_.code((value >> bit & 1) != 0, decision, context_of(lead, prefix), more) ? 1 : 0);
    }
    return prefix ^ 1u << bits;
  }

 private:
  Symbol code_unguessed(Symbol symbol, const Hints& hints) {
    const BitModel::Contexts contexts{0, context_of(kind_of_symbol(hints.guesses[0]), hints.context),
                                      context_of(kind_of_symbol(hints.guesses[0]), kind_of_symbol(hints.guesses[1]))};
    const bool is_plain = code_bits(symbol >> 24 == 255 ? 1 : 0, 1, tag_bit, hints.context, contexts) != 0;
    const Symbol tag = (is_plain ? 255 : code_bits(symbol >> 24 | 256, 9, tag_bit, hints.context, contexts) & 255)
                       << 24;
    if (tag >> 24 == kMaterialTag)
      return tag | (code_bits(symbol, material_bits_, material_bit, hints.context, contexts) & 0xFFFFFF);
    if (!has_color(tag)) return tag;

    std::array<Symbol, 2> near{last_color_, last_color_};
    std::size_t found = 0;
    for (const Symbol guess : hints.guesses) {
      if (found < near.size() && guess >> 24 == tag >> 24 && (found == 0 || guess != near[0])) near[found++] = guess;
    }
    return last_color_ = code_color(symbol, tag, near);
  }

  /// Codes each channel by bisection. Two contexts say where two similar colours lie from the middle, which learns the
  /// spread of the differences. The others have the bits so far, which learns a palette.
  Symbol code_color(Symbol symbol, Symbol color, const std::array<Symbol, 2>& near) {
    std::array<int, 2> shifts{};
    std::array<int, 2> surprises{};
    for (int turn = 0; turn < 3; ++turn) {
      const int offset = std::array{8, 0, 16}[turn];
      const auto channel = [&](Symbol of) { return static_cast<int>(of >> offset & 255); };
      const std::array expected{channel(near[0]) + shifts[0], channel(near[1]) + shifts[1]};
      const int likeliest = expected[surprises[0] <= surprises[1] ? 0 : 1];
      const int trust = std::min(surprises[0], surprises[1]);
      for (int bit = 8; bit-- > 0;) {
        const int middle = channel(color) + (1 << bit);
        const auto more = [&] {
          const int first = scale_of(expected[0] - middle);
          const int second = scale_of(expected[1] - middle);
          return BitModel::Contexts{context_of(bit | (first & 62) << 3 | (second & 62) << 9),
                                    turn == 0 ? context_of(bit, color, near[0]) : context_of(bit, color & 0xFFFFFCFF),
                                    context_of(bit, color)};
        };
        const std::uint32_t lead = context_of(bit | trust << 3 | (scale_of(likeliest - middle) & 63) << 8);
        color |= (model_.code((symbol >> (offset + bit) & 1) != 0, green_bit + turn, lead, more) ? 1u : 0u)
                 << (offset + bit);
      }
      for (std::size_t i = 0; i < near.size(); ++i) {
        surprises[i] = std::abs(scale_of(channel(color) - expected[i])) / 2;
        shifts[i] = channel(color) - channel(near[i]);
      }
    }
    return color;
  }

  /// Quantises a difference to two steps an octave.
  static int scale_of(int difference) { return kScales[difference + kMostDifference]; }

  static constexpr int kMostDifference = 511;
  static constexpr auto kScales = [] {
    std::array<int, 2 * kMostDifference + 1> scales{};
    for (unsigned size = 0; size <= kMostDifference; ++size) {
      const auto octave = static_cast<int>(std::bit_width(size));
      const int step = octave < 2 ? octave : 2 * octave - 2 + static_cast<int>(size >> (octave - 2) & 1);
      scales[kMostDifference + size] = step;
      scales[kMostDifference - size] = -step;
    }
    return scales;
  }();

  BitModel& model_;
  int material_bits_;
  Symbol last_color_ = 0;
};

}  // namespace cairn::published
