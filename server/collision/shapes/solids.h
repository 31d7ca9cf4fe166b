// A shape or a ray against a plane, a box or a sphere, which are given in the world frame.
#pragma once

#include "boundary/geometry.h"
#include "boundary/surface.h"
#include "collision/narrow_phase.h"

namespace rodasolo {

void CollidePlane(const GroundPlane& plane, NarrowPhase& narrow);
// The shape must be symmetric.
void CollideSolidBox(const OrientedBox& box, NarrowPhase& narrow);
void CollideSphere(const Vec3& center, double radius, NarrowPhase& narrow);

// These return whether they shortened the ray. A ray that starts inside does not hit.
bool CastOnBox(const OrientedBox& box, Ray& ray);
bool CastOnSphere(const Vec3& center, double radius, Ray& ray);
bool CastOnGeometry(const Geometry& geometry, const Vec3& origin, const Mat3& axes, Ray& ray);

}  // namespace rodasolo
