#pragma once

#include "io/terrain_files/mesh_formats/formats.h"

namespace rodasolo {

// Splits each face of n corners into n − 2 triangles with the same winding, by ear clipping. A
// convex face becomes a fan from its first corner.
void Triangulate(MeshPart& part);

}  // namespace rodasolo
