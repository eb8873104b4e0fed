#pragma once

// Key bindings, and the settings file that changes them.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/mouse.hpp"
#include "kit/disk.hpp"

namespace cairn::editor {

class Editor;

struct Chord {
  /// Parses text such as "Ctrl+Shift+Z", in any letter case.
  static Result<Chord> parse(std::string_view text);

  /// `key` is the name on the key's cap, such as "z" or "Page Up". Returns nothing for a key that cannot be bound.
  static std::optional<Chord> of(std::string_view key, Modifiers modifiers);

  std::string text() const;

  std::string key;
  Modifiers modifiers;

  friend bool operator==(const Chord&, const Chord&) = default;
};

struct Action {
  std::string id;  ///< Its name in the settings.
  std::string group;
  std::string label;
  std::vector<std::string> keys;
  std::function<void(Editor&)> run;  ///< Null for the keys of flight, which act while they are held.
  bool repeats = false;              ///< Whether it repeats while its key is down.
};

/// Returns all actions, in the order of the help.
std::span<const Action> actions();

/// `id` must belong to one of `actions()`.
const Action& action(std::string_view id);

class Settings {
 public:
  Settings();

  /// An invalid setting keeps its default, and is reported in `problems`.
  static Settings read(const Path& path, std::vector<std::string>& problems);

  /// Writes `mouse.is_trackpad` to the settings file, and leaves the rest of that as it is.
  Result<void> keep_trackpad(const Path& path) const;

  /// Serialises the settings as a settings file.
  std::string text() const;

  /// Returns null if the chord does nothing. An unbound chord with Shift falls back to the same key without it.
  const Action* action_of(Chord chord, bool flying) const;

  /// Returns an action's first key, or an empty string.
  std::string key_of(std::string_view id) const;
  const std::vector<Chord>& keys_of(const Action& of) const { return keys_.at(&of); }

  std::optional<double> scale;
  MouseBindings mouse;

 private:
  Result<void> bind(const std::string& id, const nlohmann::json& keys, std::vector<const Action*>& bound);

  std::map<const Action*, std::vector<Chord>> keys_;
};

}  // namespace cairn::editor
