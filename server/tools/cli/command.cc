#include "tools/cli/command.h"

#include "tools/cli/soils.h"

namespace rodasolo::cli {

Program ThisProgram() {
  std::vector<Command> commands;
  commands.push_back(RunCommand());
  commands.push_back(ReplayCommand());
  commands.push_back(ServeCommand());
  commands.push_back(SoilCommand(AllSoils()));
  commands.push_back(CheckSoilCommand());
  commands.push_back(RigCommand());
  commands.push_back(SlopeCommand());
  commands.push_back(CalibrateCommand());
  commands.push_back(TerrainCommand());
  commands.push_back(HealthCommand());
  return {"rodasolo", "Rodasolo: a co-simulation server for rovers, on any soil.", commands};
}

}  // namespace rodasolo::cli
