#include <numeric>

#include "tools/check/context.h"

namespace rodasolo::check {

void CheckLatency(CheckContext& context) {
  const Prober& prober = context.prober;
  std::vector<double> times = prober.latencies();
  if (times.empty()) return;
  std::ranges::sort(times);
  const auto count = static_cast<double>(times.size());
  const auto percentile = [&](double share) {
    return times[static_cast<size_t>(std::ceil(share * count)) - 1];
  };
  const double mean = std::accumulate(times.begin(), times.end(), 0.0) / count;
  const double factor = 1 / (kRate * prober.parts() * std::max(mean, 1e-9));

  std::string text = absl::StrCat(
      "A query of four wheels takes ", Seconds(percentile(0.5)), " (median), and ",
      Seconds(percentile(0.99)), " at the 99th percentile. That allows ", Digits(factor),
      " times real time at 60 Hz",
      prober.parts() > 1 ? absl::StrCat(", with ", prober.parts(), " queries a step") : "", ".");
  if (prober.longest_set_up() > 1) {
    absl::StrAppend(&text, " A set-up takes up to ", Seconds(prober.longest_set_up()), ".");
  }
  const std::optional<double>& limit = context.options.max_latency;
  if (limit && percentile(0.99) > *limit) {
    context.report.Fault(
        Topic::kLatency,
        absl::StrCat("It is slower than the limit of ", Seconds(*limit), ". ", text),
        "Offer StreamWheelContact, keep printing and files out of a query, and run "
        "it near the server.");
  } else if (factor < 1) {
    context.report.Note(Topic::kLatency,
                        text + " A simulation just waits for it, and gives the same results.");
  } else {
    context.report.Pass(Topic::kLatency, text);
  }
}

}  // namespace rodasolo::check
