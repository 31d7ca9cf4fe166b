// For tests that need the readers of mesh files, which an engine-only build lacks.
#pragma once

#include <gtest/gtest.h>

#include "io/terrain_files/mesh_file.h"

#define SKIP_WITHOUT_MESH_READERS() \
  if (!::rodasolo::IsMeshFile("a.obj")) GTEST_SKIP() << "this build reads no mesh files"
