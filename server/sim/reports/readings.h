#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/batch_service.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// The readings of StepBatchRequest for a list of simulations, as arrays instead of messages.
class Readings {
 public:
  // A missing simulation has a null scene. This does not allocate the arrays.
  static absl::StatusOr<Readings> Plan(const google::protobuf::RepeatedPtrField<std::string>& names,
                                       std::span<const Scene* const> scenes);

  size_t bytes() const;

  // Makes the arrays, full of NaN. `out` must outlive the calls to Read.
  void Allocate(google::protobuf::RepeatedPtrField<v1::NamedArray>* out);

  // Threads may read different simulations at once.
  void Read(size_t index, const Simulation& simulation) const;

 private:
  struct Column {
    size_t quantity = 0;  // An index into kQuantities.
    size_t rovers = 1;
    size_t width = 1;  // Numbers for each rover.
    char* data = nullptr;
  };

  size_t BytesOf(const Column& column) const;

  size_t simulations_ = 0;
  std::vector<Column> columns_;
};

}  // namespace rodasolo
