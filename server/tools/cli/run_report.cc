#include "tools/cli/run_report.h"

#include <cmath>
#include <cstdio>
#include <utility>

#include "base/error.h"

namespace rodasolo::cli {
namespace {

constexpr double kSampleRate = 10;  // Of the summary, per simulated second.

}  // namespace

absl::StatusOr<RunReport> RunReport::Begin(StateReader read, double rate, const std::string& csv,
                                           uint64_t kept_bytes) {
  RunReport report;
  report.read_ = std::move(read);
  report.rate_ = rate;
  report.sample_every_ = static_cast<uint64_t>(std::ceil(rate / kSampleRate));
  report.csv_on_stdout_ = csv == "-";
  if (!csv.empty()) {
    report.read_(&report.state_);
    RODASOLO_ASSIGN_OR_RETURN(report.csv_, RunCsv::Create(csv, report.state_, kept_bytes));
  }
  report.start_ = WallClock::now();
  return report;
}

absl::Status RunReport::Stepped(uint64_t step) {
  ++steps_;
  const bool sampled = step % sample_every_ == 0;
  if (csv_ || sampled) read_(&state_);
  if (sampled) summary_.Sample(state_);
  return csv_ ? csv_->Add(state_) : absl::OkStatus();
}

absl::Status RunReport::Jumped() {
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
