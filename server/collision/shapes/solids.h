// A shape, or a ray, against a plane, a box or a ball. Their places are in the world frame.
#pragma once

#include "boundary/surface.h"
#include "collision/ray.h"
#include "collision/search.h"

namespace rodasolo {

void ProbePlane(const GroundPlane& plane, Search& search);
void ProbeSolidBox(const OrientedBox& box, Search& search);
void ProbeBall(const Vec3& center, double radius, Search& search);

// Whether they moved the ray's end. A ray that starts inside passes out freely.
bool CastOnBox(const OrientedBox& box, Ray& ray);
bool CastOnBall(const Vec3& center, double radius, Ray& ray);

}  // namespace rodasolo
