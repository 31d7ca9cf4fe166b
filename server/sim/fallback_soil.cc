#include "sim/fallback_soil.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <optional>
#include <utility>

#include "base/error.h"
#include "boundary/answer.h"

namespace rodasolo {
namespace {

using FallbackLog = std::function<void(const std::string&)>;

// A run keeps the traits that it began with, so they must suit both soils.
absl::StatusOr<SoilTraits> TraitsForBoth(SoilTraits solver, const SoilTraits& standby) {
  if (solver.owns_geometry) {
    return Invalid(
        "owns the geometry, so a fallback would have no ground to answer for; remove "
        "soil.remote.fallback");
  }
  if (solver.holds_suspension != standby.holds_suspension) {
    return Invalid(solver.holds_suspension ? "holds" : "does not hold",
                   " the suspension, unlike its fallback; make soil.remote.fallback ",
                   solver.holds_suspension ? "`prototype`" : "another soil, such as `bekker`");
  }
  solver.partial_queries = solver.AcceptsPartialQueries() && standby.AcceptsPartialQueries();
  solver.memory = std::max(solver.memory, standby.memory);
  if (standby.max_dt && !(solver.max_dt && solver.max_dt < standby.max_dt)) {
    solver.max_dt = standby.max_dt;
  }
  return solver;
}

class FallbackSoil final : public Soil {
 public:
  FallbackSoil(std::unique_ptr<Soil> solver, std::unique_ptr<Soil> standby, FallbackLog log)
      : solver_(std::move(solver)), standby_(std::move(standby)), log_(std::move(log)) {}

  const v1::Fallback* fallback() const { return fallback_ ? &*fallback_ : nullptr; }

  std::string Name() const override { return solver_->Name(); }
  bool IsRemote() const override { return true; }
  uint64_t EstimateMemory(const SoilSetup& setup) const override {
    return standby_->EstimateMemory(setup);
  }
  // A set-up goes to the solver, even once the standby has taken over.
  SoilLatency Latency() const override { return std::max(solver_->Latency(), active().Latency()); }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    // The solver first: if it is still away, a run that has fallen back goes on as it was.
    RODASOLO_ASSIGN_OR_RETURN(const SoilTraits traits, solver_->SetUp(setup));
    const absl::StatusOr<SoilTraits> standby = standby_->SetUp(setup);
    RODASOLO_RETURN_IF_ERROR(OfStandby(standby.status()));
    setup_ = setup;
    Switch(std::nullopt);
    return TraitsForBoth(traits, *standby);
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    if (cancelled_) return absl::CancelledError("was cancelled");
    if (!fallback_) {
      const size_t before = contacts.size();
      absl::Status status = solver_->QueryWheelContact(query, contacts);
      // With no simulation, there is no state in which to say who answered.
      if (!setup_ || absl::IsCancelled(status)) return status;
      // A step would refuse it too, when it is too late to ask the fallback.
      const auto name_of = [this](uint32_t id) {
        const auto wheel = std::ranges::find(setup_->wheels, id, &WheelShape::id);
        return wheel == setup_->wheels.end() ? absl::StrCat(id) : '"' + wheel->name + '"';
      };
      if (status.ok())
        status = CheckAnswer(query.wheels, std::span(contacts).subspan(before), name_of);
      if (status.ok()) return status;
      contacts.resize(before);
      TakeOver(query.id.step, status);
    }
    return OfStandby(standby_->QueryWheelContact(query, contacts));
  }

  // The length of the Fallback message, a colon, that message, and the active soil's state.
  absl::StatusOr<std::string> Save() override {
    RODASOLO_ASSIGN_OR_RETURN(const std::string state, active().Save());
    const std::string head = fallback_ ? fallback_->SerializeAsString() : "";
    return absl::StrCat(head.size(), ":", head, state);
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    size_t length = 0;
    const auto [colon, error] = std::from_chars(saved.data(), saved.data() + saved.size(), length);
    const size_t start = colon - saved.data() + 1;
    v1::Fallback fallback;
    if (!setup_ || error != std::errc() || *colon != ':' || length > saved.size() - start ||
        !fallback.ParseFromString(saved.substr(start, length))) {
      return Invalid("cannot take that saved state, which is not of a solver with a fallback");
    }
    const std::string state = saved.substr(start + length);
    if (length > 0) {
      RODASOLO_RETURN_IF_ERROR(OfStandby(standby_->Restore(state, epoch)));
      Switch(std::move(fallback));
      return absl::OkStatus();
    }
    RODASOLO_RETURN_IF_ERROR(solver_->Restore(state, epoch));
    Switch(std::nullopt);
    setup_->epoch = epoch;
    return OfStandby(standby_->SetUp(*setup_).status());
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
    standby_->Cancel();
  }

 private:
  Soil& active() const { return fallback_ ? *standby_ : *solver_; }

  absl::Status OfStandby(const absl::Status& status) const {
    if (status.ok()) return status;
    return Prefixed(status, "has the fallback ", standby_->Name(), ", which failed: ");
  }

  void TakeOver(uint64_t step, const absl::Status& failure) {
    v1::Fallback fallback;
    fallback.set_since_step(step);
    fallback.set_soil(standby_->Name());
    fallback.set_reason(absl::StrCat("soil ", Name(), " ", failure.message()));
    log_(absl::StrCat(setup_->simulation, " falls back to soil ", fallback.soil(), " from step ",
                      step, ": ", fallback.reason()));
    Switch(std::move(fallback));
  }

  void Switch(std::optional<v1::Fallback> fallback) {
    fallback_ = std::move(fallback);
    version_offset_ = highest_version_;
  }

  const std::unique_ptr<Soil> solver_;
  const std::unique_ptr<Soil> standby_;
  const FallbackLog log_;
  std::atomic<bool> cancelled_ = false;
  std::optional<SoilSetup> setup_;
  std::optional<v1::Fallback> fallback_;
  // The two soils number their surfaces apart, and a reader's version of one must not fit the
  // other.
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
      return Invalid(
          "soil.remote.fallback is another solver; it must be built in, such as {bekker: {}}");
    }
    RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> solver, soils(soil, limits));
    absl::StatusOr<std::unique_ptr<Soil>> standby = soils(soil.remote().fallback(), limits);
    if (!standby.ok()) {
      FieldError error = FieldError::From(standby.status());
      if (error.path.empty()) return AtField(standby.status(), "soil.remote.fallback", ": ");
      error.path.replace(0, std::string_view("soil").size(), "soil.remote.fallback");
      return error.ToStatus();
    }
    return std::make_unique<FallbackSoil>(std::move(solver), *std::move(standby), log);
  };
}

const v1::Fallback* FallbackOf(const Soil& soil) {
  const auto* with_fallback = dynamic_cast<const FallbackSoil*>(&soil);
  return with_fallback == nullptr ? nullptr : with_fallback->fallback();
}

}  // namespace rodasolo
