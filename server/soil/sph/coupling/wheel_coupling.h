// Couples one wheel to the particles: its path through them, and the contact that results.
#pragma once

#include "boundary/contact_result.h"
#include "soil/sph/boundary/boundary.h"
#include "soil/sph/coupling/adaptive.h"
#include "soil/sph/coupling/path.h"
#include "soil/sph/window.h"

namespace rodasolo::sph {

// A new field also goes in soil_state.proto, and in Bind in saving.cc.
struct ParticleCoupling : PathTracker {
  Vec3 ground_shift = Vec3::Zero();  // m; the displacement of moving ground, and of the soil.
  Window window;
  double area = 0;  // m² of contact, held through brief dips.

  AdaptiveSwitch adaptive;  // Its share is always 1 outside adaptive mode.

  WheelState InGroundFrame(const WheelState& wheel);

  // Returns whether the window has changed. `heap` (m) is how far the soil under the wheel may
  // stand above its `ground`.
  bool MoveWindow(const WheelState& wheel, double heap, double next_dt, const Settings& settings);

  // Its pose now and its velocities through the soil, for the coming step. `step_dt` is that of a
  // step that is not split.
  Motion Path(const WheelState& wheel, double next_dt, double step_dt, bool new_epoch);

  // Converts the step's reaction into a mean wrench, with its slopes.
  ContactResult ContactOf(const WheelState& wheel, const Reaction& reaction,
                          const Continuum& continuum);
};

// Moves `answer` toward `other` by this share.
void Blend(const ContactResult& other, double share, ContactResult& answer);

}  // namespace rodasolo::sph
