#include "sim/soil_slot.h"

#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/error.h"

namespace rodasolo {
namespace {

absl::StatusOr<SoilTraits> SetUp(Soil& soil, const SoilSetup& setup) {
  absl::StatusOr<SoilTraits> traits = soil.SetUp(setup);
  RODASOLO_RETURN_IF_ERROR(Prefixed(traits.status(), "soil ", soil.Name(), " "));
  return traits;
}

}  // namespace

absl::StatusOr<SoilTraits> SoilSlot::Replace(std::unique_ptr<Soil> soil, const SoilSetup& setup,
                                             const ResourceLimits& limits,
                                             const Initializer& initialize) {
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(limits.CheckMemory(soil->EstimateMemory(setup)), "soil ", soil->Name(), " "));
  const absl::Cleanup forget_incoming = [this] {
    const std::scoped_lock lock(mutex_);
    incoming_ = nullptr;
  };
  {
    const std::scoped_lock lock(mutex_);
    incoming_ = soil.get();
    if (cancelled_) soil->Cancel();
  }
  RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits, SetUp(*soil, setup));
  if (initialize) RODASOLO_RETURN_IF_ERROR(initialize(*soil, traits));
  const std::scoped_lock lock(mutex_);
  std::swap(soil_, soil);
  return traits;
}

absl::StatusOr<SoilTraits> SoilSlot::Reset(const SoilSetup& setup) { return SetUp(*soil_, setup); }

void SoilSlot::Cancel() {
  const std::scoped_lock lock(mutex_);
  cancelled_ = true;
  soil_->Cancel();
  if (incoming_ != nullptr) incoming_->Cancel();
}

}  // namespace rodasolo
