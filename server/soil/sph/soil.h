// Particles under the wheels, and a heightfield everywhere else.
#pragma once

#include <memory>

#include "boundary/soil.h"
#include "soil/sph/backend.h"
#include "soil/sph/settings.h"

namespace rodasolo {

// With no back end, the processor computes it.
std::unique_ptr<Soil> MakeHybridSoil(const hybrid::Settings& settings,
                                     std::unique_ptr<hybrid::Backend> backend = nullptr);

}  // namespace rodasolo
