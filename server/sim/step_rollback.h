// Undoes a step that fails, and lets the next call resume it. The step cannot simply start again,
// because the soil has already committed the substeps before the one that failed.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "boundary/soil.h"
#include "vehicle/rover.h"

namespace rodasolo {

// How far a failed step came.
struct Interruption {
  QueryId id;                      // Of the query that it will resume from.
  int64_t ticks = 0;               // Those done by the rover that came furthest.
  std::vector<RoverState> rovers;  // Their states at the failure; empty if no tick was done.
};

class StepRollback {
 public:
  explicit StepRollback(size_t rovers) : start_(rovers) {}

  // Threads may call it for different rovers at once.
  void SaveStart(int index, const RoverState& state) { start_[index] = state; }

  // Returns the rovers to the start of the step, and keeps how far they came.
  void RollBack(const QueryId& failed, int64_t ticks, std::span<const int> awake,
                std::span<Rover> rovers) {
    interruption_ = {failed, ticks};
    for (size_t i = 0; ticks > 0 && i < rovers.size(); ++i) {
      interruption_->rovers.push_back(rovers[i].state);
    }
    for (const int i : awake) {
      rovers[i].state = start_[i];
      rovers[i].UpdateKinematics();
    }
  }

  // If `id` is the step that failed, moves the rovers forward to the failure and returns it.
  std::optional<Interruption> RollForward(const QueryId& id, std::span<Rover> rovers) {
    if (!interruption_) return std::nullopt;
    std::optional<Interruption> failure = std::exchange(interruption_, std::nullopt);
    if (failure->id.epoch != id.epoch || failure->id.step != id.step) return std::nullopt;
    for (size_t i = 0; i < failure->rovers.size(); ++i) {
      RoverState& state = rovers[i].state;
      start_[i] = std::exchange(state, std::move(failure->rovers[i]));
      // Commands that came after the failure apply to the rest of the step.
      state.body.servo_targets = start_[i].body.servo_targets;
      for (size_t w = 0; w < state.wheels.size(); ++w)
        state.wheels[w].target = start_[i].wheels[w].target;
      rovers[i].UpdateKinematics();
    }
    return failure;
  }

  const std::optional<Interruption>& interruption() const { return interruption_; }
  void set_interruption(std::optional<Interruption> saved) { interruption_ = std::move(saved); }

 private:
  std::vector<RoverState> start_;
  std::optional<Interruption> interruption_;
};

}  // namespace rodasolo
