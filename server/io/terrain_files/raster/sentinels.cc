#include "io/terrain_files/raster/sentinels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>

#include "absl/strings/str_format.h"
#include "base/math.h"

namespace rodasolo {
namespace {

bool IsSentinel(double value) {
  static constexpr auto kSentinels = std::to_array<double>(
      {-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -32766, -32767, -32768, -99999, -999999,
       -9999999, -2147483648, 9999, 32767, 65535, 99999, 999999, 2147483647});
  if (value > kSentinels[0] && value < 9999) return false;
  // A file may hold it in single precision.
  return std::ranges::any_of(kSentinels, [value](double sentinel) {
    return value == sentinel || value == static_cast<float>(sentinel);
  });
}

template <typename Visit>
void ForEachAdjacentPixel(const HeightGrid& pixels, size_t index, const Visit& visit) {
  const auto columns = static_cast<size_t>(pixels.columns);
  if (index % columns > 0) visit(index - 1);
  if (index % columns + 1 < columns) visit(index + 1);
  if (index >= columns) visit(index - columns);
  if (index + columns < pixels.heights.size()) visit(index + columns);
}

// Real ground reaches a height in steps like those around it. So a patch is missing data if even
// the nearest height on its border is many such steps away.
bool StandsApart(const HeightGrid& pixels, const std::vector<uint32_t>& patch) {
  constexpr double kMinSteps = 10;
  constexpr double kMinGap = 100;  // In stored units, for ground that is level.
  const std::vector<double>& values = pixels.heights;
  const auto is_ground = [&](size_t i) {
    return std::isfinite(values[i]) && !IsSentinel(values[i]);
  };
  double gap = kInfinity;
  double rise = 0;
  double steps = 0;
  for (const size_t inside : patch) {
    ForEachAdjacentPixel(pixels, inside, [&](size_t border) {
      if (!is_ground(border)) return;
      gap = std::min(gap, std::abs(values[border] - values[inside]));
      ForEachAdjacentPixel(pixels, border, [&](size_t beyond) {
        if (!is_ground(beyond)) return;
        rise += std::abs(values[beyond] - values[border]);
        ++steps;
      });
    });
  }
  return gap > std::max(kMinGap, kMinSteps * rise / std::max(steps, 1.0));
}

}  // namespace

void RemoveSentinels(HeightGrid& pixels, std::vector<std::string>& warnings) {
  std::vector<double>& values = pixels.heights;
  std::vector<bool> seen(values.size());
  std::vector<uint32_t> patch;
  std::map<double, size_t> removed;
  for (size_t start = 0; start < values.size(); ++start) {
    const double value = values[start];
    if (!IsSentinel(value) || seen[start]) continue;
    seen[start] = true;
    patch.assign(1, start);
    for (size_t done = 0; done < patch.size();) {
      ForEachAdjacentPixel(pixels, patch[done++], [&](size_t next) {
        if (seen[next] || values[next] != value) return;
        seen[next] = true;
        patch.push_back(next);
      });
    }
    if (!StandsApart(pixels, patch)) continue;
    for (const size_t index : patch) values[index] = NAN;
    removed[value] += patch.size();
  }
  for (const auto& [value, count] : removed) {
    warnings.push_back(absl::StrFormat(
        " has %1$d cells of %2$.10g, far from the heights around them, which were taken as no "
        "data; give nodata: %2$.10g to confirm that, or any other nodata to keep them",
        count, value));
  }
}

}  // namespace rodasolo
