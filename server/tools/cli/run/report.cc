#include "tools/cli/run/report.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "base/error.h"
#include "io/scenario/size_limits.h"

namespace rodasolo::cli {
absl::Status RunReport::Begin(const std::string& csv, uint64_t kept_bytes) {
  constexpr double kSummaryRate = 10;  // Samples per simulated second.
  sample_every_ = static_cast<uint64_t>(std::ceil(rate_ / kSummaryRate));
  csv_on_stdout_ = csv == "-";
  has_colliders_ = std::ranges::any_of(scenario_.rovers(), [](const v1::Rover& rover) {
    return rover.wheels().empty() || CountColliders(rover) > 0;
  });
  read_(&state_);
  summary_.Begin(state_);
  if (!csv.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(csv_, RunCsv::Create(csv, scenario_, state_, kept_bytes));
  }
  start_ = WallClock::now();
  return absl::OkStatus();
}

absl::Status RunReport::OnStep(uint64_t step) {
  ++steps_;
  const bool sampled = step % sample_every_ == 0;
  if (csv_ || sampled || has_colliders_) read_(&state_);
  if (sampled || has_colliders_) summary_.SampleContacts(state_);
  if (sampled) summary_.Sample(state_);
  return csv_ ? csv_->Add(state_) : absl::OkStatus();
}

absl::Status RunReport::OnJump() {
  if (!csv_) return absl::OkStatus();
  read_(&state_);
  return csv_->Add(state_);
}

absl::Status RunReport::End() {
  wall_seconds_ = SecondsSince(start_);
  return csv_ ? csv_->Close() : absl::OkStatus();
}

void RunReport::Print(const std::string& soil, const std::string& more) {
  read_(&state_);
  const std::string text = summary_.Text(state_, soil, {steps_, rate_, wall_seconds_}) + more;
  std::fputs(text.c_str(), csv_on_stdout_ ? stderr : stdout);
}

int Interrupted(int signal, uint64_t step) {
  std::fputs(absl::StrCat("interrupted at step ", step, "\n").c_str(), stderr);
  return 128 + signal;
}

}  // namespace rodasolo::cli
