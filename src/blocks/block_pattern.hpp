#pragma once

// Blocks as users name them: by a pattern, or by a state with only some of its properties.

#include <optional>
#include <set>
#include <span>

#include "blocks/block_state.hpp"
#include "cairn/material.hpp"

namespace cairn {

/// A block's name, with * for any text, and any of its properties, as in "*_stairs[half=top]".
class BlockPattern {
 public:
  /// Fails if no block of the game, and none of `known`, could match. Names in other namespaces are not checked.
  static Result<BlockPattern> parse(std::string_view text, std::span<const Material> known);

  bool fits(const BlockState& state) const;
  bool is_air() const { return wanted_.is_air(); }
  std::size_t wildcard_count() const;

  /// Returns the block that `other` names when each of its * stands for what it does where this pattern fits `state`,
  /// as "spruce_*" names spruce stairs where "oak_*" fits oak stairs. Both must have the same number of *. It has only
  /// the properties that `other` gives. Returns nothing if neither the game nor `known` has such a block.
  std::optional<BlockState> counterpart(const BlockState& state, const BlockPattern& other,
                                        std::span<const Material> known) const;

 private:
  /// Returns what each * stands for, if the name fits.
  std::optional<std::vector<std::string_view>> match(std::string_view name) const;

  BlockState wanted_;  // If its name starts with *, it has no namespace and matches any.
};

/// Returns a state under its current name, with only the properties that were written. Fails, and suggests a name, if
/// neither the game nor `known` has the block.
Result<BlockState> parse_partial_state(std::string_view text, std::span<const Material> known);

/// Completes `partial`. Each missing property takes its value from `replaced` if that is allowed, or else the default.
BlockState inherit_properties(BlockState partial, const BlockState& replaced,
                              const std::set<std::string>& unlisted_keys = {});

/// The properties that `known` gives a block, and for which the game lists no values, as for a block of a mod.
std::set<std::string> unlisted_properties(const BlockState& block, std::span<const Material> known);

}  // namespace cairn
