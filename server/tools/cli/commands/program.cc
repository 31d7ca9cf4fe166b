#include "tools/cli/command.h"

#include "tools/cli/soils.h"

namespace rodasolo::cli {

Program ThisProgram() {
  return {"rodasolo",
          "Rodasolo: a co-simulation server for rovers, on any soil.",
          {RunCommand(), ReplayCommand(), ServeCommand(), SoilCommand(AllSoils()),
           CheckSoilCommand(), RigCommand(), SlopeCommand(), CalibrateCommand(), RoverCommand(),
           TerrainCommand(), HealthCommand()}};
}

}  // namespace rodasolo::cli
