// Commands for many simulations, as the arrays of StepBatchRequest hold them.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/batch_service.pb.h"
#include "rodasolo/v1/command.pb.h"
#include "sim/reports/scene.h"

namespace rodasolo {

class CommandArrays {
 public:
  // Checks the arrays' names and shapes. They must outlive it.
  static absl::StatusOr<CommandArrays> Open(
      const google::protobuf::RepeatedPtrField<v1::NamedArray>& arrays, size_t simulations);

  // One simulation's, whose values Simulation::SetCommands has yet to check.
  absl::StatusOr<google::protobuf::RepeatedPtrField<v1::RoverCommand>> For(
      size_t index, const Scene& scene) const;

 private:
  enum class Target : uint8_t { kRover, kWheels, kLinks };

  struct Column {
    // NaN past the array's end. An axis of length 1 has none.
    double At(size_t simulation, size_t rover, size_t part) const;

    const v1::NamedArray* array = nullptr;
    Target target = Target::kRover;
    const google::protobuf::FieldDescriptor* field = nullptr;
    size_t rovers = 1;
    size_t parts = 1;  // Wheels or links.
  };

  static absl::StatusOr<Column> OpenColumn(const v1::NamedArray& array, size_t simulations);
  static absl::Status CheckFits(const Column& column, size_t index, const Scene& scene);
  // Sets the fields that the columns for `target` hold, in the message that `make` adds if any do.
  template <typename Make>
  void Fill(Target target, const std::array<size_t, 3>& at, const Make& make) const;

  std::vector<Column> columns_;
};

}  // namespace rodasolo
