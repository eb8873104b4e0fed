#include "core/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <nlohmann/json.hpp>

#include "kit/errors.hpp"
#include "kit/json_text.hpp"

namespace cairn::editor {
namespace {

constexpr std::array kNamedKeys{"Backspace", "Comma", "Delete", "Down", "End",      "Enter",
                                "Escape",    "Home",  "Insert", "Left", "PageDown", "PageUp",
                                "Period",    "Right", "Space",  "Tab",  "Up"};

bool is_for_flight(const Action& of) { return of.run == nullptr; }

}  // namespace

std::optional<Chord> Chord::of(std::string_view key, Modifiers modifiers) {
  std::string name = squeezed(key);
  if (name.starts_with("keypad")) name.erase(0, 6);
  for (const auto& [other, own] :
       {std::pair("return", "enter"), {"esc", "escape"}, {"del", "delete"}, {",", "comma"}, {".", "period"}}) {
    if (name == other) name = own;
  }
  for (const char* named : kNamedKeys) {
    if (name == lower_cased(named)) return Chord{named, modifiers};
  }
  for (int number = 1; number <= 24; ++number) {
    if (name == fmt::format("f{}", number)) return Chord{fmt::format("F{}", number), modifiers};
  }
  const auto starts_letter = [](char byte) { return (byte & 0xC0) != 0x80; };
  if (std::ranges::count_if(name, starts_letter) != 1) return std::nullopt;
  name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
  return Chord{name, modifiers};
}

Result<Chord> Chord::parse(std::string_view text) {
  std::string rest = squeezed(text);
  const Modifiers held = Modifiers::take_from(rest);
  if (const auto chord = of(rest, held)) return *chord;
  return failure(ErrorCode::invalid_argument,
                 "'{}' is no key; expected a character, F1 to F24 or one of {}, after any of Ctrl+, Shift+ and Alt+",
                 text, fmt::join(kNamedKeys, ", "));
}

std::string Chord::text() const { return modifiers.text() + key; }

const Action& action(std::string_view id) { return *std::ranges::find(actions(), id, &Action::id); }

Settings::Settings() {
  for (const Action& each : actions()) {
    std::vector<Chord>& own = keys_[&each];
    for (const std::string& key : each.keys) own.push_back(Chord::parse(key).value());
  }
}

Result<void> Settings::bind(const std::string& id, const nlohmann::json& keys, std::vector<const Action*>& bound) {
  const auto found = std::ranges::find(actions(), lower_cased(id), &Action::id);
  if (found == actions().end())
    return failure(ErrorCode::invalid_argument, "there is no such action; the help lists them");
  std::vector<Chord> chords;
  for (const nlohmann::json& key : keys) {
    if (!key.is_string())
      return failure(ErrorCode::invalid_argument, R"(expected a key in quotes, as in "Ctrl+T", or a list of them)");
    if (key.get<std::string>().empty()) continue;
    CAIRN_ASSIGN(auto chord, Chord::parse(key.get<std::string>()));
    const Action* holder = action_of(chord, is_for_flight(*found));
    if (std::ranges::count(bound, holder) != 0 && std::ranges::count(keys_[holder], chord) != 0) {
      return failure(ErrorCode::invalid_argument, "{} is also given to {}", chord.text(), holder->id);
    }
    chords.push_back(chord);
  }
  for (auto& [other, own] : keys_) {
    if (is_for_flight(*other) != is_for_flight(*found)) continue;
    std::erase_if(own, [&](const Chord& chord) { return std::ranges::count(chords, chord) != 0; });
  }
  keys_[&*found] = chords;
  bound.push_back(&*found);
  return {};
}

Settings Settings::read(const Path& path, std::vector<std::string>& problems) {
  Settings settings;
  const auto complain = [&](const std::string& field, const std::string& problem) {
    problems.push_back(fmt::format("{}: {}: {}", path.string(), field, problem));
  };
  const auto file = read_json(path);
  if (!file || !file->is_object()) {
    problems.push_back(file ? path.string() + ": expected an object in braces" : file.error().message);
    return settings;
  }
  std::vector<const Action*> bound;
  for (const auto& [field, value] : file->items()) {
    if (field == "scale" && value.is_number() && value >= 0.5 && value <= 4) {
      settings.scale = value.get<double>();
    } else if (field == "keys" && value.is_object()) {
      for (const auto& [id, keys] : value.items()) {
        if (const auto taken = settings.bind(id, keys, bound); !taken) complain("keys." + id, taken.error().message);
      }
    } else if (field == "mouse" && value.is_object()) {
      settings.mouse.bind(
          value, [&](const std::string& use, const std::string& problem) { complain("mouse." + use, problem); });
    } else if (field == "trackpad" && value.is_boolean()) {
      settings.mouse.is_trackpad = value.get<bool>();
    } else if (!value.is_null()) {
      complain(field, R"(expected "scale", from 0.5 to 4; "trackpad", true or false; or "keys" or "mouse", in braces)");
    }
  }
  return settings;
}

std::string Settings::text() const {
  std::vector<std::string> lines;
  for (const Action& each : actions()) {
    std::vector<std::string> own;
    for (const Chord& chord : keys_of(each)) own.push_back(chord.text());
    lines.push_back(fmt::format(R"(    "{}": {})", each.id,
                                (own.size() == 1 ? nlohmann::json(own[0]) : nlohmann::json(own)).dump()));
  }
  return fmt::format(
      "{{\n  \"scale\": {},\n  \"trackpad\": {},\n  \"mouse\": {{\n{}\n  }},\n  \"keys\": {{\n{}\n  }}\n}}\n",
      scale ? fmt::to_string(*scale) : "null", mouse.is_trackpad, fmt::join(mouse.lines(), ",\n"),
      fmt::join(lines, ",\n"));
}

Result<void> Settings::keep_trackpad(const Path& path) const {
  CAIRN_ASSIGN(const nlohmann::json parsed, read_json(path));
  if (!parsed.is_object()) return failure(ErrorCode::damaged, "{}: expected an object in braces", path.string());
  const std::string old = read_text(path).value_or("");
  JsonText json(old.find('{') != std::string::npos ? old : "{\n}\n");
  json.set(json.root(), "trackpad", mouse.is_trackpad ? "true" : "false");
  return write_text(path, json.text());
}

const Action* Settings::action_of(Chord chord, bool flying) const {
  for (const auto& [each, own] : keys_) {
    if (is_for_flight(*each) == flying && std::ranges::count(own, chord) != 0) return each;
  }
  if (!std::exchange(chord.modifiers.shift, false)) return nullptr;
  return action_of(chord, flying);
}

std::string Settings::key_of(std::string_view id) const {
  const std::vector<Chord>& own = keys_of(action(id));
  return own.empty() ? "" : own.front().text();
}

}  // namespace cairn::editor
