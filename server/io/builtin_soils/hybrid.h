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

absl::StatusOr<std::unique_ptr<Soil>> HybridSoilOf(const v1::HybridSoil& soil);

// Makes the whole process use one SIMD target, such as "avx2". The error lists the choices.
absl::Status PinSimdTarget(const std::string& name);

}  // namespace rodasolo
