#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cairn::bench {

/// Pairs of bars, for Cairn and its peer, in panels side by side that share their rows.
struct Chart {
  struct Bar {
    double ours;
    double theirs;
  };
  struct Panel {
    std::string title;
    std::vector<Bar> bars;  ///< One for each row.
  };

  std::string title;
  std::string footnote;
  std::vector<std::string> rows;
  std::vector<Panel> panels;
};

/// None of its text may be markup.
void write_svg(const Chart& chart, const std::filesystem::path& path);

}  // namespace cairn::bench
