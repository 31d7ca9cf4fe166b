#include "net/batch_service.h"

#include "net/batch_host.h"
#include "net/grpc/gated_service.h"

namespace rodasolo {
namespace {

class GrpcBatchService final : public GatedService {
 public:
  explicit GrpcBatchService(SimulationHost& simulations)
      : GatedService("rodasolo.v1.BatchService"), host_(simulations) {
    Add("StepBatch", host_, &BatchHost::StepBatch);
  }

 private:
  BatchHost host_;
};

}  // namespace

NamedService BatchService(SimulationHost& host) {
  const auto service = std::make_shared<GrpcBatchService>(host);
  return {service->name(), service};
}

}  // namespace rodasolo
