// From a scenario's hybrid soil to its settings and its back end.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "boundary/soil.h"
#include "rodasolo/v1/soil.pb.h"
#include "soil/sph/settings.h"

namespace rodasolo {

absl::StatusOr<sph::Settings> HybridSettingsOf(const v1::HybridSoil& soil);

// Creates the soil on the device that the message names.
absl::StatusOr<std::unique_ptr<Soil>> HybridSoilOf(const v1::HybridSoil& soil);

// Makes every hybrid soil of this process use one SIMD target, such as "avx2" or "scalar", in
// place of the processor's best. The error lists those that there are.
absl::Status PinSimdTarget(const std::string& name);

}  // namespace rodasolo
