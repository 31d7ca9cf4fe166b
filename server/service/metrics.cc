#include "service/metrics.h"

#include <array>
#include <charconv>
#include <initializer_list>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/machine.h"

namespace rodasolo {
namespace {

// No label holds client-supplied text, so none needs escaping.
class MetricsText {
 public:
  void Begin(const char* name, const char* type, const char* help) {
    name_ = absl::StrCat("rodasolo_", name);
    absl::StrAppend(&text_, "# HELP ", name_, " ", help, "\n# TYPE ", name_, " ", type, "\n");
  }

  // `rest` is a suffix of the name, or labels, or both.
  template <typename Number>
  void Add(const std::string& rest, Number value) {
    // The shortest text that reads back as the same number; StrCat would keep six digits.
    std::array<char, 32> digits{};
    std::to_chars(digits.data(), digits.data() + digits.size() - 1, value);
    absl::StrAppend(&text_, name_, rest, " ", digits.data(), "\n");
  }

  void Single(const char* name, const char* type, const char* help, uint64_t value) {
    Begin(name, type, help);
    Add("", value);
  }

  const std::string& text() const { return text_; }

 private:
  std::string name_;
  std::string text_;
};

void AddCalls(const CallMonitor& monitor, MetricsText& out) {
  const std::map<std::string, CallMonitor::MethodStats> by_method = monitor.Stats();
  out.Begin("calls_total", "counter", "Calls that have ended.");
  for (const auto& [method, stats] : by_method) {
    for (const auto& [code, count] : stats.outcomes) {
      out.Add(
          absl::StrCat("{method=\"", method, "\",code=\"", absl::StatusCodeToString(code), "\"}"),
          count);
    }
  }
  out.Begin("call_duration_seconds", "histogram", "How long they took.");
  for (const auto& [method, stats] : by_method) {
    const std::string label = absl::StrCat("{method=\"", method, "\"");
    for (size_t i = 0; i < CallMonitor::kBucketBounds.size(); ++i) {
      out.Add(absl::StrCat("_bucket", label, ",le=\"", CallMonitor::kBucketBounds[i], "\"}"),
              stats.buckets[i]);
    }
    out.Add("_bucket" + label + ",le=\"+Inf\"}", stats.calls);
    out.Add("_sum" + label + "}", stats.seconds);
    out.Add("_count" + label + "}", stats.calls);
  }
  out.Single("open_calls", "gauge", "Calls under way.", monitor.open_calls());
}

}  // namespace

std::string Metrics(const HostServices& services, const CallMonitor& monitor,
                    size_t attached_solvers) {
  const Limits& limits = services.limits;
  const LimitSettings& maxima = limits.settings();
  MetricsText out;
  AddCalls(monitor, out);
  out.Single("steps_total", "counter", "Steps of the server's own simulations.",
             services.counts.steps);
  out.Single("expired_total", "counter", "Simulations, snapshots and uploads deleted as idle.",
             services.counts.expired);
  out.Single("simulations", "gauge", "Simulations, those of clients' bodies included.",
             limits.simulations());
  out.Single("snapshots", "gauge", "Snapshots in memory.", limits.snapshots());
  out.Single("watchers", "gauge", "Open Watch and Record calls.", limits.watchers());
  out.Single("attached_solvers", "gauge", "Solvers that have dialled in.", attached_solvers);
  out.Single("uploaded_bytes", "gauge", "Uploaded files on the disk.", limits.uploaded_bytes());
  out.Single("memory_bytes", "gauge", "The process's resident memory.", ResidentBytes());
  out.Single("threads", "gauge", "Threads that may compute for one call.", ComputeThreads());
  out.Begin("limit", "gauge", "The most that each of those gauges may reach.");
  for (const auto& [name, limit] : std::initializer_list<std::pair<const char*, uint64_t>>{
           {"open_calls", maxima.calls},
           {"simulations", maxima.simulations},
           {"snapshots", maxima.snapshots},
           {"watchers", maxima.watchers},
           {"uploaded_bytes", maxima.upload_mb * kMebibyte},
           {"memory_bytes", maxima.memory_mb * kMebibyte}}) {
    out.Add(absl::StrCat("{of=\"", name, "\"}"), limit);
  }
  return out.text();
}

}  // namespace rodasolo
