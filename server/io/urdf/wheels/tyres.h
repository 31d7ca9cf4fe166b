// Measures the tyre that a body's shapes form about its joint's axis.
#pragma once

#include <cstdint>
#include <string>

#include "io/urdf/file/meshes.h"

namespace rodasolo {

struct UrdfTyre {
  enum class Source : uint8_t {
    kUnknown,   // The body has no shape that could be read.
    kNotRound,  // Its shapes are not round about the axis.
    kCylinder,
    kSphere,
    kHull,  // Of meshes, or of many shapes.
  };

  Source source = Source::kUnknown;
  double radius = 0;    // m; 0 if no shape gives it, as is the width.
  double width = 0;     // m.
  double offset = 0;    // m along the axis, from the joint to the tyre's centre.
  std::string problem;  // Why there is no radius.
};

UrdfTyre MeasureTyre(const UrdfBody& body, UrdfMeshes& meshes);

// m; of the largest collision sphere on the axis, or 0 if there is none.
double RadiusOfSphereOnAxis(const UrdfBody& body);

// Reads glTF meshes in their own axes if more tyres are round that way than with Y up.
void ChooseGltfAxes(const UrdfBodies& bodies, UrdfMeshes& meshes);

}  // namespace rodasolo
