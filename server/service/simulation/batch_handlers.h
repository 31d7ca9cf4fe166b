#pragma once

#include "rodasolo/v1/batch_service.pb.h"
#include "service/simulation/simulation_directory.h"
namespace rodasolo {

// BatchService's handlers. Thread-safe.
class BatchHandlers {
 public:
  explicit BatchHandlers(SimulationDirectory& simulations) : simulations_(simulations) {}

  absl::Status StepBatch(Call& call, const v1::StepBatchRequest& request,
                         v1::StepBatchResponse* response);

 private:
  SimulationDirectory& simulations_;
};

}  // namespace rodasolo
