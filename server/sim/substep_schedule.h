// Which rovers take the next substep, and how long it is.
//
// A step has one part, or several equal ones if `solver.substeps` or the soil's `max_dt` asks for
// them. A part has 32 ticks. A substep lasts 2^n ticks and starts at a multiple of its length, so
// any number of rovers share at most 63 queries in a part, and all meet again at its end.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"

namespace rodasolo {

class SubstepSchedule {
 public:
  explicit SubstepSchedule(int rovers) : ticks_(rovers), limits_(rovers) {}

  // `dt` is in s. Only the `awake` rovers take the step; they are in ascending order.
  void Start(double dt, int64_t parts, std::span<const int> awake);
  // Resumes that step, of which each rover has done `elapsed(rover)` seconds.
  void Resume(absl::FunctionRef<double(int)> elapsed);

  // The rovers that are furthest behind, in index order. There are none once the step is done.
  std::span<const int> due() const { return due_; }
  // s since the start of the step, for those rovers.
  double Elapsed() const { return Seconds(now_); }
  // s; the longest substep that may start now.
  double MaxLength() const { return Seconds(MaxTicks()); }
  // s; the longest substep of all.
  double PartLength() const { return Seconds(kTicks); }
  // The ticks done by the rover that is furthest ahead.
  int64_t furthest() const { return furthest_; }

  // Sets the longest substep (s) of a rover that is due. Threads may do so for different rovers.
  void Limit(int rover, double longest);
  // Lowers the limit that it has been given.
  void Shorten(int rover, double longest);
  // Makes these rovers take their substep together.
  void Join(std::span<const int> rovers);
  // Picks, among those due, the rovers that can take the longest substep.
  void Choose();

  std::span<const int> chosen() const { return chosen_; }
  bool IsChosen(int due_rover) const { return limits_[due_rover] == length_; }
  // s; the chosen rovers' substep.
  double Length() const { return Seconds(length_); }
  double ShareOfPart() const { return static_cast<double>(length_) / kTicks; }
  bool EndsStep() const { return now_ + length_ >= total_; }

  // Call it once the chosen rovers have taken their substep.
  void Advance();

 private:
  static constexpr int64_t kTicks = 32;  // Per part.

  double Seconds(int64_t ticks) const {
    return dt_ * (static_cast<double>(ticks) / static_cast<double>(total_));
  }
  int64_t MaxTicks() const;
  void FindDue();

  double dt_ = 0;  // s.
  int64_t total_ = kTicks;
  int64_t now_ = 0;
  int64_t length_ = 0;
  int64_t furthest_ = 0;
  std::vector<int64_t> ticks_;   // Done, by rover.
  std::vector<int64_t> limits_;  // Ticks, by rover.
  std::vector<int> unfinished_;
  std::vector<int> due_;
  std::vector<int> chosen_;
};

}  // namespace rodasolo
