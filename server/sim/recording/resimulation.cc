#include "sim/recording/resimulation.h"

#include <utility>

#include "base/error.h"
#include "io/snapshot/answers.h"
#include "io/snapshot/build.h"
#include "io/wire/setup.h"

namespace rodasolo {

const v1::RecordedJump* SavedStateOf(const v1::RecordingEntry& entry) {
  if (entry.has_reset()) return &entry.reset();
  if (entry.has_restore()) return &entry.restore();
  return entry.has_set_soil() ? &entry.set_soil() : nullptr;
}

class Resimulation::Playback final : public Soil {
 public:
  explicit Playback(Resimulation& owner) : owner_(owner) {}

  std::string Name() const override { return owner_.from_.soil.traits().name(); }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    return TraitsFromProto(owner_.from_.soil.traits());
  }

  absl::Status Restore(const std::string& /*saved*/, uint64_t /*epoch*/) override {
    return absl::OkStatus();
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    const v1::RecordedStep& step = owner_.entry_->step();
    if (owner_.answers_used_ < step.answers_size()) {
      const v1::RecordedAnswer& answer = step.answers(owner_.answers_used_++);
      if (answer.substep() == query.id.substep && answer.attempt() == query.id.attempt &&
          answer.dt() == query.dt) {
        return PlayAnswer(answer, query, contacts);
      }
    } else if (static_cast<absl::StatusCode>(step.failure().code()) ==
               absl::StatusCode::kCancelled) {
      return absl::CancelledError();  // The step was cancelled before it made this query.
    }
    owner_.unexpected_query_ = true;
    return absl::NotFoundError("has no recorded answer for this query");
  }

 private:
  Resimulation& owner_;
};

Resimulation::Resimulation(Snapshot start)
    : from_(std::move(start)), same_build_(IsThisBuild(from_.header.build())) {}

absl::StatusOr<std::unique_ptr<Resimulation>> Resimulation::From(Snapshot start) {
  std::unique_ptr<Resimulation> self(new Resimulation(std::move(start)));
  const SoilFactory playback = [owner = self.get()](const v1::Soil& /*soil*/,
                                                    const ResourceLimits& /*limits*/) {
    return std::make_unique<Playback>(*owner);
  };
  absl::StatusOr<std::unique_ptr<Simulation>> resumed =
      Simulation::Resume(self->from_, playback, "replay", ResourceLimits::Unlimited());
  RODASOLO_RETURN_IF_ERROR(Prefixed(resumed.status(), "cannot be replayed: "));
  self->simulation_ = *std::move(resumed);
  return self;
}

absl::Status Resimulation::Check(const v1::RecordingEntry& entry) {
  entry_ = &entry;
  RODASOLO_RETURN_IF_ERROR(entry.has_step() ? Step() : ApplyChange());
  return CheckOutcome();
}

absl::Status Resimulation::ApplyChange() {
  absl::Status status;
  if (entry_->has_commands()) status = simulation_->SetCommands(entry_->commands().commands());
  if (entry_->has_set_state()) status = simulation_->SetState(entry_->set_state().rovers());
  if (const v1::RecordedJump* saved = SavedStateOf(*entry_)) {
    from_.soil = saved->soil();
    from_.state = saved->state();
    status = simulation_->Restore(from_, ResourceLimits::Unlimited()).status();
  }
  return Prefixed(status, "cannot be replayed past step ", simulation_->step(), ": ");
}

absl::Status Resimulation::Step() {
  answers_used_ = 0;
  const absl::Status status = simulation_->Step();
  const v1::RecordedStep& step = entry_->step();
  if (unexpected_query_ || answers_used_ != step.answers_size()) {
    return Differs("the soil was asked for different substeps or attempts");
  }
  if (status.ok() != step.has_failure()) return absl::OkStatus();
  return Differs(status.ok() ? "the step succeeds, but failed in the recording"
                             : absl::StrCat("the step fails (", status.message(), ")"));
}

absl::Status Resimulation::CheckOutcome() {
  if (simulation_->step() != entry_->steps_done()) {
    return Differs(absl::StrCat("the replay is at step ", simulation_->step()));
  }
  if (simulation_->StateHash() != entry_->state_hash()) {
    return Differs("the rovers' state hash is different");
  }
  // Another release may report different fields for the same motion.
  if (!same_build_ || !entry_->has_state()) return absl::OkStatus();
  const v1::SimulationState& stored = entry_->state();
  simulation_->ReadState(&state_);
  // A resimulation has its own epochs, and cannot tell which soil gave an answer.
  state_.set_epoch(stored.epoch());
  if (stored.has_fallback()) *state_.mutable_fallback() = stored.fallback();
  if (state_.SerializeAsString() == stored.SerializeAsString()) return absl::OkStatus();
  return Differs("the stored state is not that of the rovers");
}

absl::Status Resimulation::Differs(const std::string& how) const {
  const uint64_t step = entry_->steps_done() + (entry_->step().has_failure() ? 1 : 0);
  return absl::FailedPreconditionError(
      absl::StrCat("differs from its replay first at step ", step, ": ", how));
}

}  // namespace rodasolo
