// The hybrid soil: SPH particles under wheels and bodies, and a height map everywhere else.
#pragma once

#include <memory>

#include "boundary/soil.h"
#include "soil/sph/backend.h"
#include "soil/sph/settings.h"

namespace rodasolo {

// The default backend is the CPU's.
std::unique_ptr<Soil> MakeHybridSoil(const sph::Settings& settings,
                                     std::unique_ptr<sph::Backend> backend = nullptr);

}  // namespace rodasolo
