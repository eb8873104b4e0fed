#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace cairn::bench {

/// A bar chart of Cairn and its peer, in side-by-side panels that share their rows.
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

/// The chart's text is not escaped, so it must not contain markup.
void write_svg(const Chart& chart, const std::filesystem::path& path);

}  // namespace cairn::bench
