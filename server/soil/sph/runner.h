// One wheel's dealings with the particles: its path through them, and the answer that it gets.
#pragma once

#include "boundary/contact_result.h"
#include "soil/sph/adaptive.h"
#include "soil/sph/tread.h"
#include "soil/sph/window.h"

namespace rodasolo::hybrid {

// As a query left it. It is saved as it lies, so it holds nothing but doubles.
struct Runner {
  double dt = 0;                // s, of that query; 0 before the first.
  Vec3 carried = Vec3::Zero();  // m that the ground has moved, and the soil with it.
  Window window;

  // The soil moves the wheel on at the query's velocity, and the body side at the next one. What
  // they come to differ by is made up in the steps that follow, so that the wheel never jumps.
  Vec3 hub = Vec3::Zero();       // m; where the soil left it.
  Vec3 spin = Vec3::Zero();      // rad/s, in the query.
  Vec3 turn_lag = Vec3::Zero();  // rad still to make up.
  double plunge = 0;             // m/s into the ground, in the query.
  double area = 0;               // m² of contact, held through brief dips.

  AdaptiveSwitch adaptive;  // Its share is always 1 outside adaptive mode.

  // The wheel as it is seen from the ground.
  WheelState OnGround(const WheelState& wheel);

  // Returns whether the window has changed.
  bool MoveWindow(const WheelState& wheel, double next_dt, const Settings& settings);

  // Its pose now and its velocities through the soil, for the coming step. `whole_dt` is that of a
  // step that is not split.
  Motion Path(const WheelState& wheel, double next_dt, double whole_dt, bool new_epoch);

  // The mean of what it felt, with its slopes.
  ContactResult Answer(const WheelState& wheel, const Felt& felt, const Medium& medium);
};

// Moves `answer` toward `other` by this share.
void Blend(const ContactResult& other, double share, ContactResult& answer);

}  // namespace rodasolo::hybrid
