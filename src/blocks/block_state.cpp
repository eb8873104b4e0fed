#include "blocks/block_state.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "platform/numbers.hpp"

namespace cairn {
namespace {

constexpr std::size_t kMaxStateLength = 4096;

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Returns `text` trimmed and in lower case, or an empty string if it has a character that a state does not allow.
std::string state_word(std::string_view text) {
  std::string word(without_spaces(text));
  for (char& letter : word) {
    if (static_cast<unsigned char>(letter) <= ' ' || std::string_view("[]=,{}").find(letter) != std::string::npos) {
      return {};
    }
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return word;
}

bool fits_pattern(std::string_view pattern, std::string_view path) {
  const bool any_start = pattern.starts_with('*');
  if (any_start) pattern.remove_prefix(1);
  if (!pattern.ends_with('*')) return any_start ? path.ends_with(pattern) : path == pattern;
  pattern.remove_suffix(1);
  return any_start ? path.find(pattern) != std::string_view::npos : path.starts_with(pattern);
}

}  // namespace

Result<BlockState> BlockState::parse(std::string_view text) {
  const auto malformed = [&](std::string_view cause) {
    return fail(ErrorCode::invalid_argument, "\"{:.100}\" is not a block state such as oak_slab[type=top]: {}", text,
                cause);
  };
  if (text.size() > kMaxStateLength) return malformed("it is too long");
  std::string_view rest = without_spaces(text);
  if (rest.find('[') != std::string_view::npos) {
    if (!rest.ends_with(']')) return malformed("it does not end with ]");
    rest.remove_suffix(1);
  }
  BlockState state{state_word(take_until(rest, '[')), {}};
  if (state.name.empty() || state.name.starts_with(':') || state.name.ends_with(':')) {
    return malformed("its name is missing or is not one word");
  }
  if (state.name.find(':') == std::string::npos) state.name.insert(0, "minecraft:");
  while (!without_spaces(rest).empty()) {
    std::string_view pair = take_until(rest, ',');
    const std::string key = state_word(take_until(pair, '='));
    const std::string value = state_word(pair);
    if (key.empty() || value.empty()) return malformed("a property is not key=value");
    if (!state.get(key).empty()) return malformed("a property is given twice");
    state.set(key, value);
  }
  return state;
}

std::string BlockState::text() const {
  std::string made = name;
  char separator = '[';
  for (const auto& [key, value] : properties) {
    made.append(1, std::exchange(separator, ',')).append(key).append(1, '=').append(value);
  }
  if (!properties.empty()) made += ']';
  return made;
}

bool BlockState::is_air() const { return is_vanilla() && matches("air cave_air void_air", path()); }

std::string_view BlockState::get(std::string_view key) const {
  for (const auto& [own, value] : properties) {
    if (own == key) return value;
  }
  return {};
}

int BlockState::number(std::string_view key, int min, int max) const {
  const std::string_view digits = get(key);
  int value = min;
  read_number(digits, value);
  return std::clamp(value, min, max);
}

void BlockState::set(std::string_view key, std::string_view value) {
  const auto at = std::ranges::find_if(properties, [&](const auto& pair) { return pair.first >= key; });
  if (at != properties.end() && at->first == key) {
    at->second = value;
  } else {
    properties.emplace(at, key, value);
  }
}

void BlockState::erase(std::string_view key) {
  std::erase_if(properties, [&](const auto& pair) { return pair.first == key; });
}

bool matches(std::string_view patterns, std::string_view path) {
  while (!patterns.empty()) {
    if (fits_pattern(take_until(patterns, ' '), path)) return true;
  }
  return false;
}

}  // namespace cairn
