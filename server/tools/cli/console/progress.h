#pragma once

#include "service/call/call.h"

namespace rodasolo::cli {

// A bar on stderr. It shows only on a terminal, after the first second.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();  // Erases the bar.

  // `done` is 0 to 1. It is cheap enough to call at every step.
  void Show(double done);

 private:
  const bool on_terminal_;
  const WallClock::time_point start_ = WallClock::now();
  WallClock::time_point next_ = start_ + std::chrono::seconds(1);
  bool shown_ = false;
};

}  // namespace rodasolo::cli
