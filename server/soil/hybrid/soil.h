// Particles under the wheels, and a heightfield everywhere else.
#pragma once

#include <memory>

#include "contact/soil.h"
#include "soil/hybrid/backend.h"
#include "soil/hybrid/settings.h"

namespace rodasolo {

// With no back end, the processor computes it.
std::unique_ptr<Soil> MakeHybridSoil(const hybrid::Settings& settings,
                                     std::unique_ptr<hybrid::Backend> backend = nullptr);

}  // namespace rodasolo
