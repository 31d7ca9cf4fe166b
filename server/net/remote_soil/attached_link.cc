#include <utility>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/wire/contact.h"
#include "net/remote_soil/solver_link.h"
#include "service/call/spin_wait.h"
#include "service/soil/attached_solvers.h"

namespace rodasolo {
namespace {

using PendingCall = SolverConnection::PendingCall;

// The next message of a reply, which must be of the call's kind.
absl::StatusOr<ArenaMessage<FromSolver>> ReplyOfKind(PendingCall& pending,
                                                     FromSolver::KindCase kind) {
  RODASOLO_ASSIGN_OR_RETURN(ArenaMessage<FromSolver> reply, pending.Receive());
  if (reply->kind_case() == kind) return reply;
  if (!reply->has_error()) {
    return absl::InternalError(
        absl::StrCat("its reply has neither `",
                     FromSolver::descriptor()->FindFieldByNumber(kind)->name(), "` nor `error`"));
  }
  const uint32_t code = reply->error().code();
  const bool known = code > 0 && code <= static_cast<uint32_t>(absl::StatusCode::kUnauthenticated);
  return absl::Status(known ? static_cast<absl::StatusCode>(code) : absl::StatusCode::kUnknown,
                      reply->error().message());
}

class AttachedLink final : public SolverLink {
 public:
  AttachedLink(std::shared_ptr<AttachedSolvers> solvers, std::string name, double query_timeout,
               std::stop_token stop)
      : solvers_(std::move(solvers)),
        name_(std::move(name)),
        query_timeout_(query_timeout),
        stop_(std::move(stop)) {}

  bool Connect(double timeout) override {
    std::shared_ptr<SolverConnection> found = solvers_->Await(name_, timeout, stop_);
    if (found == nullptr) return false;
    connection_ = std::move(found);
    return true;
  }

  std::string WhyAbsent(double timeout) const override {
    const std::vector<std::string> names = solvers_->Names();
    return absl::StrCat(
        "did not dial in within ", timeout, " s; ",
        names.empty() ? "no solver is attached"
                      : absl::StrCat("attached: \"", absl::StrJoin(names, "\", \""), "\""),
        " (start the solver, or correct soil.remote.name, or raise connect_timeout)");
  }

  absl::StatusOr<v1::SetUpResponse> SetUp(const SoilSetup& setup, bool shapes_requested,
                                          double timeout) override {
    PendingCall pending(*connection_, timeout, stop_);
    // Each message is held back until it is known whether another follows.
    ArenaMessage<ToSolver> held;
    const bool all = SendSetupParts(setup, shapes_requested, [&](const v1::SetUpRequest& part) {
      held->set_more(held->has_set_up());
      const bool wanted = !held->more() || pending.Send(std::exchange(held, {}));
      *held->mutable_set_up() = part;
      return wanted;
    });
    if (all) pending.Send(std::move(held));
    RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(pending, FromSolver::kSetUp));
    return reply->set_up();
  }

  absl::Status Query(const ContactQuery& query, const std::string& simulation,
                     AnswerHandler take) override {
    PendingCall pending(*connection_, query_timeout_, stop_);
    ArenaMessage<ToSolver> call;
    QueryToProto(query, simulation, call->mutable_query());
    if (pending.Send(std::move(call))) spin_.Until([&] { return pending.Replied(); });
    RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(pending, FromSolver::kQuery));
    if (reply->more()) return absl::InternalError("it set `more`, but an answer is one message");
    take(reply->query());
    return absl::OkStatus();
  }

  absl::Status Save(const v1::SaveSoilRequest& request, double timeout,
                    const PartHandler<v1::SaveSoilResponse>& take) override {
    ArenaMessage<ToSolver> call;
    *call->mutable_save_soil() = request;
    return Stream(std::move(call), timeout, FromSolver::kSaveSoil, &FromSolver::save_soil, take);
  }

  absl::Status Restore(const std::string& simulation, uint64_t epoch, const std::string& saved,
                       double timeout) override {
    PendingCall pending(*connection_, timeout, stop_);
    SendSavedState(simulation, epoch, saved, [&](const v1::RestoreSoilRequest& part, bool more) {
      ArenaMessage<ToSolver> call;
      *call->mutable_restore_soil() = part;
      call->set_more(more);
      return pending.Send(std::move(call));
    });
    return ReplyOfKind(pending, FromSolver::kRestoreSoil).status();
  }

  absl::Status GetDeformation(const v1::GetDeformationRequest& request, double timeout,
                              const PartHandler<v1::GetDeformationResponse>& take) override {
    ArenaMessage<ToSolver> call;
    *call->mutable_get_deformation() = request;
    return Stream(std::move(call), timeout, FromSolver::kGetDeformation,
                  &FromSolver::get_deformation, take);
  }

  absl::Status TearDown(const v1::TearDownRequest& request, double timeout) override {
    const std::shared_ptr<SolverConnection> present = solvers_->Await(name_, 0);
    if (present == nullptr) return absl::UnavailableError("it is not attached");
    PendingCall pending(*present, timeout, {});
    ArenaMessage<ToSolver> call;
    *call->mutable_tear_down() = request;
    pending.Send(std::move(call));
    return ReplyOfKind(pending, FromSolver::kTearDown).status();
  }

 private:
  // Makes a call whose reply is a stream of `field`.
  template <typename Part>
  absl::Status Stream(ArenaMessage<ToSolver> call, double timeout, FromSolver::KindCase kind,
                      const Part& (FromSolver::*field)() const, const PartHandler<Part>& take) {
    PendingCall pending(*connection_, timeout, stop_);
    pending.Send(std::move(call));
    while (true) {
      RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(pending, kind));
      RODASOLO_RETURN_IF_ERROR(take(((*reply).*field)()));
      if (!reply->more()) return absl::OkStatus();
    }
  }

  const std::shared_ptr<AttachedSolvers> solvers_;
  const std::string name_;
  const double query_timeout_;
  const std::stop_token stop_;
  // Kept after it ends, so that the next call fails and the remote soil notices the disconnect.
  std::shared_ptr<SolverConnection> connection_;
  SpinWait spin_;
};

}  // namespace

std::unique_ptr<SolverLink> AwaitSolver(std::shared_ptr<AttachedSolvers> solvers, std::string name,
                                        double query_timeout, std::stop_token stop) {
  return std::make_unique<AttachedLink>(std::move(solvers), std::move(name), query_timeout,
                                        std::move(stop));
}

}  // namespace rodasolo
