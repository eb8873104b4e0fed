#pragma once

// The lines and words of .obj and .mtl files.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "platform/numbers.hpp"

namespace cairn::obj {

/// One statement, which is consumed from the left. A backslash before a line's end joins the next line to it.
class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// Returns an empty word at the end, or at a comment.
  std::string_view next() {
    skip_space();
    if (text_.starts_with('#')) return {};
    std::size_t length = 0;
    while (length < text_.size() && !is_space(length)) ++length;
    const std::string_view word = text_.substr(0, length);
    text_.remove_prefix(length);
    return word;
  }

  /// Takes the next word if it is a finite number.
  std::optional<double> number() {
    Words ahead = *this;
    std::string_view word = ahead.next();
    if (word.starts_with('+')) word.remove_prefix(1);
    // Some exporters follow their machine's locale, and write a decimal comma.
    std::string with_point;
    if (const std::size_t comma = word.find(','); comma != std::string_view::npos) {
      with_point = word;
      with_point[comma] = '.';
      word = with_point;
    }
    double value = 0;
    const auto [rest, error] = read_number(word, value);
    if (error != std::errc() || !rest.empty() || !std::isfinite(value)) return std::nullopt;
    *this = ahead;
    return value;
  }

  /// Returns the rest of the statement as a name, which may have spaces or quotes.
  std::string_view name() {
    skip_space();
    const std::string_view all = text_.substr(0, text_.find_last_not_of(" \t\r\n") + 1);
    return all.size() > 1 && all.front() == '"' && all.back() == '"' ? all.substr(1, all.size() - 2) : all;
  }

 private:
  bool is_space(std::size_t at) const {
    const auto blank = [&](std::size_t i) { return static_cast<unsigned char>(text_[i]) <= ' '; };
    return blank(at) || (text_[at] == '\\' && at + 1 < text_.size() && blank(at + 1));
  }

  void skip_space() {
    while (!text_.empty() && is_space(0)) text_.remove_prefix(1);
  }

  std::string_view text_;
};

/// The statements of a file, with any of the three kinds of line end.
class Statements {
 public:
  explicit Statements(std::string_view text) : text_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)) {}

  bool done() const { return text_.empty(); }

  /// Returns the number of the last line that `next` took, from 1.
  std::size_t line() const { return line_; }

  Words next() {
    std::size_t end = 0;
    for (bool joined = true; joined && end < text_.size(); ++line_) {
      while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
      joined = end > 0 && text_[end - 1] == '\\' && text_.front() != '#';
      end = std::min(end + (text_.substr(end, 2) == "\r\n" ? 2 : 1), text_.size());
    }
    const Words words(text_.substr(0, end));
    text_.remove_prefix(end);
    return words;
  }

 private:
  std::string_view text_;
  std::size_t line_ = 0;
};

}  // namespace cairn::obj
