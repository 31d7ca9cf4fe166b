#include "net/remote_soil/remote_soil.h"

#include <functional>
#include <thread>
#include <utility>

#include "base/error.h"
#include "io/wire/contact.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "net/remote_soil/remote_surface.h"
#include "net/remote_soil/solver_call.h"
#include "net/remote_soil/solver_link.h"
#include "service/soil/attached_solvers.h"

namespace rodasolo {
namespace {

// In seconds. A solver that misses the call keeps the simulation, so this must outlast a pause such
// as garbage collection. It is shorter than StopGrace, so a frozen solver cannot force an exit.
constexpr double kTearDownTimeout = 4;
constexpr std::chrono::milliseconds kRetryPause{20};

absl::Status LostState(const char* how) {
  return absl::DataLossError(
      absl::StrCat("lost its state: ", how,
                   " (reset the simulation, restore a snapshot, or set its soil again)"));
}

class RemoteSoilProxy final : public Soil {
 public:
  using LinkMaker = std::function<std::unique_ptr<SolverLink>(std::stop_token)>;

  RemoteSoilProxy(std::string name, const LinkMaker& make_link, v1::RemoteSoil settings,
                  const std::stop_token& stop, const std::stop_token& stop_first_setup)
      : name_(std::move(name)),
        settings_(std::move(settings)),
        link_(make_link(stop_.get_token())),
        surface_(*link_, settings_.timeout(), stop_.get_token()),
        on_stop_(stop, [this] { stop_.request_stop(); }),
        on_setup_cancelled_(std::in_place, stop_first_setup, [this] { stop_.request_stop(); }) {}

  ~RemoteSoilProxy() override { TearDown(); }

  bool IsRemote() const override { return true; }

  // Returns whether the solver implements TearDown, if that is known.
  std::optional<bool> TearDown() {
    if (!std::exchange(offers_setup_, false)) return std::nullopt;
    v1::TearDownRequest request;
    request.set_simulation(setup_.simulation);
    const absl::Status status = link_->TearDown(request, kTearDownTimeout);
    if (!status.ok() && !absl::IsUnimplemented(status)) return std::nullopt;
    return status.ok();
  }

  SolverCapabilities Capabilities() const {
    return {.set_up = offers_setup_, .stream = answered_ ? link_->Streams() : std::nullopt};
  }

  std::string Name() const override { return name_; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    // A replacement soil may use the same solver, so it needs another name. Otherwise its set-up
    // would wipe the old soil even if it then failed, and the old soil's tear-down would wipe the
    // new.
    std::string name = setup_.simulation;
    if (name.empty()) {
      name = setup.epoch == 0 ? setup.simulation : absl::StrCat(setup.simulation, "@", setup.epoch);
    }
    setup_ = setup;
    setup_.simulation = std::move(name);
    // Even a failed set-up may have wiped the simulation's soil.
    if ((answered_ || restored_) && traits_.memory != SoilMemory::kStateless) {
      lost_ = LostState("a later set-up failed part-way");
    }
    RODASOLO_RETURN_IF_ERROR(SendSetup(setup.epoch));
    // From here on it belongs to a simulation, so cancelling the creating call has no effect.
    on_setup_cancelled_.reset();
    if (stop_.stop_requested()) return absl::CancelledError("was cancelled");
    answered_ = restored_ = false;
    lost_ = absl::OkStatus();
    return traits_;
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    RODASOLO_RETURN_IF_ERROR(lost_);
    // The query timeout also bounds the wait for a solver that has exited.
    const SolverCall solver_call{"answer", "timeout", settings_.timeout(),
                                 std::min(settings_.connect_timeout(), settings_.timeout()), true};
    absl::Status error;
    const auto take = [&](const v1::QueryWheelContactResponse& answer) {
      error = AnswerFromProto(answer, query.wheels, contacts);
    };
    const auto ask = [&] { return link_->Query(query, setup_.simulation, take); };
    absl::Status status = CallWithReconnect(solver_call, ask);
    if (ForgotSimulation(status)) {
      RODASOLO_RETURN_IF_ERROR(SetUpAgainIfStateless(query.id.epoch));
      status = CallWithReconnect(solver_call, ask);
    }
    if (absl::IsUnimplemented(status)) {
      return absl::InternalError("does not offer QueryWheelContact (is it a soil solver?)");
    }
    RODASOLO_RETURN_IF_ERROR(AsSoilError(status));
    answered_ = true;
    setup_.epoch = query.id.epoch;
    return AsSoilError(Prefixed(error, "returned "));
  }

  absl::StatusOr<std::string> Save() override {
    RODASOLO_RETURN_IF_ERROR(lost_);
    const SolverCall solver_call{"save its state", "save_timeout", settings_.save_timeout(),
                                 settings_.connect_timeout(), true};
    v1::SaveSoilRequest request;
    request.set_simulation(setup_.simulation);
    std::string saved;
    const auto save = [&] {
      saved.clear();
      return link_->Save(request, solver_call.timeout, [&](const v1::SaveSoilResponse& part) {
        saved += part.data();
        return absl::OkStatus();
      });
    };
    absl::Status status = CallWithReconnect(solver_call, save);
    if (ForgotSimulation(status)) {
      RODASOLO_RETURN_IF_ERROR(SetUpAgainIfStateless(setup_.epoch));
      status = CallWithReconnect(solver_call, save);
    }
    // A stateless solver has nothing to save, so its absence need not fail a snapshot.
    if (traits_.memory == SoilMemory::kStateless &&
        (absl::IsUnimplemented(status) || absl::IsUnavailable(status))) {
      return std::string();
    }
    if (absl::IsUnimplemented(status)) {
      return absl::UnimplementedError("cannot save its state: it does not offer SaveSoil");
    }
    RODASOLO_RETURN_IF_ERROR(AsSoilError(status));
    return saved;
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    const SolverCall solver_call{"restore its state", "save_timeout", settings_.save_timeout(),
                                 settings_.connect_timeout(), false};
    const auto restore = [&] {
      return link_->Restore(setup_.simulation, epoch, saved, solver_call.timeout);
    };
    absl::Status status = CallWithReconnect(solver_call, restore);
    if (ForgotSimulation(status)) {
      // Until the restore succeeds, the solver holds fresh soil in place of the simulation's.
      if (traits_.memory != SoilMemory::kStateless) lost_ = LostState(kForgot);
      RODASOLO_RETURN_IF_ERROR(SendSetup(epoch));
      status = CallWithReconnect(solver_call, restore);
    }
    if (absl::IsUnimplemented(status)) {
      if (traits_.memory == SoilMemory::kStateless) return absl::OkStatus();
      return absl::UnimplementedError("cannot restore its state: it does not offer RestoreSoil");
    }
    if (absl::IsDeadlineExceeded(status) && traits_.memory != SoilMemory::kStateless) {
      lost_ = LostState("a restore timed out, and may yet take effect");
    }
    if (status.ok()) lost_ = absl::OkStatus();
    restored_ = restored_ || status.ok();
    return AsSoilError(status);
  }

  absl::StatusOr<Deformation> ReadDeformation(uint64_t since) override {
    if (surface_.offered()) RODASOLO_RETURN_IF_ERROR(lost_);
    return surface_.Read(setup_.simulation, since, /*may_reconnect=*/offers_setup_);
  }

  void Cancel() override { stop_.request_stop(); }

 private:
  static constexpr const char* kForgot = "it no longer knows this simulation, as after a restart";

  bool ForgotSimulation(const absl::Status& status) const {
    return absl::IsNotFound(status) && !setup_.simulation.empty();
  }

  // Makes a call, and repeats it if the solver disconnects and comes back. That is safe because an
  // identical query gets an identical answer, and a restarted solver returns NOT_FOUND.
  absl::Status CallWithReconnect(const SolverCall& solver_call,
                                 absl::FunctionRef<absl::Status()> call) {
    if (!connected_ && !link_->Connect(settings_.connect_timeout())) {
      if (stop_.stop_requested()) return absl::CancelledError("was cancelled");
      return absl::UnavailableError(link_->WhyAbsent(settings_.connect_timeout()));
    }
    const auto attempt = [&] {
      return solver_call.Describe(link_->Explain(call()), stop_.get_token());
    };
    absl::Status status = attempt();
    connected_ = !absl::IsUnavailable(status);
    if (connected_) return status;

    if ((answered_ || restored_) && !offers_setup_ && !setup_.simulation.empty()) {
      // If it had restarted, it would silently answer on fresh soil.
      constexpr const char* kDeclare =
          "with no SetUp it counts as forward-only; to be reconnected, a solver with no memory "
          "answers SetUp with the traits {memory: SOIL_MEMORY_STATELESS}";
      lost_ = LostState(absl::StrCat("it went away, and ", kDeclare).c_str());
      if (solver_call.needs_state) {
        return absl::UnavailableError(absl::StrCat(status.message(), ", and ", kDeclare));
      }
    }
    const WallClock::time_point start = WallClock::now();
    while (SecondsSince(start) < solver_call.reconnect_timeout &&
           link_->Connect(solver_call.reconnect_timeout - SecondsSince(start))) {
      status = attempt();
      connected_ = !absl::IsUnavailable(status);
      if (connected_) return status;
      std::this_thread::sleep_for(kRetryPause);  // It may still be shutting down.
    }
    if (stop_.stop_requested()) return absl::CancelledError("was cancelled");
    return absl::UnavailableError(absl::StrCat(status.message(), ", and was not back within ",
                                               solver_call.reconnect_timeout, " s"));
  }

  absl::Status SendSetup(uint64_t epoch) {
    setup_.epoch = epoch;
    const SolverCall solver_call{"finish its set-up", "setup_timeout", settings_.setup_timeout(),
                                 settings_.connect_timeout(), false};
    v1::SetUpResponse response;
    const absl::Status status = CallWithReconnect(solver_call, [&] {
      for (const bool shapes_requested : {false, true}) {
        RODASOLO_ASSIGN_OR_RETURN(response,
                                  link_->SetUp(setup_, shapes_requested, solver_call.timeout));
        if (!response.send_shapes()) return absl::OkStatus();
      }
      return absl::InternalError("it set `send_shapes` in a set-up that had the shapes");
    });
    surface_.AfterSetUp(connected_);
    if (absl::IsUnimplemented(status)) {
      offers_setup_ = false;
      traits_ = {};
      return absl::OkStatus();
    }
    // After any other failure it may still hold the simulation, so it needs a tear-down.
    if (!absl::IsUnavailable(status)) offers_setup_ = true;
    RODASOLO_RETURN_IF_ERROR(AsSoilError(status));
    const absl::StatusOr<SoilTraits> traits = TraitsFromProto(response.traits());
    if (traits.ok()) traits_ = *traits;
    return AsSoilError(Prefixed(traits.status(), "declared "));
  }

  absl::Status SetUpAgainIfStateless(uint64_t epoch) {
    if (traits_.memory != SoilMemory::kStateless) return LostState(kForgot);
    const SoilTraits before = traits_;
    RODASOLO_RETURN_IF_ERROR(SendSetup(epoch));
    if (traits_ != before) lost_ = LostState("it came back as another kind of solver");
    return lost_;
  }

  const std::string name_;
  const v1::RemoteSoil settings_;
  std::stop_source stop_;
  const std::unique_ptr<SolverLink> link_;
  RemoteSurface surface_;
  const std::stop_callback<std::function<void()>> on_stop_;
  std::optional<std::stop_callback<std::function<void()>>> on_setup_cancelled_;

  SoilSetup setup_;  // Kept for a solver that restarts. It names no simulation until SetUp.
  SoilTraits traits_;
  bool connected_ = false;  // As far as the last call showed.
  bool offers_setup_ = false;
  bool answered_ = false;  // Since its set-up.
  bool restored_ = false;  // Likewise.
  absl::Status lost_;      // If not OK, every query fails with this.
};

}  // namespace

SolverCapabilities CapabilitiesOf(const Soil& soil) {
  const auto* remote = dynamic_cast<const RemoteSoilProxy*>(&soil);
  return remote == nullptr ? SolverCapabilities{} : remote->Capabilities();
}

std::optional<bool> TearDownSolver(Soil& soil) {
  auto* remote = dynamic_cast<RemoteSoilProxy*>(&soil);
  return remote == nullptr ? std::nullopt : remote->TearDown();
}

absl::StatusOr<std::unique_ptr<Soil>> MakeRemoteSoil(
    v1::RemoteSoil settings, const ResourceLimits& limits, const std::stop_token& stop,
    const std::shared_ptr<AttachedSolvers>& solvers, const Security& security,
    int max_message_bytes) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(settings, "soil.remote"));
  FillDefaults(settings);
  if (settings.has_name()) {
    RODASOLO_RETURN_IF_ERROR(AtField(CheckSolverName(settings.name()), "soil.remote.name", " "));
    if (solvers == nullptr) {
      return InvalidField(
          "soil.remote.name", " is \"", settings.name(),
          "\", but nothing here listens for a solver that dials in; use `rodasolo run "
          "--listen HOST:PORT` or `rodasolo serve`, or give the solver's `address`");
    }
    const auto link = [&](std::stop_token own) {
      return AwaitSolver(solvers, settings.name(), settings.timeout(), std::move(own));
    };
    return std::make_unique<RemoteSoilProxy>("\"" + settings.name() + "\"", link, settings, stop,
                                             limits.stop);
  }
  if (settings.address().empty()) {
    return InvalidField("soil.remote.address",
                        " is missing; give the solver's, such as 127.0.0.1:50061, or the `name` "
                        "under which it dials in");
  }
  const absl::StatusOr<Address> address = ParseAddress(settings.address());
  RODASOLO_RETURN_IF_ERROR(AtField(address.status(), "soil.remote.address", " "));
  if (address->port == 0) {
    return InvalidField("soil.remote.address",
                        " has port 0; give the port that the solver printed");
  }
  RODASOLO_RETURN_IF_ERROR(
      AtField(limits.CheckSolver(address->ToString()), "soil.remote.address", " "));
  const Security granted = security.ForSolver(*address, limits.token_recipients);
  const auto link = [&](std::stop_token own) {
    return DialSolver(*address, granted, max_message_bytes, settings.timeout(), std::move(own));
  };
  return std::make_unique<RemoteSoilProxy>("at " + address->ToString(), link, settings, stop,
                                           limits.stop);
}

}  // namespace rodasolo
