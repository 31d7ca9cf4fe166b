#include "soil/sph/soil.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include "base/error.h"
#include "boundary/soil.h"
#include "soil/bekker/soil.h"
#include "soil/sph/cost.h"
#include "soil/sph/defaults.h"
#include "soil/sph/layout.h"
#include "soil/sph/state.h"

namespace rodasolo::hybrid {
namespace {

constexpr double kFurthestCell = 5e8;  // From the origin; the map has a billion each way.
constexpr double kFastestWheel = 1e5;  // m/s; beyond it, floats would lose the particles.

// One wheel in one query.
struct Visit {
  const WheelState* asked;
  Runner* runner;
  WheelState wheel;  // As the ground sees it.
  Motion path;
  Felt felt;
  Medium medium;         // With the stiffness of the body of soil that it is in.
  bool returns = false;  // To the Bekker soil, from particles alone.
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
    if (!(speed < kFastestWheel)) {
      return Invalid("cannot carry wheel ", wheel.id, ", whose rim moves at over ", kFastestWheel,
                     " m/s");
    }
    const double furthest = kFurthestCell * settings.medium.spacing;
    if (wheel.ground &&
        !(wheel.position.norm() < furthest && wheel.ground->point.norm() < furthest)) {
      return Invalid("cannot carry wheel ", wheel.id, ", which is over ", furthest,
                     " m from the origin");
    }
  }
  return CheckCost(wheels, dt, gravity, settings);
}

// The resolution in space and time that suits a set-up's wheels.
struct Discretization {
  Settings settings;
  std::vector<WheelState> wheels;  // Only their shapes are set.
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
  if (settings.scales_spacing && !wheels.empty()) settings.medium.spacing = spacing;
  SoilTraits traits{.memory = SoilMemory::kRollback};
  if (max_dt < setup.dt) traits.max_dt = max_dt;
  const double dt = setup.dt / MinSubsteps(traits, setup.dt);
  return {settings, std::move(wheels), traits, dt};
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
    return BytesNeeded(chosen.wheels, chosen.dt, chosen.settings);
  }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    const auto [settings, wheels, traits, dt] = Discretize(given_, setup);
    const Material material(settings_.bekker, setup.gravity);
    RODASOLO_RETURN_IF_ERROR(CheckWheels(wheels, dt, setup.gravity, settings, material));
    settings_ = settings;
    material_ = material;
    gravity_ = setup.gravity;
    whole_dt_ = dt;
    surface_ = setup.surface;
    Replace({.bekker = {RutMap(settings_.medium.spacing)}});
    return traits;
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    if (!memory_) return steady_->QueryWheelContact(query, contacts);
    const double dt = query.dt > 0 ? query.dt : whole_dt_;
    // The particles' floats are divided by it.
    if (!(dt >= 1e-15)) return Invalid("needs the query's dt; it must be at least 1e-15 (seconds)");
    RODASOLO_RETURN_IF_ERROR(CheckWheels(query.wheels, dt, gravity_, settings_, material_));
    RODASOLO_RETURN_IF_ERROR(Begin(query.id));
    // What is left unfinished is only pending, so the same query can be asked again.
    given_up_ = false;
    if (cancelled_) given_up_ = true;
    const std::stop_callback on_stop(query.stop, [this] { given_up_ = true; });
    std::vector<Visit> visits;
    absl::Status status = MoveWindows(query.wheels, dt, visits);
    if (status.ok()) status = MoveSoil(visits, dt);
    if (!status.ok()) {
      memory_->pending = memory_->committed;
      return status;
    }
    if (given_up_) return absl::CancelledError("was cancelled");
    for (const Visit& visit : visits) contacts.push_back(Answer(visit, dt));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override {
    if (cancelled_) return absl::CancelledError("was cancelled");
    if (!memory_) return std::string();
    Memory on_host = *memory_;
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.committed.plots));
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.pending.plots));
    return SaveState(on_host);
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    if (!memory_) return steady_->Restore(saved, epoch);
    // A state that was saved under another default spacing keeps that spacing.
    const auto required =
        given_.scales_spacing ? std::nullopt : std::optional(given_.medium.spacing);
    RODASOLO_ASSIGN_OR_RETURN(Memory memory, RestoreState(saved, required));
    RODASOLO_RETURN_IF_ERROR(backend_->Upload(memory.committed.plots));
    RODASOLO_RETURN_IF_ERROR(backend_->Upload(memory.pending.plots));
    settings_.medium.spacing = memory.bekker.map.cell();
    Replace(std::move(memory));
    if (memory_->bekker.pending) memory_->bekker.pending->epoch = epoch;
    return absl::OkStatus();
  }

  absl::StatusOr<Deformation> ReadDeformation(uint64_t since) override {
    if (!memory_) return Deformation{};
    const uint64_t version = first_version_ + memory_->bekker.map.version();
    const bool whole = since < first_version_ || since > version;
    State on_host = memory_->pending;
    RODASOLO_RETURN_IF_ERROR(backend_->Download(on_host.plots));
    Deformation shown =
        Show(on_host, memory_->bekker.map, whole ? 0 : since - first_version_, gravity_);
    if (since == version) shown.patches.clear();
    shown.version = version;
    shown.whole = whole;
    return shown;
  }

  void Cancel() override {
    cancelled_ = true;
    given_up_ = true;
  }

 private:
  void Replace(Memory memory) {
    if (memory_) first_version_ += memory_->bekker.map.version() + 1;
    memory_ = std::move(memory);
  }

  // Commits the pending query or drops it, and starts another from what is committed.
  absl::Status Begin(const QueryId& id) {
    RODASOLO_ASSIGN_OR_RETURN(const bool commits, memory_->bekker.Begin(id));
    State& pending = memory_->pending;
    if (commits) {
      AddToMap(std::exchange(pending.heaps, {}), memory_->bekker.map);
      memory_->committed = pending;
    } else {
      pending = memory_->committed;
    }
    memory_->bekker.map.Touch();
    return absl::OkStatus();
  }

  absl::Status MoveWindows(std::span<const WheelState> wheels, double dt,
                           std::vector<Visit>& visits) {
    State& state = memory_->pending;
    std::map<uint32_t, Runner> before = std::exchange(state.runners, {});
    std::vector<Claim> claims;
    std::vector<WheelState> in_soil;
    for (const WheelState& asked : wheels) {
      const auto [entry, is_first] = state.runners.try_emplace(asked.id, before[asked.id]);
      if (!is_first) continue;
      Runner& runner = entry->second;
      Visit& visit = visits.emplace_back(Visit{&asked, &runner, runner.OnGround(asked)});
      visit.medium = settings_.medium;
      visit.medium.stiffness = StiffnessUnder(asked, settings_, gravity_);
      AdaptiveSwitch& adaptive = runner.adaptive;
      if (settings_.adaptive) {
        const double share = adaptive.share;
        adaptive.Update(visit.wheel, *settings_.adaptive, dt);
        visit.returns = share == 1 && adaptive.share < 1;
      } else {
        adaptive.share = 1;
      }
      const bool moved = runner.MoveWindow(visit.wheel, dt, settings_);
      visit.path = runner.Path(visit.wheel, dt, whole_dt_, memory_->bekker.new_epoch);
      if (!runner.window.IsOpen()) continue;
      claims.push_back({asked.id, runner.window, moved});
      in_soil.push_back(visit.wheel);
    }
    std::ranges::sort(claims, {}, &Claim::wheel);
    const Land land{surface_, memory_->bekker.map, state.heaps};
    return LayOut(claims, {land, settings_.medium, gravity_, in_soil}, *backend_, state.plots);
  }

  absl::Status MoveSoil(std::vector<Visit>& visits, double dt) {
    std::vector<PlotStep> steps;
    std::vector<Visit*> in_order;  // Of the steps' treads.
    for (Plot& plot : memory_->pending.plots) {
      PlotStep& step = steps.emplace_back(PlotStep{&plot, settings_.medium});
      step.medium.stiffness = 0;
      for (Visit& visit : visits) {
        if (!std::ranges::binary_search(plot.wheels, visit.wheel.id)) continue;
        Motion path = visit.path;
        path.position -= plot.origin;
        in_order.push_back(&visit);
        step.treads.emplace_back(visit.wheel, path, settings_.medium,
                                 SurfaceOf(visit.wheel, settings_));
        step.medium.stiffness = std::max(step.medium.stiffness, visit.medium.stiffness);
      }
    }
    RODASOLO_RETURN_IF_ERROR(backend_->Advance({steps, {0, 0, -gravity_}, dt, &given_up_}));
    auto visit = in_order.begin();
    for (PlotStep& step : steps) {
      for (Tread& tread : step.treads) {
        (*visit)->felt = tread.felt();
        (*visit++)->medium = step.medium;
      }
    }
    return absl::OkStatus();
  }

  ContactResult Answer(const Visit& visit, double dt) {
    Runner& runner = *visit.runner;
    const double share = runner.adaptive.share;
    if (share == 1) return runner.Answer(visit.wheel, visit.felt, visit.medium);

    BekkerMemory& bekker = memory_->bekker;
    WheelMemory& memory = bekker.Wheel(visit.wheel.id);
    memory.asked = true;
    memory.pending =
        visit.returns ? Footprint{.carried = runner.carried.head<2>()} : memory.committed;
    ContactResult contact{.wheel_id = visit.wheel.id};
    AdvanceFootprint({material_, bekker.map, *visit.asked, dt, bekker.new_epoch}, memory.pending,
                     contact);
    if (share > 0) {
      memory.pending.stamp.fresh = 0;  // The particles make the rut.
      // Smooth at both ends.
      const double weight = Square(share) * (3 - 2 * share);
      Blend(runner.Answer(visit.wheel, visit.felt, visit.medium), weight, contact);
    }
    return contact;
  }

  Settings given_;
  Settings settings_;             // With the spacing that the set-up chose.
  std::unique_ptr<Soil> steady_;  // It is never set up, and answers until this one is.
  Material material_;
  double gravity_ = kEarthGravity;  // m/s².
  double whole_dt_ = 0;             // s; a step, after any split that the traits ask for.
  Surface surface_;
  std::optional<Memory> memory_;  // Once it is set up.
  uint64_t first_version_ = 1;    // Of the surface, when this map replaced the last.

  std::unique_ptr<Backend> backend_;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> given_up_ = false;  // The query under way.
};

}  // namespace
}  // namespace rodasolo::hybrid

namespace rodasolo {

std::unique_ptr<Soil> MakeHybridSoil(const hybrid::Settings& settings,
                                     std::unique_ptr<hybrid::Backend> backend) {
  if (backend == nullptr) backend = hybrid::MakeCpuBackend(settings.threads);
  return std::make_unique<hybrid::HybridSoil>(settings, std::move(backend));
}

}  // namespace rodasolo
