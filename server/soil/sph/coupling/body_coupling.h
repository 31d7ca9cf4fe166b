// Couples one body to the particles: its window, and the contacts that result.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "boundary/body_state.h"
#include "boundary/contact_result.h"
#include "soil/sph/boundary/boundary.h"
#include "soil/sph/coupling/collider.h"
#include "soil/sph/coupling/path.h"
#include "soil/sph/domain.h"
#include "soil/sph/window.h"

namespace rodasolo::sph {

// A new field also goes in soil_state.proto, and in Bind in saving.cc.
struct BodyCoupling : PathTracker {
  // m; of the soil that it pushes, or may dump.
  double HeapHeight() const;

  // Where it was last seen. A loose body that is missing from a query is asleep there.
  Vec3 position = Vec3::Zero();  // m.
  Quat orientation = Quat::Identity();

  Window window;
  double hold = 0;          // s for which the window stays open, after the last contact.
  double engaged = 0;       // m; the height of the soil that it pushes.
  double carried = 0;       // m³; the most soil that it has held since it left the ground.
  double unrest = 0;        // s for which a loose body stays on particles, once it is still.
  bool has_opened = false;  // It has had a window, so the soil may have heaps.
  std::array<double, kPatches> areas = {};  // m² of contact, held through brief dips.
};

// A body's place relative to the height map, which does not show what particles have changed.
struct Clearance {
  double distance = kInfinity;  // m from the surface; negative below it.
  double lowest = 0;            // m; world z of its lowest point.
  double sunk = 0;              // m from that point up to the undisturbed terrain.
  GroundPlane plane;            // Used where the set-up has no terrain.
};

// One body in one query.
struct BodyQuery {
  // Sets `clearance`.
  void Measure(const HeightMap& height_map);
  // m that any of its points may move in `dt` (s).
  double Travel(double dt) const;
  // Whether it is near enough to the soil, or has touched it lately enough, to need a window.
  bool NeedsWindow(double spacing, double dt) const;
  // Opens, moves or closes its window for the next `dt` (s). Returns whether that has changed.
  bool MoveWindow(bool is_open, double dt, const Settings& settings) const;
  // Converts the step's reaction into a contact for each patch, with its slopes. `carries` says
  // that its link holds soil in the air. Gravity is in m/s².
  void AppendContacts(bool carries, double gravity, std::vector<ContactResult>& contacts) const;

  const BodyState* state;
  const Collider* collider;
  BodyCoupling* coupling;
  Clearance clearance;
  bool on_particles = true;  // Otherwise the Bekker soil answers for it.
  Motion path;
  PatchReactions patches;
  Continuum continuum;  // With the stiffness of the body's domain.
};

// The window around a body that is engaged with the soil over this height (m), for `dt` (s).
Window WindowFor(const Collider& collider, const Motion& motion, const Clearance& clearance,
                 double engaged, double dt, const Settings& settings);

}  // namespace rodasolo::sph
