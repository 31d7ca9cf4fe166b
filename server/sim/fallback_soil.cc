#include "sim/fallback_soil.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "boundary/answer.h"

namespace rodasolo {
namespace {

constexpr const char* kFallbackPath = "soil.remote.fallback";

// Traits are fixed at set-up, so they must suit both soils. `takes_bodies` and `flattens_tyres`
// stay the solver's, so that naming a fallback does not change a run in which the solver never
// fails.
absl::StatusOr<SoilTraits> CombineTraits(SoilTraits solver, const SoilTraits& fallback) {
  if (solver.owns_geometry) {
    return Invalid(
        "owns the geometry, so a fallback would have no ground to answer for; remove "
        "soil.remote.fallback");
  }
  if (solver.holds_suspension != fallback.holds_suspension) {
    return Invalid(solver.holds_suspension ? "holds" : "does not hold",
                   " the suspension, unlike its fallback; make soil.remote.fallback ",
                   solver.holds_suspension ? "`prototype`" : "another soil, such as `bekker`");
  }
  solver.partial_queries = solver.AcceptsPartialQueries() && fallback.AcceptsPartialQueries();
  solver.memory = std::max(solver.memory, fallback.memory);
  if (fallback.max_dt && !(solver.max_dt && solver.max_dt < fallback.max_dt)) {
    solver.max_dt = fallback.max_dt;
  }
  return solver;
}

std::string NameIn(const SoilSetup& setup, const ContactResult& contact) {
  const auto name = [&](const char* kind, const auto& shapes, uint32_t id) {
    const auto shape = std::ranges::find(shapes, id, [](const auto& each) { return each.id; });
    return shape == shapes.end() ? NameById(contact) : absl::StrCat(kind, " \"", shape->name, "\"");
  };
  return contact.body_id ? name("body", setup.bodies, *contact.body_id)
                         : name("wheel", setup.wheels, contact.wheel_id);
}

class FallbackSoil final : public Soil {
 public:
  FallbackSoil(std::unique_ptr<Soil> solver, std::unique_ptr<Soil> fallback, FallbackLog log)
      : solver_(std::move(solver)), fallback_(std::move(fallback)), log_(std::move(log)) {}

  const v1::Fallback* failover() const { return failover_ ? &*failover_ : nullptr; }

  std::string Name() const override { return solver_->Name(); }
  bool IsRemote() const override { return true; }
  uint64_t EstimateMemory(const SoilSetup& setup) const override {
    return fallback_->EstimateMemory(setup);
  }
  // SetUp calls the solver, even after a failover.
  SoilLatency Latency() const override { return std::max(solver_->Latency(), active().Latency()); }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    // The solver goes first: if it is still unavailable, the fallback keeps its state.
    RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits, solver_->SetUp(setup));
    const absl::StatusOr<SoilTraits> fallback = fallback_->SetUp(setup);
    RODASOLO_RETURN_IF_ERROR(BlameFallback(fallback.status()));
    setup_ = setup;
    fallback_takes_bodies_ = fallback->takes_bodies;
    friction_of_body_.clear();
    for (const ColliderShape& body : setup.bodies) friction_of_body_[body.id] = body.friction;
    Switch(std::nullopt);
    return CombineTraits(traits, *fallback);
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    if (cancelled_) return absl::CancelledError("was cancelled");
    if (!failover_) {
      const size_t before = contacts.size();
      absl::Status status = solver_->QueryWheelContact(query, contacts);
      // Without a set-up, there is no simulation state in which to report a failover.
      if (!setup_ || absl::IsCancelled(status)) return status;
      // The step also checks the answer, but too late to ask the fallback.
      const auto name_of = [this](const ContactResult& contact) {
        return NameIn(*setup_, contact);
      };
      if (status.ok()) status = CheckAnswer(query, std::span(contacts).subspan(before), name_of);
      if (status.ok()) return status;
      contacts.resize(before);
      FailOver(query.id.step, status);
    }
    ContactQuery for_fallback = query;
    if (!fallback_takes_bodies_) {
      for (const BodyState& body : query.bodies) AnswerAsRigidGround(body, contacts);
      for_fallback.bodies = {};
    }
    return BlameFallback(fallback_->QueryWheelContact(for_fallback, contacts));
  }

  // The format is the Fallback message's length, a colon, that message, and the soil's state.
  absl::StatusOr<std::string> Save() override {
    RODASOLO_ASSIGN_OR_RETURN(const std::string state, active().Save());
    const std::string header = failover_ ? failover_->SerializeAsString() : "";
    return absl::StrCat(header.size(), ":", header, state);
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    size_t length = 0;
    const auto [colon, error] = std::from_chars(saved.data(), saved.data() + saved.size(), length);
    const size_t start = colon - saved.data() + 1;
    v1::Fallback failover;
    if (!setup_ || error != std::errc() || *colon != ':' || length > saved.size() - start ||
        !failover.ParseFromString(saved.substr(start, length))) {
      return Invalid("cannot take that saved state, which is not of a solver with a fallback");
    }
    const std::string state = saved.substr(start + length);
    if (length > 0) {
      RODASOLO_RETURN_IF_ERROR(BlameFallback(fallback_->Restore(state, epoch)));
      Switch(std::move(failover));
      return absl::OkStatus();
    }
    RODASOLO_RETURN_IF_ERROR(solver_->Restore(state, epoch));
    Switch(std::nullopt);
    setup_->epoch = epoch;
    return BlameFallback(fallback_->SetUp(*setup_).status());
  }

  absl::StatusOr<Deformation> ReadDeformation(uint64_t since) override {
    const uint64_t own = since > version_offset_ ? since - version_offset_ : 0;
    RODASOLO_ASSIGN_OR_RETURN(Deformation changes, active().ReadDeformation(own));
    changes.whole = changes.whole || own == 0;
    changes.version += version_offset_;
    highest_version_ = std::max(highest_version_, changes.version);
    return changes;
  }

  void Cancel() override {
    cancelled_ = true;
    solver_->Cancel();
    fallback_->Cancel();
  }

 private:
  Soil& active() const { return failover_ ? *fallback_ : *solver_; }

  absl::Status BlameFallback(const absl::Status& status) const {
    if (status.ok()) return status;
    return Prefixed(status, "has the fallback ", fallback_->Name(), ", which failed: ");
  }

  void AnswerAsRigidGround(const BodyState& body, std::vector<ContactResult>& contacts) {
    const auto answer = [&](Ground ground) {
      if (!ground.friction) ground.friction = friction_of_body_[body.id];
      contacts.push_back({.rigid = ground, .body_id = body.id});
    };
    if (body.ground) answer(*body.ground);
    for (const Ground& ground : body.more_ground) answer(ground);
  }

  void FailOver(uint64_t step, const absl::Status& failure) {
    v1::Fallback failover;
    failover.set_since_step(step);
    failover.set_soil(fallback_->Name());
    failover.set_reason(absl::StrCat("soil ", Name(), " ", failure.message()));
    log_(absl::StrCat(setup_->simulation, " falls back to soil ", failover.soil(), " from step ",
                      step, ": ", failover.reason()));
    Switch(std::move(failover));
  }

  void Switch(std::optional<v1::Fallback> failover) {
    failover_ = std::move(failover);
    version_offset_ = highest_version_;
  }

  const std::unique_ptr<Soil> solver_;
  const std::unique_ptr<Soil> fallback_;
  const FallbackLog log_;
  std::atomic<bool> cancelled_ = false;
  std::optional<SoilSetup> setup_;
  bool fallback_takes_bodies_ = false;
  std::map<uint32_t, double> friction_of_body_;  // By id.
  std::optional<v1::Fallback> failover_;
  // Offsets the deformation's version, so that a version from one soil never matches the other's.
  uint64_t version_offset_ = 0;
  uint64_t highest_version_ = 0;
};

}  // namespace

SoilFactory WithFallbacks(SoilFactory soils, FallbackLog log) {
  return [soils = std::move(soils), log = std::move(log)](
             const v1::Soil& soil,
             const ResourceLimits& limits) -> absl::StatusOr<std::unique_ptr<Soil>> {
    if (!soil.remote().has_fallback()) return soils(soil, limits);
    if (soil.remote().fallback().has_remote()) {
      return InvalidField(kFallbackPath,
                          " is another solver; it must be built in, such as {bekker: {}}");
    }
    RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> solver, soils(soil, limits));
    absl::StatusOr<std::unique_ptr<Soil>> fallback = soils(soil.remote().fallback(), limits);
    if (!fallback.ok()) {
      FieldError error = FieldError::From(fallback.status());
      if (error.path.empty()) return AtField(fallback.status(), kFallbackPath, ": ");
      error.path.replace(0, std::string_view("soil").size(), kFallbackPath);
      return error.ToStatus();
    }
    return std::make_unique<FallbackSoil>(std::move(solver), *std::move(fallback), log);
  };
}

const v1::Fallback* FallbackOf(const Soil& soil) {
  const auto* with_fallback = dynamic_cast<const FallbackSoil*>(&soil);
  return with_fallback == nullptr ? nullptr : with_fallback->failover();
}

}  // namespace rodasolo
