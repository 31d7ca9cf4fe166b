// The link to a solver that has dialled in.
#include <utility>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/wire/contact.h"
#include "io/wire/setup.h"
#include "net/grpc/spin.h"
#include "net/remote_soil/attached_solvers.h"
#include "net/remote_soil/solver_link.h"

namespace rodasolo {
namespace {

using Exchange = SolverConnection::Exchange;

// The next message of a reply, which must be of the call's kind.
absl::StatusOr<ArenaMessage<FromSolver>> ReplyOfKind(Exchange& exchange,
                                                     FromSolver::KindCase kind) {
  RODASOLO_ASSIGN_OR_RETURN(ArenaMessage<FromSolver> reply, exchange.Receive());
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

absl::Status TakeReplies(Exchange& exchange, FromSolver::KindCase kind,
                         const PartTaker<FromSolver>& take) {
  while (true) {
    RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(exchange, kind));
    RODASOLO_RETURN_IF_ERROR(take(*reply));
    if (!reply->more()) return absl::OkStatus();
  }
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

  absl::StatusOr<v1::SoilTraits> SetUp(const SoilSetup& setup, double timeout) override {
    Exchange exchange(*connection_, timeout, stop_);
    // Each message is held back until it is known whether another follows.
    ArenaMessage<ToSolver> held;
    ToProto(setup, held->mutable_set_up()->mutable_setup());
    v1::HeightChunk chunk;
    const bool all = SendHeights(setup.surface, &chunk, [&] {
      held->set_more(true);
      const bool wanted = exchange.Send(std::exchange(held, {}));
      *held->mutable_set_up()->mutable_heights() = chunk;
      return wanted;
    });
    if (all) exchange.Send(std::move(held));
    RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(exchange, FromSolver::kSetUp));
    return reply->set_up().traits();
  }

  absl::Status Query(const ContactQuery& query, const std::string& simulation,
                     AnswerTaker take) override {
    Exchange exchange(*connection_, query_timeout_, stop_);
    ArenaMessage<ToSolver> call;
    QueryToProto(query, simulation, call->mutable_query());
    if (exchange.Send(std::move(call))) spin_.Until([&] { return exchange.Replied(); });
    RODASOLO_ASSIGN_OR_RETURN(const auto reply, ReplyOfKind(exchange, FromSolver::kQuery));
    if (reply->more()) return absl::InternalError("it set `more`, but an answer is one message");
    take(reply->query());
    return absl::OkStatus();
  }

  absl::Status Save(const v1::SaveSoilRequest& request, double timeout,
                    const PartTaker<v1::SaveSoilResponse>& take) override {
    Exchange exchange(*connection_, timeout, stop_);
    ArenaMessage<ToSolver> call;
    *call->mutable_save_soil() = request;
    exchange.Send(std::move(call));
    return TakeReplies(exchange, FromSolver::kSaveSoil,
                       [&](const FromSolver& reply) { return take(reply.save_soil()); });
  }

  absl::Status Restore(const std::string& simulation, uint64_t epoch, const std::string& saved,
                       double timeout) override {
    Exchange exchange(*connection_, timeout, stop_);
    SendSavedState(simulation, epoch, saved, [&](const v1::RestoreSoilRequest& part, bool more) {
      ArenaMessage<ToSolver> call;
      *call->mutable_restore_soil() = part;
      call->set_more(more);
      return exchange.Send(std::move(call));
    });
    return ReplyOfKind(exchange, FromSolver::kRestoreSoil).status();
  }

  absl::Status GetDeformation(const v1::GetDeformationRequest& request, double timeout,
                              const PartTaker<v1::GetDeformationResponse>& take) override {
    Exchange exchange(*connection_, timeout, stop_);
    ArenaMessage<ToSolver> call;
    *call->mutable_get_deformation() = request;
    exchange.Send(std::move(call));
    return TakeReplies(exchange, FromSolver::kGetDeformation,
                       [&](const FromSolver& reply) { return take(reply.get_deformation()); });
  }

  absl::Status TearDown(const v1::TearDownRequest& request, double timeout) override {
    const std::shared_ptr<SolverConnection> present = solvers_->Await(name_, 0);
    if (present == nullptr) return absl::UnavailableError("it is not attached");
    Exchange exchange(*present, timeout, {});
    ArenaMessage<ToSolver> call;
    *call->mutable_tear_down() = request;
    exchange.Send(std::move(call));
    return ReplyOfKind(exchange, FromSolver::kTearDown).status();
  }

 private:
  const std::shared_ptr<AttachedSolvers> solvers_;
  const std::string name_;
  const double query_timeout_;
  const std::stop_token stop_;
  // Kept after it ends, so that the next call fails, and the remote soil learns of the break.
  std::shared_ptr<SolverConnection> connection_;
  Spin spin_;
};

}  // namespace

std::unique_ptr<SolverLink> AwaitSolver(std::shared_ptr<AttachedSolvers> solvers, std::string name,
                                        double query_timeout, std::stop_token stop) {
  return std::make_unique<AttachedLink>(std::move(solvers), std::move(name), query_timeout,
                                        std::move(stop));
}

}  // namespace rodasolo
