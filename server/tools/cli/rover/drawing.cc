// Lays out a sheet for each rover: the top view with its labels on the left, the side and front
// views on the right, and the scale bar and the legend below them.
#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "tools/cli/rover/formats.h"
#include "tools/cli/rover/view.h"
#include "tools/cli/rover/wording.h"

namespace rodasolo::inspection {
namespace {

// All are in pixels.
constexpr double kPageMargin = 28;
constexpr double kHeadingHeight = 62;  // Above a view, for its name and its axes.
constexpr double kLeaderWidth = 30;    // Between the top view and its labels.
constexpr double kMinViewWidth = 230;  // That of a heading.
constexpr double kViewsWidth = 760;    // The most that the rover's length and width take together.
constexpr double kViewsHeight = 620;

constexpr const char* kThinLineStyle = R"(stroke="#999" stroke-width="0.8")";
constexpr const char* kInkStyle = R"(stroke="#222" stroke-width="1.3")";

// Keeps the end of a long name, which is where names usually differ.
std::string Shortened(const std::string& name, size_t max_bytes) {
  const std::string text = Printable(name);
  size_t start = text.size() - std::min(text.size(), max_bytes);
  while (start < text.size() && (text[start] & 0xC0) == 0x80) ++start;
  return start == 0 ? text : "…" + text.substr(start);
}

struct Label {
  std::string text;
  Vec3 point;  // m.
};

// The labels on one side of the top view.
class LabelColumn {
 public:
  void Add(const std::string& name, const Vec3& point) {
    labels_.push_back({Shortened(name, 40), point});
    width_ = std::max(width_, kLeaderWidth + Svg::WidthOf(labels_.back().text));
  }

  double width() const { return width_; }
  double height() const { return Svg::kLineHeight * static_cast<double>(labels_.size()); }

  // Each label is level with its part if there is room, and all lie between `top` and `bottom`.
  // `edge` is the view's side, and `outward` is -1 on the left and 1 on the right.
  void Draw(const View& view, double edge, double outward, double top, double bottom, Svg& svg) {
    std::ranges::sort(labels_, {}, [](const Label& label) { return -label.point.x(); });
    std::vector<double> rows;
    for (const Label& label : labels_) {
      double row = std::max(view.At(label.point).y(), top);
      if (!rows.empty()) row = std::max(row, rows.back() + Svg::kLineHeight);
      rows.push_back(row);
    }
    for (size_t i = labels_.size(); i-- > 0; bottom -= Svg::kLineHeight) {
      bottom = std::min(bottom, rows[i]);
      const Vec2 end(edge + outward * (kLeaderWidth - 5), bottom);
      svg.Line(view.At(labels_[i].point), end, kThinLineStyle);
      svg.Text(end + Vec2(4 * outward, 0), labels_[i].text,
               outward < 0 ? R"(text-anchor="end")" : "");
    }
  }

 private:
  std::vector<Label> labels_;
  double width_ = 0;
};

// Those on the left, and those on the right.
std::array<LabelColumn, 2> LabelsOf(const RoverDescription& rover) {
  std::array<LabelColumn, 2> columns;
  const auto add = [&](const std::string& name, const Vec3& point) {
    columns[point.y() > rover.bounds.center().y() + 1e-6 ? 0 : 1].Add(name, point);
  };
  for (const WheelDescription& wheel : rover.wheels) add(wheel.model.name, wheel.solid.center);
  for (const ColliderDescription& collider : rover.colliders) {
    if (collider.is_foot()) add(collider.name, collider.solid.center);
  }
  return columns;
}

void DrawArrow(const Vec2& from, const Vec2& direction, Svg& svg) {
  const Vec2 tip = from + 24 * direction;
  const Vec2 barb = 3 * Vec2(-direction.y(), direction.x());
  svg.Line(from, tip - 4 * direction, kInkStyle);
  svg.Polygon({tip, tip - 7 * direction + barb, tip - 7 * direction - barb}, "");
}

// A view's name, and the axes that point up and across in it. `across` is -1 for leftward.
void DrawHeading(const Vec2& corner, const char* name, const char* up_axis, const char* across_axis,
                 double across, Svg& svg) {
  svg.Text(corner + Vec2(0, 20), name, R"(font-weight="bold")");
  const Vec2 root = corner + Vec2(across < 0 ? 124 : 66, 32);
  DrawArrow(root, {0, -1}, svg);
  DrawArrow(root, {across, 0}, svg);
  svg.Text(root + Vec2(8, -20), up_axis, R"(fill="#555")");
  svg.Text(root + Vec2(29 * across, 0), across_axis,
           across < 0 ? R"(fill="#555" text-anchor="end")" : R"(fill="#555")");
}

void DrawGround(const Vec2& left, double width, Svg& svg) {
  const Vec2 start = left - Vec2(12, 0);
  const Vec2 end = left + Vec2(width + 12, 0);
  svg.Polygon({start, end, end + Vec2(0, 8), start + Vec2(0, 8)}, R"(fill="#e8dcc8")");
  svg.Line(start, end, R"(stroke="#8a6d3b")");
}

// Its length is 1, 2 or 5 times a power of ten.
void DrawScaleBar(const Vec2& left, double scale, Svg& svg) {
  const double longest = 200 / scale;
  const double power = std::pow(10, std::floor(std::log10(longest)));
  const double metres = power * (longest >= 5 * power ? 5 : longest >= 2 * power ? 2 : 1);
  const Vec2 right = left + Vec2(metres * scale, 0);
  svg.Line(left, right, absl::StrCat(kInkStyle, R"( class="scale-bar")"));
  for (const Vec2& end : {left, right}) svg.Line(end - Vec2(0, 4), end + Vec2(0, 4), kInkStyle);
  svg.Text(right + Vec2(8, 0), Rounded(metres) + " m");
}

// The view in which the top left of the bounds is at `corner`.
View ViewOf(const Eigen::AlignedBox3d& bounds, const Vec3& right, const Vec3& up, double scale,
            const Vec2& corner) {
  View view{right, up, scale};
  view.origin = corner - view.At(bounds.min()).cwiseMin(view.At(bounds.max()));
  return view;
}

// Includes the symbols that may lie outside the rover's shapes.
Eigen::AlignedBox3d BoundsOfDrawing(const RoverDescription& rover) {
  Eigen::AlignedBox3d bounds = rover.bounds;
  bounds.extend(rover.center_of_mass);
  for (const LinkDescription& link : rover.links) bounds.extend(link.joint.position);
  for (const WheelDescription& wheel : rover.wheels) {
    if (!wheel.strut) continue;
    bounds.extend(wheel.strut->position + wheel.strut->model.upper * wheel.strut->axis);
  }
  return bounds;
}

// Returns the pixel at the sheet's bottom right.
Vec2 DrawSheet(const RoverDescription& rover, double top, Svg& svg) {
  const Eigen::AlignedBox3d bounds = BoundsOfDrawing(rover);
  const Vec3 metres = bounds.sizes();
  const double scale = std::min(kViewsWidth / (metres.y() + metres.head<2>().maxCoeff()),
                                kViewsHeight / std::max(metres.x(), 2 * metres.z()));
  const Vec3 size = scale * metres;
  const std::string title =
      absl::StrCat(Shortened(TitleOf(rover), 80), ": ", Rounded(rover.mass()), " kg",
                   rover.drive.empty() ? "" : ", drive: " + rover.drive);
  svg.Text({kPageMargin, top + kPageMargin}, title, R"(font-size="17" font-weight="bold")");
  const double headings = top + 2 * kPageMargin;
  const double views = headings + kHeadingHeight;

  auto [left, right] = LabelsOf(rover);
  const double left_edge = kPageMargin + left.width();
  const double top_view_end = views + std::max({size.x(), left.height(), right.height()});
  const View plan = ViewOf(bounds, -Vec3::UnitY(), Vec3::UnitX(), scale, {left_edge, views});
  DrawHeading({left_edge, headings}, "Top", "x, forward", "y, left", -1, svg);
  left.Draw(plan, left_edge, -1, views, top_view_end, svg);
  right.Draw(plan, left_edge + size.y(), 1, views, top_view_end, svg);
  DrawView(rover, plan, svg);

  const double column =
      left_edge + std::max(size.y() + right.width(), kMinViewWidth) + 1.5 * kPageMargin;
  double bottom = headings;
  for (const int axis : {0, 1}) {
    const View view =
        ViewOf(bounds, Vec3::Unit(axis), Vec3::UnitZ(), scale, {column, bottom + kHeadingHeight});
    DrawHeading({column, bottom}, axis == 0 ? "Side" : "Front", "z, up",
                axis == 0 ? "x, forward" : "y, left", 1, svg);
    DrawGround({column, view.At({0, 0, rover.ground}).y()}, size[axis], svg);
    DrawView(rover, view, svg);
    bottom += kHeadingHeight + size.z() + kPageMargin;
  }

  const double width = std::max(column + std::max({size.x(), size.y(), kMinViewWidth}),
                                kPageMargin + 1.4 * Svg::WidthOf(title));
  bottom = std::max(bottom, top_view_end + kPageMargin) + 8;
  DrawScaleBar({kPageMargin, bottom}, scale, svg);
  bottom += kPageMargin;
  bottom += DrawLegend(rover, {kPageMargin, bottom}, width - kPageMargin, svg);
  return {width + kPageMargin, bottom};
}

}  // namespace

std::string AsSvg(const Inspection& inspection) {
  Svg svg;
  Vec2 size = Vec2::Zero();
  for (const RoverDescription& rover : inspection.rovers) {
    size = size.cwiseMax(DrawSheet(rover, size.y(), svg));
  }
  return svg.Document(size);
}

}  // namespace rodasolo::inspection
