#include "tools/cli/console/progress.h"

#include <unistd.h>

#include <cstdio>

#include "absl/strings/str_format.h"

namespace rodasolo::cli {
namespace {

constexpr size_t kBarWidth = 30;
constexpr const char* kEraseLine = "\r\033[K";

std::string FormatDuration(double seconds) {
  if (seconds < 120) return absl::StrFormat("%.0f s", seconds);
  if (seconds < 7200) return absl::StrFormat("%.0f min", seconds / 60);
  return absl::StrFormat("%.1f h", seconds / 3600);
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressBar::~ProgressBar() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::Show(double done) {
  if (!on_terminal_ || done <= 0 || WallClock::now() < next_) return;
  next_ = WallClock::now() + std::chrono::milliseconds(100);
  shown_ = true;
  std::string bar(static_cast<size_t>(std::min(done, 1.0) * kBarWidth), '#');
  bar.resize(kBarWidth, '-');
  absl::FPrintF(stderr, "%s[%s] %3.0f%%  %s left", kEraseLine, bar, 100 * done,
                FormatDuration(SecondsSince(start_) * (1 - done) / done));
}

}  // namespace rodasolo::cli
