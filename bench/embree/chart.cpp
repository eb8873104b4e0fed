#include "chart.hpp"

#include <fmt/os.h>

#include <algorithm>

namespace cairn::bench {

void write_svg(const Chart& chart, const std::filesystem::path& path) {
  constexpr double kLabelWidth = 170;
  constexpr double kPanelWidth = 230;
  constexpr double kLongestBar = 150;
  constexpr double kTop = 82;
  constexpr double kRowHeight = 42;
  constexpr double kBarHeight = 15;
  constexpr const char* kOurColor = "#1f6feb";
  constexpr const char* kTheirColor = "#afb8c1";
  const auto row_top = [&](std::size_t row) { return kTop + kRowHeight * static_cast<double>(row); };
  const double width = kLabelWidth + kPanelWidth * static_cast<double>(chart.panels.size());
  const double height = row_top(chart.rows.size()) + 26;

  auto svg = fmt::output_file(path.string());
  const auto text = [&](double x, double y, const std::string& words, const char* style = "") {
    svg.print("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, style, words);
  };
  const auto box = [&](double x, double y, double across, double down, const char* color) {
    svg.print("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' rx='2' fill='{}'/>\n", x, y, across, down,
              color);
  };
  svg.print(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12' fill='#24292f'>\n",
      width, height);
  box(0, 0, width, height, "#ffffff");
  text(14, 28, chart.title, "font-size='17' font-weight='bold'");
  box(width - 170, 17, 12, 12, kOurColor);
  text(width - 153, 27, "Cairn");
  box(width - 100, 17, 12, 12, kTheirColor);
  text(width - 83, 27, "Embree");
  text(14, height - 12, chart.footnote, "fill='#57606a'");
  for (std::size_t row = 0; row < chart.rows.size(); ++row)
    text(14, row_top(row) + 20, chart.rows[row], "font-size='13'");

  for (double left = kLabelWidth; const Chart::Panel& panel : chart.panels) {
    text(left, kTop - 14, panel.title, "font-size='14' font-weight='bold'");
    double most = 0;
    for (const auto& [ours, theirs] : panel.bars) most = std::max({most, ours, theirs});
    for (std::size_t row = 0; const auto& [ours, theirs] : panel.bars) {
      const auto bar = [&](double y, double value, const char* color, const std::string& more) {
        box(left, y, kLongestBar * value / most, kBarHeight, color);
        text(left + kLongestBar * value / most + 5, y + 12, fmt::format("{:.{}f}{}", value, value < 30 ? 1 : 0, more));
      };
      bar(row_top(row), ours, kOurColor, fmt::format(" <tspan font-weight='bold'>{:.1f}×</tspan>", ours / theirs));
      bar(row_top(row++) + kBarHeight + 1, theirs, kTheirColor, "");
    }
    left += kPanelWidth;
  }
  svg.print("</svg>\n");
}

}  // namespace cairn::bench
