#pragma once

#include "rodasolo/v1/batch_service.pb.h"
#include "service/simulation/simulation_directory.h"
namespace rodasolo {

// BatchService's handlers. Thread-safe.
class BatchHandlers {
 public:
  explicit BatchHandlers(SimulationDirectory& simulations) : simulations_(simulations) {}

  Unary<v1::StepBatchRequest, v1::StepBatchResponse> StepBatch;

 private:
  SimulationDirectory& simulations_;
};

}  // namespace rodasolo
