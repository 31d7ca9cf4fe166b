// One simulation's part in a StepBatch call.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "service/simulation/command_leases.h"
#include "service/simulation/state_publisher.h"
#include "sim/reports/deferred_state.h"
#include "sim/reports/readings.h"

namespace rodasolo {

struct BatchStep {
  const std::string& request_id;
  bool reset = false;
  absl::StatusOr<RoverCommands> commands;
  uint32_t steps = 0;
  const Readings& readings;
  size_t index = 0;  // Its row of the readings.
};

struct BatchOutcome {
  absl::Status status;
  uint32_t steps_done = 0;
};

// A simulation's latest batch call that had an id, kept so that a retry does not step twice.
struct StoredBatch {
  std::string request_id;
  BatchOutcome outcome;
  std::pair<uint64_t, uint64_t> left_at;  // The epoch and the step.
};

// Building a state message costs much of a step, and a batch's states are seldom read. This copies
// the raw state, and builds the message only if a reader asks for it.
class LazyPublisher {
 public:
  void Publish(const Simulation& simulation, const Scene& scene, const v1::SimulationInfo& info,
               StatePublisher& publisher) {
    Buffer& buffer = buffers_[next_];
    buffer.state.Take(simulation);
    buffer.info = info;
    publisher.PublishLazily([&scene, &buffer] {
      auto published = std::make_shared<v1::WatchResponse>();
      buffer.state.Finish(scene, published->mutable_state());
      *published->mutable_info() = buffer.info;
      return published;
    });
    next_ = 1 - next_;
  }

 private:
  struct Buffer {
    DeferredState state;
    v1::SimulationInfo info;
  };
  std::array<Buffer, 2> buffers_;  // A reader may be using one while the other is written.
  size_t next_ = 0;
};

}  // namespace rodasolo
