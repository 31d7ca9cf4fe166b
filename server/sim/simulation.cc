#include "sim/simulation.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/resource_limits.h"
#include "dynamics/placement.h"
#include "io/wire/deformation.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"
#include "sim/fallback_soil.h"
#include "sim/names.h"
#include "sim/out_of_bounds.h"
#include "sim/report.h"
#include "sim/rover_change.h"
#include "sim/simulation_parts.h"
#include "sim/speed_warning.h"

namespace rodasolo {
namespace {

absl::StatusOr<Timeline> BuildTimeline(const v1::Rover& rover, const RoverModel& model, double rate,
                                       const std::string& path,
                                       std::optional<std::string>& warning) {
  Timeline timeline;
  for (int i = 0; i < rover.commands_size(); ++i) {
    const v1::Command& command = rover.commands(i);
    const std::string item = ItemPath(path, "commands", i);
    if (i > 0 && command.time() <= rover.commands(i - 1).time()) {
      return Invalid(item, ".time is ", command.time(), "; it must be after the one before, ",
                     rover.commands(i - 1).time(), " (seconds), since each replaces the last");
    }
    RODASOLO_ASSIGN_OR_RETURN(Orders orders, Orders::Build(command, model, item));
    if (!warning) warning = TopSpeedWarning(model, orders, item);
    timeline.entries.emplace_back(std::ceil(command.time() * rate - 1e-6), std::move(orders));
  }
  return timeline;
}

absl::Status PlaceAtStart(const v1::Start& start, const Terrain& terrain, const std::string& path,
                          Rover& rover) {
  const Placement placement =
      SetDown(terrain, {start.x(), start.y()}, Radians(start.heading_deg()), rover);
  if (placement != Placement::kDone) {
    return Invalid(path, ".start is at (", start.x(), ", ", start.y(), "), where ",
                   placement == Placement::kNoGround
                       ? "there is no ground; move it onto the terrain"
                       : "the rover is partly in a wall; move it clear");
  }
  Motion& chassis = rover.state.chassis;
  chassis.position.z() += start.drop();
  chassis.linear_velocity = chassis.orientation * FromProto(start.velocity());
  chassis.angular_velocity = chassis.orientation * FromProto(start.angular_velocity());
  rover.UpdateKinematics();
  return absl::OkStatus();
}

std::shared_ptr<const SoilFiles> FilesOf(const v1::Soil& soil, const ResourceLimits& limits) {
  auto files = std::make_shared<SoilFiles>();
  GatherSoilFiles(soil, *files, limits);
  return files;
}

}  // namespace

absl::Status Simulation::Parts::Build(const Terrain* terrain, const ResourceLimits& limits) {
  const v1::Scenario& scenario = loaded.scenario;
  RODASOLO_ASSIGN_OR_RETURN(world, World::Build(loaded, limits, terrain));
  std::optional<std::string> speed_warning;  // The first; a fleet would repeat it.
  for (int i = 0; i < scenario.rovers_size(); ++i) {
    const std::string path = ItemPath("", "rovers", i);
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckCancelled(), path, " "));
    Rover& rover = world->rovers()[i];
    RODASOLO_ASSIGN_OR_RETURN(
        timelines.emplace_back(),
        BuildTimeline(scenario.rovers(i), *rover.model, rate(), path, speed_warning));
    RODASOLO_RETURN_IF_ERROR(
        PlaceAtStart(scenario.rovers(i).start(), world->terrain(), path, rover));
    starts.push_back(rover.state);
  }
  if (speed_warning) loaded.warnings.push_back(*std::move(speed_warning));
  if (!world->settings().rovers_collide) return absl::OkStatus();
  // Each pair costs time in every step.
  constexpr size_t kMaxNearPairs = 500'000;
  if (world->neighbours().HasMoreNearPairsThan(kMaxNearPairs, world->rovers())) {
    return Invalid("rovers has over ", kMaxNearPairs,
                   " pairs that start within reach of each other; give each its own start, or set "
                   "solver.rovers_collide to false");
  }
  WarnOfOverlaps();
  return absl::OkStatus();
}

void Simulation::Parts::WarnOfOverlaps() {
  const auto& pairs = world->neighbours().ExcuseOverlaps(world->rovers());
  if (pairs.empty()) return;
  const auto name = [&](int rover) { return world->rovers()[rover].model->name; };
  loaded.warnings.push_back(absl::StrCat(
      "rovers \"", name(pairs[0].first), "\" and \"", name(pairs[0].second), "\"",
      pairs.size() > 1 ? absl::StrCat(", and ", pairs.size() - 1, " more pairs,") : "",
      " start inside each other, so they pass through each other; give each its own start"));
}

absl::Status Simulation::Parts::ChangeSoil(
    std::unique_ptr<Soil> fresh, uint64_t new_epoch, const ResourceLimits& limits,
    const std::function<absl::Status(Soil&, const SoilTraits&)>& then) {
  // However this is left, Cancel must not find a soil that is gone.
  const auto forget = [this](Soil* /*arrived*/) {
    const std::scoped_lock lock(soil_mutex);
    arriving_soil = nullptr;
  };
  const std::unique_ptr<Soil, decltype(forget)> arrival(fresh.get(), forget);
  {
    const std::scoped_lock lock(soil_mutex);
    arriving_soil = fresh.get();
    if (cancelled) fresh->Cancel();
  }
  const uint64_t bytes = fresh->EstimateMemory(world->Setup(id, new_epoch, 1 / rate()));
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckMemory(bytes), "soil ", fresh->Name(), " "));
  RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits, SetUpSoil(*fresh, new_epoch));
  if (then) RODASOLO_RETURN_IF_ERROR(then(*fresh, traits));
  {
    const std::scoped_lock lock(soil_mutex);
    std::swap(soil, fresh);
  }
  ConnectSoil(traits);
  epoch = new_epoch;
  soil_awaits_jump = false;
  return absl::OkStatus();
}

absl::StatusOr<SoilTraits> Simulation::Parts::SetUpSoil(Soil& fresh, uint64_t new_epoch) const {
  absl::StatusOr<SoilTraits> traits = fresh.SetUp(world->Setup(id, new_epoch, 1 / rate()));
  RODASOLO_RETURN_IF_ERROR(Prefixed(traits.status(), "soil ", fresh.Name(), " "));
  return traits;
}

void Simulation::Parts::ConnectSoil(SoilTraits traits) {
  world->UseSoil(recorder != nullptr ? recorder->Tap(*soil) : *soil, traits);
}

void Simulation::Parts::Rewind() {
  step = 0;
  events = Events(starts.size());
  client_control.assign(starts.size(), {});
  soil_awaits_jump = false;
  for (size_t i = 0; i < starts.size(); ++i) {
    world->rovers()[i].state = starts[i];
    timelines[i].next = 0;
  }
  FollowTimelines();
  world->Restart(0, 1 / rate());
}

// It runs before the step that they are for, so that a client's command for that step wins.
void Simulation::Parts::FollowTimelines() {
  for (size_t i = 0; i < timelines.size(); ++i) {
    auto& [entries, next] = timelines[i];
    Rover& rover = world->rovers()[i];
    for (; next < entries.size() && entries[next].first <= static_cast<double>(step); ++next) {
      entries[next].second.Apply(*rover.model, rover.state);
      client_control[i] = {};
    }
  }
}

absl::StatusOr<int> Simulation::Parts::FindRover(const std::string& name,
                                                 const std::string& path) const {
  const std::span<const Rover> rovers = std::as_const(*world).rovers();
  const auto name_at = [&](int i) -> const std::string& { return rovers[i].model->name; };
  return FindName(name, static_cast<int>(rovers.size()), name_at, "rover", path + ".rover");
}

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::~Simulation() = default;

absl::StatusOr<std::unique_ptr<Simulation>> Simulation::Create(LoadedScenario scenario,
                                                               SoilFactory soils, std::string id,
                                                               const ResourceLimits& limits) {
  auto parts = std::make_unique<Parts>();
  parts->loaded = std::move(scenario);
  parts->soils = std::move(soils);
  parts->id = std::move(id);
  const SourceMap& source = parts->loaded.source;
  RODASOLO_RETURN_IF_ERROR(source.Locate(parts->Build(nullptr, limits)));
  absl::StatusOr<std::unique_ptr<Soil>> soil = parts->soils(parts->loaded.scenario.soil(), limits);
  RODASOLO_RETURN_IF_ERROR(source.Locate(soil.status()));
  parts->soil_files = FilesOf(parts->loaded.scenario.soil(), limits);
  RODASOLO_RETURN_IF_ERROR(parts->ChangeSoil(*std::move(soil), 0, limits, nullptr));
  parts->Rewind();
  return std::unique_ptr<Simulation>(new Simulation(std::move(parts)));
}

absl::Status Simulation::Step(const std::stop_token& stop) {
  Parts& parts = *parts_;
  absl::Status status =
      parts.world->Step({parts.epoch, parts.step}, parts.time(), 1 / parts.rate(), stop);
  if (status.ok()) {
    ++parts.step;
    parts.soil_awaits_jump = false;
    StopFallenRovers(*parts.world, parts.time());
    parts.events.Observe(*parts.world, parts.step, parts.rate());
    parts.FollowTimelines();
  } else {
    // A soil that was slow, or gave a bad answer, has had its query all the same.
    parts.soil_awaits_jump = parts.soil_awaits_jump && absl::IsUnavailable(status) &&
                             parts.world->interruption()->ticks == 0;
    // Errors count steps from 1, so that the first one's leaves the simulation at step 0.
    status = {status.code(), absl::StrCat("step ", parts.step + 1, ": ", status.message(),
                                          "; the simulation is still at step ", parts.step)};
  }
  parts.Record([&](v1::RecordingEntry& entry) { parts.recorder->EndStep(status, entry); });
  return status;
}

absl::Status Simulation::SetCommands(
    const google::protobuf::RepeatedPtrField<v1::RoverCommand>& commands, CommandKind kind) {
  std::vector<std::tuple<Rover*, Orders, const v1::Command*>> checked;
  for (int i = 0; i < commands.size(); ++i) {
    const v1::RoverCommand& command = commands[i];
    const std::string path = ItemPath("", "commands", i);
    if (command.command().has_time()) {
      return Invalid(path, ".command.time is for scenarios; a client's command starts at once");
    }
    std::span<Rover> rovers = parts_->world->rovers();
    if (!command.rover().empty()) {
      RODASOLO_ASSIGN_OR_RETURN(const int index, parts_->FindRover(command.rover(), path));
      rovers = rovers.subspan(index, 1);
    }
    if (checked.size() > 2 * parts_->starts.size() + 1000) {
      return Invalid(path, " is one too many; each replaces the last, so give a rover one");
    }
    for (Rover& rover : rovers) {
      RODASOLO_ASSIGN_OR_RETURN(Orders orders,
                                Orders::Build(command.command(), *rover.model, path + ".command"));
      checked.emplace_back(&rover, std::move(orders), &command.command());
    }
  }
  for (const auto& [rover, orders, command] : checked) {
    orders.Apply(*rover->model, rover->state);
    ClientControl& control = parts_->client_control[rover - parts_->world->rovers().data()];
    control.active = true;
    if (kind == CommandKind::kStanding) control.standing = *command;
  }
  parts_->Record(
      [&](v1::RecordingEntry& entry) { *entry.mutable_commands()->mutable_commands() = commands; });
  return absl::OkStatus();
}

absl::Status Simulation::HandBack() {
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  for (int i = 0; i < scenario().rovers_size(); ++i) {
    const ClientControl& control = parts_->client_control[i];
    if (!control.active) continue;
    const v1::Rover& rover = scenario().rovers(i);
    v1::RoverCommand& command = *commands.Add();
    command.set_rover(rover.name());
    if (control.standing) {
      *command.mutable_command() = *control.standing;
    } else if (const auto given = static_cast<int>(parts_->timelines[i].next); given > 0) {
      *command.mutable_command() = rover.commands(given - 1);
      command.mutable_command()->clear_time();
    }
  }
  if (commands.empty()) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(SetCommands(commands, CommandKind::kTemporary));
  for (ClientControl& control : parts_->client_control)
    control.active = control.standing.has_value();
  return absl::OkStatus();
}

absl::Status Simulation::SetState(
    const google::protobuf::RepeatedPtrField<v1::RoverChange>& changes) {
  const std::span<Rover> rovers = parts_->world->rovers();
  std::map<int, RoverState> changed;
  for (int i = 0; i < changes.size(); ++i) {
    const std::string path = ItemPath("", "rovers", i);
    int index = 0;
    if (!changes[i].rover().empty() || rovers.size() > 1) {
      RODASOLO_ASSIGN_OR_RETURN(index, parts_->FindRover(changes[i].rover(), path));
    }
    RoverState& state = changed.try_emplace(index, rovers[index].state).first->second;
    RODASOLO_RETURN_IF_ERROR(ApplyChange(changes[i], *rovers[index].model, path, state));
  }
  for (auto& [index, state] : changed) {
    rovers[index].state = std::move(state);
    rovers[index].ForgetContacts();
  }
  ++parts_->epoch;
  parts_->soil_awaits_jump = true;
  parts_->world->Restart(parts_->time(), 1 / parts_->rate());
  parts_->Record(
      [&](v1::RecordingEntry& entry) { *entry.mutable_set_state()->mutable_rovers() = changes; });
  return absl::OkStatus();
}

absl::Status Simulation::SetSoil(const v1::Soil& soil, const ResourceLimits& limits) {
  Parts& parts = *parts_;
  RODASOLO_RETURN_IF_ERROR(CheckSettings(soil, "soil"));
  v1::Soil filled = soil;
  if (filled.kind_case() == v1::Soil::KIND_NOT_SET) filled.mutable_rigid();
  FillDefaults(filled);
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> fresh, parts.soils(filled, limits));
  std::shared_ptr<const SoilFiles> files = FilesOf(filled, limits);
  RODASOLO_RETURN_IF_ERROR(parts.ChangeSoil(std::move(fresh), parts.epoch + 1, limits, nullptr));
  for (Rover& rover : parts.world->rovers()) rover.ForgetContacts();
  parts.world->Restart(parts.time(), 1 / parts.rate());
  *parts.loaded.scenario.mutable_soil() = std::move(filled);
  parts.soil_files = std::move(files);
  parts.RecordJump(&v1::RecordingEntry::mutable_set_soil);
  return absl::OkStatus();
}

absl::Status Simulation::Reset() {
  Parts& parts = *parts_;
  RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits, parts.SetUpSoil(*parts.soil, parts.epoch + 1));
  parts.ConnectSoil(traits);
  ++parts.epoch;
  parts.Rewind();
  parts.RecordJump(&v1::RecordingEntry::mutable_reset);
  return absl::OkStatus();
}

void Simulation::Cancel() {
  const std::scoped_lock lock(parts_->soil_mutex);
  parts_->cancelled = true;
  parts_->soil->Cancel();
  if (parts_->arriving_soil != nullptr) parts_->arriving_soil->Cancel();
}

void Simulation::ReadState(v1::SimulationState* out) const {
  ReadAllButMotion(out);
  for (int i = 0; i < out->rovers_size(); ++i) {
    ReportRover(world().rovers()[i], world().settings().gravity, world().terrain(), time(),
                out->mutable_rovers(i));
  }
}

void Simulation::ReadAllButMotion(v1::SimulationState* out) const {
  out->Clear();
  out->set_epoch(parts_->epoch);
  out->set_step(parts_->step);
  out->set_time(parts_->time());
  parts_->events.Report(world(), out);
  ReportFallback(*parts_->soil, out);
}

absl::StatusOr<Deformation> Simulation::ReadDeformation(uint64_t since) {
  absl::StatusOr<Deformation> changes = FlatIfNotShown(parts_->soil->ReadDeformation(since));
  RODASOLO_RETURN_IF_ERROR(Prefixed(changes.status(), "soil ", SoilName(), " "));
  return changes;
}

Scene Simulation::MakeScene() const { return Scene(*parts_->world); }

uint64_t Simulation::step() const { return parts_->step; }
uint64_t Simulation::epoch() const { return parts_->epoch; }
double Simulation::time() const { return parts_->time(); }
bool Simulation::FollowsClient(int rover) const { return parts_->client_control[rover].active; }
std::string Simulation::SoilName() const { return parts_->soil->Name(); }
SoilLatency Simulation::soil_latency() const { return parts_->soil->Latency(); }
const World& Simulation::world() const { return *parts_->world; }
const Events& Simulation::events() const { return parts_->events; }
const Surface& Simulation::surface() const { return parts_->world->terrain().surface(); }
const v1::Scenario& Simulation::scenario() const { return parts_->loaded.scenario; }
const std::vector<std::string>& Simulation::warnings() const { return parts_->loaded.warnings; }

}  // namespace rodasolo
