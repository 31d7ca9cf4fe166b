#include "soil/bekker/soil.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "soil/bekker/bodies/solver.h"
#include "soil/bekker/memory.h"
#include "soil/rigid.h"
#include "soil/saved/archive.h"

namespace rodasolo {
namespace {

// The surface for display: the earthworks and the ruts, plus the imprint of each wheel and body.
class SurfaceView {
 public:
  explicit SurfaceView(double cell) : shown_(cell) {}

  // It must be given the same memory each time.
  void Update(const BekkerMemory& memory) {
    RutMap imprints(shown_.cell());
    for (const WheelMemory& wheel : memory.wheels) ApplyStamp(ImprintOf(wheel.committed), imprints);

    RutMap pressed(shown_.cell());
    for (const auto& [id, link] : memory.bodies.links) {
      for (const auto& [cell, depth] : link.imprint) {
        pressed.Set(cell, {std::max(pressed.At(cell).depth, depth)});
      }
    }

    std::set<RutMap::Index> stale = std::exchange(imprinted_, {});
    for (const auto& [index, tile] : imprints.Tiles()) imprinted_.insert(index);
    for (const auto& [index, tile] : pressed.Tiles()) imprinted_.insert(index);
    stale.insert(imprinted_.begin(), imprinted_.end());
    for (const auto& [index, tile] : memory.map.Tiles(map_version_)) stale.insert(index);
    map_version_ = memory.map.version();
    if (memory.earthworks) {
      const RutMap& earth = memory.earthworks->map;
      for (const auto& [index, tile] : earth.Tiles(earth_version_)) stale.insert(index);
      earth_version_ = earth.version();
    }

    for (const RutMap::Index& index : stale) {
      RutMap::Tile tile = memory.map.TileAt(index);
      const RutMap::Tile imprint = imprints.TileAt(index);
      const RutMap::Tile under_bodies = pressed.TileAt(index);
      const RutMap::Tile earth =
          memory.earthworks ? memory.earthworks->map.TileAt(index) : RutMap::Tile{};
      for (size_t i = 0; i < tile.size(); i += 2) {
        if (imprint[i] > 0) tile[i] = std::max(tile[i], imprint[i]);
        tile[i] = static_cast<int16_t>(
            std::clamp(tile[i] + under_bodies[i] + earth[i], -INT16_MAX, INT16_MAX));
      }
      if (tile != shown_.TileAt(index)) shown_.SetTile(index, tile);
    }
  }

  const RutMap& map() const { return shown_; }

 private:
  RutMap shown_;
  uint64_t map_version_ = 0;           // The memory's map version at the last update.
  uint64_t earth_version_ = 0;         // The same, of its earthworks.
  std::set<RutMap::Index> imprinted_;  // The tiles that had a wheel or a body on them.
};

double CellFor(const SoilSetup& setup) {
  double cell = 0.02;
  for (const WheelShape& wheel : setup.wheels) cell = std::min(cell, wheel.radius / 2);
  return std::max(cell, 0.001);
}

class BekkerSoil final : public Soil {
 public:
  explicit BekkerSoil(BekkerSettings settings)
      : settings_(std::move(settings)), materials_(MaterialsUnder(kEarthGravity)) {}

  std::string Name() const override { return "bekker"; }
  SoilLatency Latency() const override { return SoilLatency::kFast; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    std::vector<Material> materials = MaterialsUnder(setup.gravity);
    BekkerMemory memory{RutMap(settings_.cell.value_or(CellFor(setup)))};
    for (const WheelShape& wheel : setup.wheels) {
      for (const Material& material : materials) {
        RODASOLO_RETURN_IF_ERROR(Prefixed(material.CheckWidth(wheel.width), "cannot carry wheel \"",
                                          wheel.name, "\": "));
      }
      memory.Wheel(wheel.id);
    }
    materials_ = std::move(materials);
    bodies_.reset();
    if (!setup.bodies.empty()) bodies_.emplace(setup, materials_, settings_.map);
    Replace(std::move(memory));
    step_dt_ = setup.dt;
    return SoilTraits{.memory = SoilMemory::kRollback,
                      .partial_queries = true,
                      .takes_bodies = true,
                      .flattens_tyres = true};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) {
      const absl::Status status = MaterialAt(wheel).CheckWidth(wheel.width);
      if (!status.ok()) return Prefixed(status, "cannot carry wheel ", wheel.id, ": ");
    }
    const double dt = query.dt > 0 ? query.dt : step_dt_;
    if (!bodies_ && !query.bodies.empty()) {
      return Invalid("got body ", query.bodies[0].id, ", but no set-up has given its shape");
    }
    if (memory_) {
      if (!(dt > 0)) return Invalid("needs the query's dt; it must be above 0 (seconds)");
      RODASOLO_ASSIGN_OR_RETURN(const bool commits, memory_->Begin(query.id));
      if (bodies_) bodies_->Begin(commits, dt, *memory_);
    }
    for (const WheelState& wheel : query.wheels) {
      if (memory_) {
        const WheelState* reshaped = bodies_ && memory_->earthworks
                                         ? bodies_->OnEarthworks(wheel, query.bodies, *memory_)
                                         : nullptr;
        AppendContact(reshaped != nullptr ? *reshaped : wheel, dt, contacts);
      } else if (wheel.ground) {
        SteadyContact(MaterialAt(wheel), wheel, contacts.emplace_back(wheel.id));
      } else {
        contacts.push_back({.wheel_id = wheel.id, .sinkage = -wheel.radius, .in_contact = false});
      }
    }
    for (const BodyState& body : query.bodies) {
      RODASOLO_RETURN_IF_ERROR(bodies_->Answer(body, dt, *memory_, contacts));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override {
    if (!memory_) return std::string();
    return SaveSoilState("bekker", *memory_);
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    if (!memory_) {
      return saved.empty() ? absl::OkStatus()
                           : absl::FailedPreconditionError("must be set up before it is restored");
    }
    RODASOLO_ASSIGN_OR_RETURN(auto memory, LoadSoilState<BekkerMemory>("bekker", saved, epoch));
    if (settings_.cell && memory.map.cell() != *settings_.cell) {
      return Invalid("the saved soil has cells of ", memory.map.cell(), " m, and this one of ",
                     *settings_.cell, " m; give soil.bekker.cell the same value");
    }
    Replace(std::move(memory));
    return absl::OkStatus();
  }

  absl::StatusOr<Deformation> ReadDeformation(uint64_t since) override {
    if (!memory_) return Deformation{};
    view_.Update(*memory_);
    const uint64_t version = first_version_ + view_.map().version();
    const bool whole = since < first_version_ || since > version;
    return Deformation{version, whole,
                       view_.map().ChangedSince(whole ? 0 : since - first_version_)};
  }

 private:
  void AppendContact(const WheelState& wheel, double dt, std::vector<ContactResult>& contacts) {
    const Material& material = MaterialAt(wheel);
    WheelMemory& memory = memory_->Wheel(wheel.id);
    memory.queried = true;
    if (const std::optional<double> friction = HardGroundFriction(material, wheel)) {
      memory.pending = {.ground_shift = memory.committed.ground_shift};
      AppendRigidContacts(wheel, *friction, contacts);
      return;
    }
    memory.pending = memory.committed;
    AdvanceFootprint({material, memory_->map, wheel, dt, memory_->new_epoch}, memory.pending,
                     contacts.emplace_back(wheel.id));
  }

  void Replace(BekkerMemory memory) {
    if (memory_) first_version_ += view_.map().version() + 1;
    view_ = SurfaceView(memory.map.cell());
    memory_ = std::move(memory);
  }

  std::vector<Material> MaterialsUnder(double gravity) const {
    std::vector<Material> materials;
    materials.reserve(settings_.soils.size());
    for (const BekkerParameters& soil : settings_.soils) materials.emplace_back(soil, gravity);
    return materials;
  }

  const Material& MaterialAt(const WheelState& wheel) const {
    return materials_[settings_.map.At(wheel.position.head<2>())];
  }

  BekkerSettings settings_;
  std::vector<Material> materials_;
  std::optional<BekkerMemory> memory_;        // Once it is set up.
  std::optional<bekker::BodySolver> bodies_;  // If the set-up has any.
  SurfaceView view_{1};                       // Of that memory.
  double step_dt_ = 0;                        // s.
  uint64_t first_version_ = 1;                // The surface's version when this map was created.
};

}  // namespace

int SoilMap::At(const Vec2& point) const {
  const Vec2 place = (point - corner).cwiseQuotient(pixel);
  if (!(place.x() >= 0 && place.x() < columns && place.y() >= 0 && place.y() < rows)) return 0;
  return soils[static_cast<size_t>(place.y()) * columns + static_cast<size_t>(place.x())];
}

std::unique_ptr<Soil> MakeBekkerSoil(BekkerSettings settings) {
  return std::make_unique<BekkerSoil>(std::move(settings));
}

}  // namespace rodasolo
