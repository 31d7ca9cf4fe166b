// A wheel in steady motion on fresh soil, with no memory.
#pragma once

#include "boundary/contact_result.h"
#include "soil/bekker/arc.h"

namespace rodasolo {

// N on the wheel, in the axes of its contact.
struct SteadyLoads {
  double normal = 0;
  double traction = 0;  // Tangent to the grousers' tips.
  double drawbar = 0;   // Along the heading.
  double side = 0;
  double twist = 0;  // N·m about heading × axle.
};

// They are continuous through zero speed. A wheel at rest is one that has stopped rolling: with no
// memory, a second arc under it would lift it out of its rut at every halt.
// `downhill` is as a Bed's.
SteadyLoads LoadsAtDepth(const Material& soil, const WheelState& wheel, double sinkage,
                         const WheelSpeeds& speeds, const Vec2& downhill = Vec2::Zero());

// m; where the normal force is `load`, and at most the wheel's radius.
double SinkageUnder(const Material& soil, const WheelState& wheel, double load,
                    const WheelSpeeds& speeds, const Vec2& downhill = Vec2::Zero());

// Sets the force, torque and normal of a contact that touches.
void SetWrench(const WheelState& wheel, const ContactFrame& frame, const SteadyLoads& loads,
               ContactResult& contact);

// The wheel must have a `ground`.
void AnswerSteadily(const Material& soil, const WheelState& wheel, ContactResult& contact);

}  // namespace rodasolo
