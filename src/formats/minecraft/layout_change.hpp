#pragma once

// The changes that the game has made to the NBT of items, block entities and entities. Like the game's own data fixers,
// each belongs to the data version that brought it, but these also run backwards.

#include <span>

#include "base/losses.hpp"
#include "blocks/block_state.hpp"
#include "nbt/nbt_value.hpp"

namespace cairn::minecraft::layout {

enum class Holder : std::uint8_t { item, block_entity, entity };

/// The context in which one compound is converted.
struct Step {
  int from = 0;  ///< The data version of the source.
  int to = 0;
  Losses* lost = nullptr;
  Holder holder = Holder::item;
  std::string id{};  ///< Without the game's namespace. Inferred from the surroundings if the compound has none.

  bool is_upgrade() const { return from < to; }
  bool is(std::string_view ids) const { return matches(ids, id); }

  /// Counts one piece of the compound's data as lost.
  void lose() const;
  /// Counts it only if it is more than zero, empty text, or lists and compounds of those.
  void lose(const NbtValue& value) const;
  /// Empties the compound, so that its owner leaves it out, and counts it.
  void drop(NbtValue& nbt) const;
};

struct Change {
  int data_version = 0;
  Holder holder = Holder::item;
  std::string_view ids;  ///< Patterns for `matches`. An empty list matches every id.
  /// Runs after the compounds inside have been converted. It must accept any tags, of any types.
  void (*convert)(NbtValue&, const Step&) = nullptr;
};

/// Each is defined in the file of its name.
std::span<const Change> block_entity_changes();
std::span<const Change> component_changes();
std::span<const Change> entity_changes();
std::span<const Change> tag_changes();
std::span<const Change> text_changes();

/// Upgrades a compound from any version before 1.13. Unlike a `Change`, it runs before the compounds inside.
void flatten(NbtValue& nbt, const Step& step);

/// Renames ids for the target, and leaves out the things that it lacks. It runs last.
void fit_names(NbtValue& nbt, const Step& step);

/// 24w09a, in which items got components.
inline constexpr int kComponentsVersion = 3818;

inline constexpr std::string_view kDyeList =
    "white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black";

// Conversions that several holders share.

/// Converts a player's profile across `kComponentsVersion`.
NbtValue converted_profile(NbtValue profile, const Step& step);
/// Converts the list of a banner's patterns across `kComponentsVersion`.
NbtValue converted_patterns(const NbtValue& patterns, const Step& step);
/// Returns the JSON of a text component that shows plain text.
NbtValue json_of_plain_text(std::string_view text);
/// Converts text from before 1.13, which may be JSON or plain, to JSON.
NbtValue json_of_lenient_text(std::string_view text);
/// Whether a text component in JSON shows nothing.
bool is_blank_text(const NbtValue& json);

// Helpers for tags.

inline NbtValue byte_tag(std::int64_t value) { return NbtValue::of_integer(NbtType::int8, value); }
inline NbtValue int_tag(std::int64_t value) { return NbtValue::of_integer(NbtType::int32, value); }
inline NbtValue text_tag(std::string_view text) { return NbtValue::of_text(std::string(text)); }

/// Returns an id with its namespace.
NbtValue id_tag(std::string_view id);

/// Returns the word at an index in a list with spaces between, or an empty one. `word_number` does the reverse.
std::string_view word_at(std::string_view words, std::int64_t index);
std::optional<int> word_number(std::string_view words, std::string_view word);

/// Looks up a word in a list of pairs such as "old=new old=new", in either direction. Returns nothing if it is absent.
std::optional<std::string_view> paired_word(std::string_view pairs, std::string_view word, bool forwards);

// A path is keys with '>' between them, as in "display>Name".

NbtValue* find_at(NbtValue& nbt, std::string_view path);
/// Removes a tag and returns it. Compounds on the way that this empties are removed too.
NbtValue take_at(NbtValue& nbt, std::string_view path);
/// Creates the compounds on the way. It does nothing if `value` does not exist.
void put_at(NbtValue& nbt, std::string_view path, NbtValue value);
/// Returns the items of a list of compounds, or none.
std::span<NbtValue> compounds_at(NbtValue& nbt, std::string_view path);

/// Moves tags between their older and newer paths, which `pairs` gives as in "old=new old=new".
void move_tags(NbtValue& nbt, std::string_view pairs, const Step& step);
/// Removes tags, and counts those that say anything. `older` is for an upgrade, and `newer` for a downgrade.
void lose_tags(NbtValue& nbt, std::string_view older, std::string_view newer, const Step& step);

}  // namespace cairn::minecraft::layout
