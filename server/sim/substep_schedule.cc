#include "sim/substep_schedule.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rodasolo {

void SubstepSchedule::Start(double dt, int64_t parts, std::span<const int> awake) {
  dt_ = dt;
  total_ = kTicks * parts;
  now_ = furthest_ = 0;
  for (const int rover : awake) ticks_[rover] = 0;
  unfinished_.assign(awake.begin(), awake.end());
  due_ = unfinished_;
}

void SubstepSchedule::Resume(absl::FunctionRef<double(int)> elapsed) {
  for (const int rover : unfinished_) {
    const double share = std::clamp(elapsed(rover) / dt_, 0.0, 1.0);
    ticks_[rover] = std::llround(share * static_cast<double>(total_));
    furthest_ = std::max(furthest_, ticks_[rover]);
  }
  FindDue();
}

int64_t SubstepSchedule::MaxTicks() const {
  return int64_t{1} << std::countr_zero(static_cast<uint64_t>(now_ | kTicks));
}

void SubstepSchedule::Limit(int rover, double longest) {
  limits_[rover] = MaxTicks();
  Shorten(rover, longest);
}

void SubstepSchedule::Shorten(int rover, double longest) {
  while (limits_[rover] > 1 && Seconds(limits_[rover]) > longest) limits_[rover] /= 2;
}

void SubstepSchedule::Join(std::span<const int> rovers) {
  int64_t shortest = kTicks;
  for (const int rover : rovers) shortest = std::min(shortest, limits_[rover]);
  for (const int rover : rovers) limits_[rover] = shortest;
}

void SubstepSchedule::Choose() {
  length_ = 0;
  for (const int rover : due_) length_ = std::max(length_, limits_[rover]);
  chosen_.clear();
  for (const int rover : due_) {
    if (IsChosen(rover)) chosen_.push_back(rover);
  }
}

void SubstepSchedule::Advance() {
  for (const int rover : chosen_) ticks_[rover] += length_;
  furthest_ = std::max(furthest_, now_ + length_);
  FindDue();
}

void SubstepSchedule::FindDue() {
  std::erase_if(unfinished_, [this](int rover) { return ticks_[rover] >= total_; });
  now_ = total_;
  for (const int rover : unfinished_) now_ = std::min(now_, ticks_[rover]);
  due_.clear();
  for (const int rover : unfinished_) {
    if (ticks_[rover] == now_) due_.push_back(rover);
  }
}

}  // namespace rodasolo
