#include "soil/bekker/bodies/belt.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::bekker {

BeltSlip AdvanceBeltSlip(const BeltSlip& slip, const BeltStep& step, double dt) {
  const double courant = std::abs(step.speed) * dt * kBeltStations / std::max(step.length, 1e-6);
  BeltSlip next;
  for (int side = 0; side < 2; ++side) {
    // The k-th station that the belt passes.
    const auto station = [&](int k) {
      return side * kBeltStations + (step.speed > 0 ? kBeltStations - 1 - k : k);
    };
    double inflow = 0;
    if (step.upstream != nullptr) {
      const double last = (*step.upstream)[station(kBeltStations - 1)];
      const double before = (*step.upstream)[station(kBeltStations - 2)];
      inflow = std::max(0.0, last + (last - before) / 2);
    }
    for (int k = 0; k < kBeltStations; ++k) {
      const int i = station(k);
      const double flow = k == 0 ? 2 * courant : courant;  // The edge is half a station away.
      inflow = next[i] =
          (slip[i] + step.sliding[i / (kBeltStations / 2)] * dt + flow * inflow) / (1 + flow);
    }
  }
  return next;
}

}  // namespace rodasolo::bekker
