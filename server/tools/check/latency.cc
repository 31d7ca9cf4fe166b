#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/check/inquiry.h"

namespace rodasolo::check {

void CheckLatency(Inquiry& inquiry) {
  const Bench& bench = inquiry.bench;
  std::vector<double> times = bench.latencies();
  if (times.empty()) return;
  std::ranges::sort(times);
  const auto count = static_cast<double>(times.size());
  const auto percentile = [&](double share) {
    return times[static_cast<size_t>(std::ceil(share * count)) - 1];
  };
  const double mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
  const double factor = 1 / (kRate * bench.parts() * std::max(mean, 1e-9));

  std::string seen = absl::StrCat(
      "A query of four wheels takes ", Seconds(percentile(0.5)), " (median), and ",
      Seconds(percentile(0.99)), " at the 99th percentile. That allows ", Digits(factor),
      " times real time at 60 Hz",
      bench.parts() > 1 ? absl::StrCat(", with ", bench.parts(), " queries a step") : "", ".");
  if (bench.longest_set_up() > 1) {
    absl::StrAppend(&seen, " A set-up takes up to ", Seconds(bench.longest_set_up()), ".");
  }
  const std::optional<double>& limit = inquiry.options.max_latency;
  if (limit && percentile(0.99) > *limit) {
    inquiry.report.Fault(
        Topic::kLatency,
        absl::StrCat("It is slower than the limit of ", Seconds(*limit), ". ", seen),
        "Offer StreamWheelContact, keep printing and files out of a query, and run "
        "it near the server.");
  } else if (factor < 1) {
    inquiry.report.Note(Topic::kLatency,
                        seen + " A simulation just waits for it, and gives the same results.");
  } else {
    inquiry.report.Pass(Topic::kLatency, seen);
  }
}

}  // namespace rodasolo::check
