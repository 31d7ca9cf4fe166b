#include "soil/sph/soil.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "base/error.h"
#include "boundary/wheel_geometry.h"
#include "soil/bekker/bodies/solver.h"
#include "soil/bekker/soil.h"
#include "soil/saved/archive.h"
#include "soil/sph/layout.h"
#include "soil/sph/resolution.h"
#include "soil/sph/state.h"

namespace rodasolo::sph {
namespace {

// Radii. A wheel has its own `ground` before it can reach a lower heap.
constexpr double kMinHeap = 0.05;
// In adaptive mode, a wheel on a heap of over this many radii runs on particles.
constexpr double kMaxBekkerHeap = 0.1;

struct WheelQuery {
  const WheelState* queried;
  ParticleCoupling* coupling;
  WheelState wheel;  // In the ground's frame.
  const Shape* mesh = nullptr;
  Tyre* tyre = nullptr;
  Motion path;
  Reaction reaction;
  Continuum continuum;   // With the stiffness of the wheel's domain.
  bool returns = false;  // It is just starting back to the Bekker soil.
};

absl::Status CheckWheels(std::span<const WheelState> wheels, double dt, double gravity,
                         const Settings& settings, const Material& material) {
  for (const WheelState& wheel : wheels) {
    if (settings.adaptive) {
      RODASOLO_RETURN_IF_ERROR(
          Prefixed(material.CheckWidth(wheel.width), "cannot carry a wheel: "));
    }
    const double speed =
        wheel.linear_velocity.norm() + wheel.angular_velocity.norm() * wheel.radius;
    if (!(speed < kMaxPartSpeed)) {
      return Invalid("cannot carry wheel ", wheel.id, ", whose rim moves at over ", kMaxPartSpeed,
                     " m/s");
    }
    if (!(wheel.radial_stiffness.value_or(1) > 0 &&
          wheel.radial_stiffness.value_or(1) < kInfinity)) {
      return Invalid("cannot carry wheel ", wheel.id,
                     "; its radial_stiffness must be above 0 (N/m)");
    }
    const double max_distance = kMaxPartCell * settings.continuum.spacing;
    if (wheel.ground &&
        !(wheel.position.norm() < max_distance && wheel.ground->point.norm() < max_distance)) {
      return Invalid("cannot carry wheel ", wheel.id, ", which is over ", max_distance,
                     " m from the origin");
    }
  }
  return CheckCost(wheels, dt, gravity, settings);
}

struct Discretization {
  Settings settings;
  std::vector<WheelState> wheels;  // Only their shapes are set.
  Colliders colliders;
  SoilTraits traits;
  double dt = 0;  // s.
};

Discretization Discretize(Settings settings, const SoilSetup& setup) {
  double spacing = kInfinity;
  double max_dt = kInfinity;
  std::vector<WheelState> wheels;
  for (const WheelShape& shape : setup.wheels) {
    spacing = std::min(spacing, DefaultSpacing(shape.radius, shape.width));
    max_dt = std::min(max_dt, MaxCouplingStep(shape.radius, setup.gravity));
    WheelState& wheel = wheels.emplace_back();
    wheel.radius = shape.radius;
    wheel.width = shape.width;
    wheel.grousers = shape.grousers;
  }
  if (settings.scales_spacing && !wheels.empty()) settings.continuum.spacing = spacing;
  Colliders colliders = CollidersOf(setup.bodies);
  if (wheels.empty() && !colliders.empty()) {
    if (settings.scales_spacing) settings.continuum.spacing = DefaultSpacing(colliders);
    // That of the smallest wheel that this spacing would suit.
    max_dt = MaxCouplingStep(6 * settings.continuum.spacing, setup.gravity);
  }
  SoilTraits traits{.memory = SoilMemory::kRollback, .takes_bodies = true, .flattens_tyres = true};
  if (max_dt < setup.dt) traits.max_dt = max_dt;
  const double dt = setup.dt / MinSubsteps(traits, setup.dt);
  return {settings, std::move(wheels), std::move(colliders), traits, dt};
}

class HybridSoil final : public Soil {
 public:
  HybridSoil(const Settings& settings, std::unique_ptr<Backend> backend)
      : given_(settings),
        settings_(settings),
        steady_(MakeBekkerSoil({.soils = {settings.bekker}})),
        material_(settings.bekker, kEarthGravity),
        backend_(std::move(backend)) {}

  std::string Name() const override { return "hybrid"; }
  SoilLatency Latency() const override { return SoilLatency::kLongRunning; }

  uint64_t EstimateMemory(const SoilSetup& setup) const override {
    const Discretization chosen = Discretize(given_, setup);
    return BytesNeeded(chosen.wheels, chosen.colliders, chosen.dt, chosen.settings) +
           WheelMeshBytes(setup.wheels, chosen.settings.continuum.spacing);
  }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    auto [settings, wheels, colliders, traits, dt] = Discretize(given_, setup);
    const Material material(settings_.bekker, setup.gravity);
    RODASOLO_RETURN_IF_ERROR(CheckWheels(wheels, dt, setup.gravity, settings, material));
    RODASOLO_ASSIGN_OR_RETURN(meshes_, WheelMeshesOf(setup.wheels, settings.continuum.spacing));
    wheel_shapes_ = setup.wheels;
    colliders_ = std::move(colliders);
    settings_ = settings;
    material_ = material;
    resting_.emplace(setup, std::vector{material}, SoilMap{}, /*moves_soil=*/false);
    gravity_ = setup.gravity;
    step_dt_ = dt;
    surface_ = setup.surface;
    Replace({.bekker = {RutMap(settings_.continuum.spacing)}});
    return traits;
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    if (!memory_) return steady_->QueryWheelContact(query, contacts);
    const double dt = query.dt > 0 ? query.dt : step_dt_;
    // The particles' floats are divided by it.
    if (!(dt >= 1e-15)) return Invalid("needs the query's dt; it must be at least 1e-15 (seconds)");
    RODASOLO_RETURN_IF_ERROR(CheckWheels(query.wheels, dt, gravity_, settings_, material_));
    RODASOLO_RETURN_IF_ERROR(CheckBodies(query.bodies, colliders_, settings_.continuum.spacing));
    RODASOLO_RETURN_IF_ERROR(Begin(query.id, dt));
    // An interrupted query changes only the pending state, so it can be repeated.
    interrupted_ = false;
    if (cancelled_) interrupted_ = true;
    const std::stop_callback on_stop(query.stop, [this] { interrupted_ = true; });
    std::vector<WheelQuery> items;
    Bodies bodies({colliders_, settings_, gravity_, dt, step_dt_, memory_->bekker.new_epoch},
                  query.bodies, memory_->pending.bodies);
    absl::Status status = MoveWindows(query.wheels, bodies, dt, items);
    if (status.ok()) status = AdvanceSoil(items, bodies, dt);
    if (!status.ok()) {
      memory_->pending = memory_->committed;
      return status;
    }
    if (interrupted_) return absl::CancelledError("was cancelled");
    for (const WheelQuery& item : items) contacts.push_back(ContactOf(item, dt));
    bodies.AppendContacts(contacts);
    for (const BodyQuery& body : bodies.queries()) {
      if (body.on_particles) continue;
      RODASOLO_RETURN_IF_ERROR(resting_->Answer(*body.state, dt, memory_->bekker, contacts));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override {
    if (cancelled_) return absl::CancelledError("was cancelled");
    if (!memory_) return std::string();
    Memory on_host = *memory_;
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.committed.domains));
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.pending.domains));
    return SaveSoilState("hybrid", on_host);
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    if (!memory_) return steady_->Restore(saved, epoch);
    RODASOLO_ASSIGN_OR_RETURN(Memory memory, LoadSoilState<Memory>("hybrid", saved, epoch));
    // Unless the settings give a spacing, a restored state keeps its own.
    const double spacing = memory.bekker.map.cell();
    if (!given_.scales_spacing && spacing != given_.continuum.spacing) {
      return Invalid("the saved soil has a spacing of ", spacing, " m, and this one of ",
                     given_.continuum.spacing, " m; give soil.hybrid.spacing the same value");
    }
    RODASOLO_RETURN_IF_ERROR(backend_->Upload(memory.committed.domains));
    RODASOLO_RETURN_IF_ERROR(backend_->Upload(memory.pending.domains));
    if (spacing != settings_.continuum.spacing) {
      RODASOLO_ASSIGN_OR_RETURN(meshes_, WheelMeshesOf(wheel_shapes_, spacing));
    }
    settings_.continuum.spacing = spacing;
    Replace(std::move(memory));
    return absl::OkStatus();
  }

  absl::StatusOr<Deformation> ReadDeformation(uint64_t since) override {
    if (!memory_) return Deformation{};
    const uint64_t version = first_version_ + memory_->bekker.map.version();
    const bool whole = since < first_version_ || since > version;
    State on_host = memory_->pending;
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.domains));
    Deformation shown =
        DeformationOf(on_host, memory_->bekker.map, whole ? 0 : since - first_version_, gravity_);
    if (since == version) shown.patches.clear();
    shown.version = version;
    shown.whole = whole;
    return shown;
  }

  void Cancel() override {
    cancelled_ = true;
    interrupted_ = true;
  }

 private:
  void Replace(Memory memory) {
    if (memory_) first_version_ += memory_->bekker.map.version() + 1;
    memory_ = std::move(memory);
  }

  // Commits the pending query or drops it, and starts another from what is committed.
  absl::Status Begin(const QueryId& id, double dt) {
    RODASOLO_ASSIGN_OR_RETURN(const bool commits, memory_->bekker.Begin(id));
    State& pending = memory_->pending;
    if (commits) {
      MoveToMap(pending.deposits, memory_->bekker.map);
      memory_->committed = pending;
    } else {
      pending = memory_->committed;
    }
    resting_->Begin(commits, dt, memory_->bekker);
    memory_->bekker.map.MarkChanged();
    return absl::OkStatus();
  }

  // m by which the soil around a wheel may stand above its ground, which it first gets from the
  // terrain if it has none. It is infinite among a body's particles, which the map does not show.
  double HeapUnder(WheelQuery& item, const HeightMap& height_map, const Bodies& bodies) const {
    WheelState& wheel = item.wheel;
    const Vec2 hub = wheel.position.head<2>();
    if (!wheel.ground) {
      const Window& window = item.coupling->window;
      std::optional<GroundPlane> plane = height_map.PlaneAt(hub);
      if (!plane && window.IsOpen()) plane = window.plane;
      const bool is_near = wheel.position.norm() < kMaxPartCell * height_map.map.cell();
      if (!plane || !is_near || bodies.IsInsideBelt(wheel)) return 0;
      wheel.ground = GroundOfPlane(wheel, plane->point, plane->normal);
    }
    const double tip = wheel.TipRadius();
    const Vec2 heading = FrameOf(wheel.Axle(), Vec3::UnitZ()).heading.head<2>();
    double heap = 0;
    for (const double along : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
      const Cell cell = height_map.map.IndexOf(hub + along * tip * heading);
      heap = std::max(heap, height_map.Offset(cell));
      for (const Domain& domain : memory_->pending.domains) {
        if (domain.bodies.empty() || domain.Find(cell) == nullptr) continue;
        const double top = domain.origin.z() + backend_->BoundsOf(domain).max().z();
        if (wheel.position.z() - 2 * tip < top) return kInfinity;
      }
    }
    // It may have left the body's window, and still stand on those particles.
    const bool touches = item.coupling->area > Square(height_map.map.cell()) / 10;
    if (touches && wheel.ground->gap > tip) return std::max(heap, wheel.ground->gap);
    if (!touches && !item.queried->ground && heap < kMinHeap * wheel.radius) wheel.ground.reset();
    return heap;
  }

  absl::Status MoveWindows(std::span<const WheelState> wheels, Bodies& bodies, double dt,
                           std::vector<WheelQuery>& items) {
    State& state = memory_->pending;
    std::map<uint32_t, ParticleCoupling> before = std::exchange(state.couplings, {});
    std::map<uint32_t, Tyre> tyres = std::exchange(state.tyres, {});
    std::vector<WindowRequest> requests;
    std::vector<WheelState> in_soil;
    const HeightMap height_map{surface_, memory_->bekker.map, state.deposits};
    const bool has_heaps = std::ranges::any_of(
        state.bodies, [](const auto& entry) { return entry.second.has_opened; });
    for (const WheelState& queried : wheels) {
      const auto [entry, is_first] = state.couplings.try_emplace(queried.id, before[queried.id]);
      if (!is_first) continue;
      ParticleCoupling& coupling = entry->second;
      WheelQuery& item =
          items.emplace_back(WheelQuery{&queried, &coupling, coupling.InGroundFrame(queried)});
      if (const auto mesh = meshes_.find(queried.id); mesh != meshes_.end()) {
        item.mesh = &mesh->second->shape;
        item.wheel.grousers = {1, std::max(0.0, mesh->second->tip - queried.radius)};
      }
      const double heap = has_heaps ? HeapUnder(item, height_map, bodies) : 0;
      item.continuum = settings_.continuum;
      item.continuum.stiffness = StiffnessUnder(queried, settings_, gravity_);
      AdaptiveSwitch& adaptive = coupling.adaptive;
      if (settings_.adaptive) {
        const double share = adaptive.share;
        adaptive.Update(item.wheel, *settings_.adaptive, dt);
        if (heap > kMaxBekkerHeap * queried.radius) adaptive.Force();
        item.returns = share == 1 && adaptive.share < 1;
      } else {
        adaptive.share = 1;
      }
      const bool moved = coupling.MoveWindow(item.wheel, heap, dt, settings_);
      if (queried.radial_stiffness && coupling.window.IsOpen()) {
        item.tyre = &(state.tyres[queried.id] = tyres[queried.id]);
        item.tyre->Limit(queried.radius, dt);
        // From here on, the gap is that of the flat patch.
        if (item.wheel.ground) item.wheel.ground->gap += item.tyre->deflection;
      }
      item.path = coupling.Path(item.wheel, dt, step_dt_, memory_->bekker.new_epoch);
      if (!coupling.window.IsOpen()) continue;
      requests.push_back({queried.id, coupling.window, moved});
      in_soil.push_back(item.wheel);
      if (item.mesh != nullptr) in_soil.back().radius = item.wheel.TipRadius();
    }
    bodies.MoveWindows(height_map, requests);
    RODASOLO_RETURN_IF_ERROR(CheckCost(requests, settings_.continuum.spacing));
    std::ranges::sort(requests, {}, [](const WindowRequest& request) {
      return std::pair(request.is_body, request.id);
    });
    const std::vector<Obstacle> obstacles = bodies.Obstacles();
    return LayOut(requests, {height_map, settings_.continuum, gravity_, in_soil, obstacles},
                  *backend_, state.domains);
  }

  absl::Status AdvanceSoil(std::vector<WheelQuery>& items, Bodies& bodies, double dt) {
    std::vector<DomainStep> steps;
    std::vector<WheelQuery*> in_order;  // Parallel to the wheels' boundaries.
    for (Domain& domain : memory_->pending.domains) {
      DomainStep& step = steps.emplace_back(DomainStep{&domain, settings_.continuum});
      step.continuum.stiffness = 0;
      for (WheelQuery& item : items) {
        if (!std::ranges::binary_search(domain.wheels, item.wheel.id)) continue;
        Motion path = item.path;
        path.position -= domain.origin;
        in_order.push_back(&item);
        step.boundaries.emplace_back(item.wheel, item.mesh, path, settings_);
        if (item.tyre != nullptr) {
          step.boundaries.back().Flatten(*item.tyre, item.coupling->window.plane.normal);
        }
        step.continuum.stiffness = std::max(step.continuum.stiffness, item.continuum.stiffness);
      }
      bodies.AddBoundaries(*backend_, step);
    }
    RODASOLO_RETURN_IF_ERROR(backend_->Advance({steps, {0, 0, -gravity_}, dt, &interrupted_}));
    auto item = in_order.begin();
    for (DomainStep& step : steps) {
      for (size_t w = 0; w < step.domain->wheels.size(); ++w) {
        (*item)->reaction = step.boundaries[w].patches[0];
        (*item++)->continuum = step.continuum;
      }
    }
    bodies.CollectReactions(steps);
    return absl::OkStatus();
  }

  static ContactResult ParticleContactOf(const WheelQuery& item, double dt) {
    const ContactResult contact =
        item.coupling->ContactOf(item.wheel, item.reaction, item.continuum);
    if (item.tyre != nullptr) {
      item.tyre->Relax(contact.force.dot(*contact.normal), *item.wheel.radial_stiffness,
                       contact.response.normal.damping.value_or(0), dt);
    }
    return contact;
  }

  ContactResult ContactOf(const WheelQuery& item, double dt) {
    ParticleCoupling& coupling = *item.coupling;
    const double share = coupling.adaptive.share;
    if (share == 1) return ParticleContactOf(item, dt);

    BekkerMemory& bekker = memory_->bekker;
    WheelMemory& memory = bekker.Wheel(item.wheel.id);
    memory.queried = true;
    memory.pending = item.returns ? Footprint{.ground_shift = coupling.ground_shift.head<2>()}
                                  : memory.committed;
    ContactResult contact{.wheel_id = item.wheel.id};
    AdvanceFootprint({material_, bekker.map, *item.queried, dt, bekker.new_epoch}, memory.pending,
                     contact);
    if (share > 0) {
      memory.pending.stamp.added_depth = 0;  // The particles make the rut.
      // Smoothstep.
      const double weight = Square(share) * (3 - 2 * share);
      Blend(ParticleContactOf(item, dt), weight, contact);
    }
    return contact;
  }

  Settings given_;
  Settings settings_;             // With the spacing that the set-up chose.
  std::unique_ptr<Soil> steady_;  // Never set up; it answers until this soil is.
  Material material_;
  double gravity_ = kEarthGravity;  // m/s².
  double step_dt_ = 0;              // s; a step, after any split that the traits ask for.
  Surface surface_;
  std::vector<WheelShape> wheel_shapes_;
  WheelMeshes meshes_;
  Colliders colliders_;
  std::optional<bekker::BodySolver>
      resting_;                   // It answers for loose bodies that have no particles.
  std::optional<Memory> memory_;  // Once it is set up.
  uint64_t first_version_ = 1;    // The surface's version when this map was created.

  std::unique_ptr<Backend> backend_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> interrupted_ = false;  // Applies to the current query.
};

}  // namespace
}  // namespace rodasolo::sph

namespace rodasolo {

std::unique_ptr<Soil> MakeHybridSoil(const sph::Settings& settings,
                                     std::unique_ptr<sph::Backend> backend) {
  if (backend == nullptr) backend = sph::MakeCpuBackend(settings.threads);
  return std::make_unique<sph::HybridSoil>(settings, std::move(backend));
}

}  // namespace rodasolo
