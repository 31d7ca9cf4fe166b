// Commands for many simulations, as the arrays of StepBatchRequest hold them.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "rodasolo/v1/batch_service.pb.h"
#include "sim/commands/command_kind.h"
#include "sim/reports/scene.h"

namespace rodasolo {

class CommandArrays {
 public:
  // Checks the arrays' names and shapes. The arrays must outlive the result.
  static absl::StatusOr<CommandArrays> Open(
      const google::protobuf::RepeatedPtrField<v1::NamedArray>& arrays, size_t simulations);

  // The commands for one simulation. Simulation::SetCommands checks their values.
  absl::StatusOr<RoverCommands> For(size_t index, const Scene& scene) const;

 private:
  enum class Target : uint8_t { kRover, kWheels, kLinks };

  struct Column {
    // NaN past the array's end. An axis of length 1 is broadcast.
    double At(size_t simulation, size_t rover, size_t part) const;

    const v1::NamedArray* array = nullptr;
    Target target = Target::kRover;
    const google::protobuf::FieldDescriptor* field = nullptr;
    size_t rovers = 1;
    size_t parts = 1;  // Wheels or links.
  };

  static absl::StatusOr<Column> OpenColumn(const v1::NamedArray& array, size_t simulations);
  static absl::Status CheckFits(const Column& column, size_t index, const Scene& scene);
  // Copies the values for `target` into a message, which `make` adds only if there are any.
  template <typename Make>
  void Fill(Target target, const std::array<size_t, 3>& at, const Make& make) const;

  std::vector<Column> columns_;
};

}  // namespace rodasolo
