#include "tools/cli/rover/svg.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/cli/rover/wording.h"

namespace rodasolo::inspection {
namespace {

constexpr double kFontSize = 13;  // Pixels.

std::string XmlText(const std::string& text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string EndOfShape(const char* element, const std::string& tooltip) {
  if (tooltip.empty()) return "/>\n";
  return absl::StrCat("><title>", XmlText(tooltip), "</title></", element, ">\n");
}

}  // namespace

double Svg::WidthOf(const std::string& text) {
  return 0.62 * kFontSize * static_cast<double>(ColumnsOf(Printable(text)));
}

void Svg::Polygon(const std::vector<Vec2>& points, const std::string& style,
                  const std::string& tooltip) {
  elements_ += "<polygon points=\"";
  for (const Vec2& point : points)
    absl::StrAppendFormat(&elements_, "%.1f,%.1f ", point.x(), point.y());
  absl::StrAppend(&elements_, "\" ", style, EndOfShape("polygon", tooltip));
}

void Svg::Circle(const Vec2& center, double radius, const std::string& style,
                 const std::string& tooltip) {
  absl::StrAppendFormat(&elements_, R"(<circle cx="%.1f" cy="%.1f" r="%.1f" %s%s)", center.x(),
                        center.y(), radius, style, EndOfShape("circle", tooltip));
}

void Svg::Line(const Vec2& from, const Vec2& to, const std::string& style) {
  absl::StrAppendFormat(&elements_, "<path d=\"M%.1f,%.1f %.1f,%.1f\" %s/>\n", from.x(), from.y(),
                        to.x(), to.y(), style);
}

void Svg::Text(const Vec2& at, const std::string& text, const std::string& style) {
  absl::StrAppendFormat(&elements_, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", at.x(),
                        at.y() + 0.35 * kFontSize, style, XmlText(text));
}

std::string Svg::Document(const Vec2& size) const {
  return absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$.0f" height="%2$.0f" viewBox="0 0 %1$.0f %2$.0f" font-family="sans-serif" font-size="%3$.0f" fill="#222" stroke-linecap="round" stroke-linejoin="round">
<rect width="100%%" height="100%%" fill="white"/>
%4$s</svg>
)",
      size.x(), size.y(), kFontSize, elements_);
}

}  // namespace rodasolo::inspection
