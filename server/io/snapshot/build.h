// Identifies the build that wrote a file. Only the same build is sure to give the same bits.
#pragma once

#include <string>

#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

const v1::ProgramBuild& ThisBuild();

bool IsThisBuild(const v1::ProgramBuild& build);

// "0.1.0, build 1a2b3c4d, on x86_64, glibc 2.36".
std::string DescribeBuild(const v1::ProgramBuild& build);

}  // namespace rodasolo
