// Writes SVG. Points are in pixels, from the top left. A style is a list of SVG attributes, and
// never comes from the user; all other text is escaped.
#pragma once

#include <string>
#include <vector>

#include "base/math.h"

namespace rodasolo::inspection {

class Svg {
 public:
  static constexpr double kLineHeight = 18;  // Pixels between lines of text.

  // Pixels; an upper estimate, since the viewer chooses the font.
  static double WidthOf(const std::string& text);

  // A viewer shows the `tooltip` under the pointer.
  void Polygon(const std::vector<Vec2>& points, const std::string& style,
               const std::string& tooltip = "");
  void Circle(const Vec2& center, double radius, const std::string& style,
              const std::string& tooltip = "");
  void Line(const Vec2& from, const Vec2& to, const std::string& style);
  // `at` is half-way up the text's left end, unless the style moves its anchor.
  void Text(const Vec2& at, const std::string& text, const std::string& style = "");

  std::string Document(const Vec2& size) const;

 private:
  std::string elements_;
};

}  // namespace rodasolo::inspection
