#include "core/mouse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "kit/errors.hpp"

namespace cairn::editor {
namespace {

constexpr std::array<std::string_view, 6> kButtonNames{"Left", "Middle", "Right", "Back", "Forward", "Wheel"};
constexpr std::array<std::string_view, 6> kUseNames{"tool", "pick", "fly", "orbit", "pan", "zoom"};
constexpr MouseChord kPlainWheel{Button::wheel};

}  // namespace

Result<MouseChord> MouseChord::parse(std::string_view text) {
  std::string rest = squeezed(text);
  const Modifiers held = Modifiers::take_from(rest);
  const auto* const found = std::ranges::find(kButtonNames, rest, lower_cased);
  if (found != kButtonNames.end()) return MouseChord{static_cast<Button>(found - kButtonNames.begin()), held};
  return failure(ErrorCode::invalid_argument,
                 "'{}' is no button; expected one of {}, after any of Ctrl+, Shift+ and Alt+", text,
                 fmt::join(kButtonNames, ", "));
}

std::string MouseChord::text() const { return modifiers.text().append(kButtonNames.at(static_cast<int>(button))); }

MouseBindings::MouseBindings() {
  const std::array<std::vector<const char*>, kUses> usual{{{"Left"},
                                                           {"Alt+Left"},
                                                           {"Right"},
                                                           {"Alt+Left", "Middle", "Alt+Wheel"},
                                                           {"Shift+Alt+Left", "Shift+Middle", "Shift+Wheel"},
                                                           {"Wheel", "Ctrl+Wheel", "Ctrl+Alt+Left", "Ctrl+Middle"}}};
  for (std::size_t use = 0; use < kUses; ++use) {
    for (const char* text : usual[use]) chords_[use].push_back(MouseChord::parse(text).value());
  }
}

Result<void> MouseBindings::bind(MouseUse use, const nlohmann::json& chords, std::vector<MouseChord>& given) {
  std::vector<MouseChord> own;
  for (const nlohmann::json& each : chords) {
    if (!each.is_string())
      return failure(ErrorCode::invalid_argument,
                     R"(expected a button in quotes, as in "Alt+Left", or a list of them)");
    if (each.get<std::string>().empty()) continue;
    CAIRN_ASSIGN(const MouseChord chord, MouseChord::parse(each.get<std::string>()));
    if (chord.button == Button::wheel && use < MouseUse::orbit)
      return failure(ErrorCode::invalid_argument, "the wheel can only orbit, pan or zoom");
    if (use != MouseUse::pick && std::ranges::count(given, chord) != 0)
      return failure(ErrorCode::invalid_argument, "{} is also given to another use", chord.text());
    own.push_back(chord);
  }
  for (std::size_t number = 0; number < kUses; ++number) {
    const auto other = static_cast<MouseUse>(number);
    const bool may_share = std::min(use, other) == MouseUse::pick;
    if (!may_share)
      std::erase_if(chords_[number], [&](MouseChord chord) { return std::ranges::count(own, chord) != 0; });
  }
  if (use != MouseUse::pick) given.insert(given.end(), own.begin(), own.end());
  chords_.at(static_cast<int>(use)) = std::move(own);
  return {};
}

void MouseBindings::bind(const nlohmann::json& uses, const Complain& complain) {
  std::vector<MouseChord> given;
  for (const auto& [name, chords] : uses.items()) {
    const auto* const found = std::ranges::find(kUseNames, lower_cased(name));
    if (found == kUseNames.end()) {
      complain(name, fmt::format("there is no such use; they are {}", fmt::join(kUseNames, ", ")));
    } else if (const auto bound = bind(static_cast<MouseUse>(found - kUseNames.begin()), chords, given); !bound) {
      complain(name, bound.error().message);
    }
  }
}

std::vector<std::string> MouseBindings::lines() const {
  std::vector<std::string> all;
  for (std::size_t use = 0; use < kUses; ++use) {
    nlohmann::json own = nlohmann::json::array();
    for (const MouseChord& chord : chords_[use]) own.push_back(chord.text());
    all.push_back(fmt::format(R"(    "{}": {})", kUseNames[use], own.dump()));
  }
  return all;
}

std::vector<MouseChord> MouseBindings::chords_of(MouseUse use) const {
  std::vector<MouseChord> own = chords_.at(static_cast<int>(use));
  if (!is_trackpad) return own;
  std::erase(own, kPlainWheel);
  if (use == MouseUse::orbit) own.push_back(kPlainWheel);
  std::ranges::stable_sort(
      own, {}, [](MouseChord chord) { return std::pair(chord != kPlainWheel, chord.button != Button::wheel); });
  return own;
}

bool MouseBindings::has(MouseUse use, MouseChord chord) const { return std::ranges::count(chords_of(use), chord) != 0; }

std::optional<MouseUse> MouseBindings::use_of(MouseChord chord) const {
  const Modifiers held = chord.modifiers;
  for (const Modifiers tried : {held, Modifiers{held.ctrl, false, held.alt}, Modifiers{}}) {
    chord.modifiers = tried;
    for (const MouseUse use :
         {MouseUse::tool, MouseUse::fly, MouseUse::orbit, MouseUse::pan, MouseUse::zoom, MouseUse::pick}) {
      if (has(use, chord)) return use;
    }
  }
  return std::nullopt;
}

}  // namespace cairn::editor
