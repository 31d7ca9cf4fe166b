#include "sim/recording/resimulation.h"

#include <utility>

#include "base/error.h"
#include "io/snapshot/answers.h"
#include "io/snapshot/build.h"
#include "io/wire/setup.h"

namespace rodasolo {

class Resimulation::Playback final : public Soil {
 public:
  explicit Playback(Resimulation& rerun) : rerun_(rerun) {}

  std::string Name() const override { return rerun_.from_.soil.traits().name(); }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    return TraitsFromProto(rerun_.from_.soil.traits());
  }

  absl::Status Restore(const std::string& /*saved*/, uint64_t /*epoch*/) override {
    return absl::OkStatus();
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    const auto& answers = rerun_.entry_->step().answers();
    if (rerun_.answers_used_ < answers.size()) {
      const v1::RecordedAnswer& answer = answers[rerun_.answers_used_++];
      if (answer.substep() == query.id.substep && answer.attempt() == query.id.attempt &&
          answer.dt() == query.dt) {
        return PlayAnswer(answer, query, contacts);
      }
    }
    rerun_.strayed_ = true;
    return absl::NotFoundError("was not asked this");
  }

 private:
  Resimulation& rerun_;
};

Resimulation::Resimulation(Snapshot start)
    : from_(std::move(start)), same_build_(IsThisBuild(from_.header.build())) {}

absl::StatusOr<std::unique_ptr<Resimulation>> Resimulation::From(Snapshot start) {
  std::unique_ptr<Resimulation> rerun(new Resimulation(std::move(start)));
  const SoilFactory playback = [self = rerun.get()](const v1::Soil& /*soil*/,
                                                    const ResourceLimits& /*limits*/) {
    return std::make_unique<Playback>(*self);
  };
  absl::StatusOr<std::unique_ptr<Simulation>> resumed =
      Simulation::Resume(rerun->from_, playback, "replay", ResourceLimits::Unlimited());
  RODASOLO_RETURN_IF_ERROR(Prefixed(resumed.status(), "cannot be replayed: "));
  rerun->simulation_ = *std::move(resumed);
  return rerun;
}

absl::Status Resimulation::Check(const v1::RecordingEntry& entry) {
  entry_ = &entry;
  RODASOLO_RETURN_IF_ERROR(entry.has_step() ? DoStep() : Do());
  return CheckOutcome();
}

absl::Status Resimulation::Do() {
  absl::Status status;
  if (entry_->has_commands()) status = simulation_->SetCommands(entry_->commands().commands());
  if (entry_->has_set_state()) status = simulation_->SetState(entry_->set_state().rovers());
  if (entry_->has_set_soil()) status = Jump(entry_->set_soil());
  if (entry_->has_reset()) status = Jump(entry_->reset());
  if (entry_->has_restore()) status = Jump(entry_->restore());
  return Prefixed(status, "cannot be replayed past step ", simulation_->step(), ": ");
}

absl::Status Resimulation::DoStep() {
  answers_used_ = 0;
  const absl::Status status = simulation_->Step();
  const v1::RecordedStep& step = entry_->step();
  if (strayed_ || answers_used_ != step.answers_size()) {
    return Differs("the soil was asked for other substeps or attempts");
  }
  if (status.ok() != step.has_failure()) return absl::OkStatus();
  return Differs(status.ok() ? "it failed then, and does not now"
                             : absl::StrCat("it fails now (", status.message(), ")"));
}

absl::Status Resimulation::Jump(const v1::RecordedJump& jump) {
  from_.soil = jump.soil();
  from_.state = jump.state();
  return simulation_->Restore(from_, ResourceLimits::Unlimited()).status();
}

absl::Status Resimulation::CheckOutcome() {
  if (simulation_->step() != entry_->steps_done()) {
    return Differs(absl::StrCat("the replay is at step ", simulation_->step()));
  }
  if (simulation_->StateHash() != entry_->state_hash()) {
    return Differs("the rovers' state has other bits");
  }
  // Another release may report more or less of the same motion.
  if (!same_build_ || !entry_->has_state()) return absl::OkStatus();
  const v1::SimulationState& stored = entry_->state();
  simulation_->ReadState(&state_);
  // The answers do not say who gave them, nor the entries how often the soil was set up.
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
