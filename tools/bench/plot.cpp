#include "tickmarch/tools/bench/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace tickmarch::tools {
namespace {

constexpr int kPanelWidth = 340, kHeight = 280;
constexpr int kLeft = 44, kRight = 16, kTop = 34, kBottom = 66;
// Told apart by colour-blind readers too.
constexpr std::array<std::string_view, 3> kColours = {"#e69f00", "#cc79a7", "#0072b2"};

// The least of 1, 2, 5, 10, 20... that is not below the value.
double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
  for (const double step : {1, 2, 5}) {
    if (value <= step * decade) return step * decade;
  }
  return 10 * decade;
}

std::string text(double x, double y, std::string_view anchor, std::string_view words) {
  return fmt::format("<text x='{:.0f}' y='{:.0f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     words);
}

std::string draw(const Panel& panel, int left) {
  double highest = 0;
  for (const auto& line : panel.lines) highest = std::max(highest, std::ranges::max(line));
  highest = round_up(highest);
  const auto ticks = static_cast<double>(panel.lines.front().size());
  const auto x_of = [&](double tick) {
    return left + kLeft + tick / ticks * (kPanelWidth - kLeft - kRight);
  };
  const auto y_of = [&](double value) {
    return kHeight - kBottom - value / highest * (kHeight - kTop - kBottom);
  };
  std::string svg = text(x_of(0), kTop - 14, "start", panel.title);
  for (const double share : {0.0, 0.5, 1.0}) {
    svg += fmt::format("<path d='M{:.0f} {:.0f}H{:.0f}' stroke='#ccc'/>\n", x_of(0),
                       y_of(share * highest), x_of(ticks));
    svg +=
        text(x_of(0) - 6, y_of(share * highest) + 4, "end", fmt::format("{:g}", share * highest));
    svg += text(x_of(share * ticks), y_of(0) + 18, "middle",
                fmt::format("{}{:g}", share == 0 ? "tick " : "", share * ticks));
  }
  for (std::size_t i = 0; i < panel.lines.size(); ++i) {
    svg += fmt::format("<polyline fill='none' stroke-width='1.5' stroke='{}' points='",
                       kColours.at(i));
    for (std::size_t tick = 0; tick < panel.lines[i].size(); ++tick) {
      svg += fmt::format("{:.1f},{:.1f} ", x_of(static_cast<double>(tick)),
                         y_of(panel.lines[i][tick]));
    }
    svg += "'/>\n";
  }
  return svg;
}

}  // namespace

std::string plot_svg(const std::vector<std::string>& names, const std::vector<Panel>& panels) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' "
      "font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n",
      kPanelWidth * panels.size(), kHeight);
  for (int i = 0; i < std::ssize(panels); ++i) svg += draw(panels[i], i * kPanelWidth);
  for (int i = 0; i < std::ssize(names); ++i) {
    const int x = kLeft + i * kPanelWidth, y = kHeight - 16;
    svg += fmt::format("<path d='M{} {}h24' stroke-width='3' stroke='{}'/>\n", x, y - 4,
                       kColours.at(i));
    svg += text(x + 30, y, "start", names[i]);
  }
  return svg + "</svg>\n";
}

}  // namespace tickmarch::tools
