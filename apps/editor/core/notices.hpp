#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>
#include "common/flag_names.hpp"

namespace cairn::editor {

inline constexpr double kNever = std::numeric_limits<double>::infinity();

/// Messages in the corner of the window. Times are in seconds.
class Notices {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;
    double until = 0;
  };

  /// Shows a message that disappears once there has been time to read it.
  void remark(const std::string& text) { add({text, false, now_ + 3 + static_cast<double>(text.size()) / 25}); }

  /// These stay until they are dismissed.
  void warning(const std::string& text) { add({cli::with_flag_names(text), false, kNever}); }
  void error(const std::string& text) { add({cli::with_flag_names(text), true, kNever}); }

  void dismiss(const std::string& text) {
    std::erase_if(all_, [&](const Notice& notice) { return notice.text == text; });
  }
  void dismiss_all() { all_.clear(); }

  /// Removes the expired notices, and returns whether there were any.
  bool expire(double now) {
    now_ = now;
    return std::erase_if(all_, [&](const Notice& notice) { return notice.until <= now; }) > 0;
  }

  const std::vector<Notice>& all() const { return all_; }

 private:
  void add(Notice notice) {
    constexpr std::size_t kMost = 5;
    dismiss(notice.text);
    if (all_.size() == kMost) all_.erase(std::ranges::min_element(all_, {}, &Notice::until));
    all_.push_back(std::move(notice));
  }

  std::vector<Notice> all_;
  double now_ = 0;
};

}  // namespace cairn::editor
