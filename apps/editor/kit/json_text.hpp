#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn::editor {

/// Changes valid JSON in place, so that its comments and its layout stay as their author left them.
class JsonText {
 public:
  /// The range of a value in the text. After a change, only the `start` of an enclosing value is still valid.
  struct Place {
    std::size_t start = 0;
    std::size_t end = 0;
    std::size_t key = 0;  ///< Where its name starts; for an item of a list, `start`.
  };

  explicit JsonText(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  std::string_view at(Place place) const {
    return std::string_view(text_).substr(place.start, place.end - place.start);
  }

  Place root() const;

  /// Returns the items of a list or an object. Any other value has none.
  std::vector<Place> items(Place parent) const;
  std::optional<Place> member(Place object, std::string_view name) const;

  /// `value` is JSON. A member that is missing is added.
  void set(Place object, std::string_view name, std::string_view value);
  void append(Place parent, std::string_view item);
  void erase(Place list, std::size_t number);

 private:
  std::size_t past_blanks(std::size_t at) const;
  std::size_t past_value(std::size_t at) const;

  std::string text_;
};

}  // namespace cairn::editor
