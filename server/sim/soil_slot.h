// Owns a simulation's soil, and lets another thread cancel it even while it is being replaced.
#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "base/resource_limits.h"
#include "boundary/soil.h"

namespace rodasolo {

class SoilSlot {
 public:
  using Initializer = std::function<absl::Status(Soil&, const SoilTraits&)>;

  // Replaces the soil only if the new one's set-up, and then `initialize`, succeed.
  absl::StatusOr<SoilTraits> Replace(std::unique_ptr<Soil> soil, const SoilSetup& setup,
                                     const ResourceLimits& limits,
                                     const Initializer& initialize = nullptr);

  // Sets the current soil up again.
  absl::StatusOr<SoilTraits> Reset(const SoilSetup& setup);

  // See Soil::Cancel.
  void Cancel();

  // Null until the first Replace has succeeded.
  Soil* get() const { return soil_.get(); }

 private:
  std::mutex mutex_;
  std::unique_ptr<Soil> soil_;
  Soil* incoming_ = nullptr;
  bool cancelled_ = false;
};

}  // namespace rodasolo
