#pragma once

// What keys do, and the settings file that rebinds them.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kit/disk.hpp"

namespace cairn::editor {

class Editor;

struct Modifiers {
  bool ctrl = false;
  bool shift = false;
  bool alt = false;

  friend auto operator<=>(const Modifiers&, const Modifiers&) = default;
};

struct Chord {
  /// As in "Ctrl+Shift+Z", in any letter case.
  static Result<Chord> parse(std::string_view text);

  /// From the name that a key has on its cap, such as "z" or "Page Up". None for one that cannot be bound.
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
  std::function<void(Editor&)> run;  ///< Null for the keys of flight, which count while they are held.
  bool repeats = false;              ///< Whether it goes on while its key is down.
};

/// In the order of the help.
std::span<const Action> actions();

/// The id must be one of theirs.
const Action& action(std::string_view id);

class Settings {
 public:
  Settings();

  /// What is wrong in the file is left at its default, and added to `problems`.
  static Settings read(const Path& path, std::vector<std::string>& problems);

  /// A settings file that gives these.
  std::string text() const;

  /// Null if the chord does nothing. With Shift, it falls back on what the key does without.
  const Action* action_of(Chord chord, bool flying) const;

  /// The first key, or nothing.
  std::string key_of(std::string_view id) const;
  const std::vector<Chord>& keys_of(const Action& of) const { return keys_.at(&of); }

  std::optional<double> scale;

 private:
  Result<void> bind(const std::string& id, const nlohmann::json& keys, std::vector<const Action*>& bound);

  std::map<const Action*, std::vector<Chord>> keys_;
};

}  // namespace cairn::editor
