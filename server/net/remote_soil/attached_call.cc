#include "net/remote_soil/attached_call.h"

#include <utility>

namespace rodasolo {
namespace {

std::string SimulationNamedIn(const ToSolver& call) {
  switch (call.kind_case()) {
    case ToSolver::kQuery:
      return call.query().simulation();
    case ToSolver::kSetUp:
      return call.set_up().setup().simulation();
    case ToSolver::kTearDown:
      return call.tear_down().simulation();
    case ToSolver::kSaveSoil:
      return call.save_soil().simulation();
    case ToSolver::kRestoreSoil:
      return call.restore_soil().simulation();
    case ToSolver::kGetDeformation:
      return call.get_deformation().simulation();
    default:
      return "";
  }
}

}  // namespace

AttachedCall::AttachedCall(ArenaMessage<ToSolver> first)
    : id_(first->call()), kind_(first->kind_case()), simulation_(SimulationNamedIn(*first)) {
  Add(std::move(first));
}

void AttachedCall::Add(ArenaMessage<ToSolver> message) {
  const std::lock_guard lock(mutex_);
  more_ = message->more();
  messages_.push_back(std::move(message));
  changed_.notify_one();
}

void AttachedCall::GiveUp() {
  const std::lock_guard lock(mutex_);
  given_up_ = true;
  changed_.notify_one();
}

std::optional<ArenaMessage<ToSolver>> AttachedCall::Next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !messages_.empty() || !more_ || given_up_; });
  if (messages_.empty() || given_up_) return std::nullopt;
  ArenaMessage<ToSolver> message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void AttachedCall::Answer(SoilHost& host, const Sender<FromSolver>& send) {
  const ArenaMessage<FromSolver> kept;
  FromSolver& reply = *kept;
  reply.set_call(id_);
  const absl::Status status = Guarded([&] { return Dispatch(host, send, reply); });
  reply.set_more(false);
  if (!status.ok()) {
    reply.mutable_error()->set_code(static_cast<uint32_t>(status.code()));
    reply.mutable_error()->set_message(SendableMessage(status));
  }
  answered_ = true;
  if (!given_up_) send(reply);
}

absl::Status AttachedCall::Dispatch(SoilHost& host, const Sender<FromSolver>& send,
                                    FromSolver& reply) {
  Call call{.cancelled = [this] { return given_up_.load(); }};
  // A part is held back until it is known whether another follows.
  const auto send_held = [&] {
    const bool first = !reply.more();
    reply.set_more(true);
    return first || (!given_up_ && send(reply));
  };
  if (kind_ == ToSolver::kSetUp) {
    const auto next = [&](v1::SetUpRequest* part) {
      const auto message = Next();
      if (message) *part = (*message)->set_up();
      return message.has_value();
    };
    return host.SetUp(call, next, reply.mutable_set_up());
  }
  if (kind_ == ToSolver::kRestoreSoil) {
    reply.mutable_restore_soil();
    return host.RestoreSoil(call, [&](v1::RestoreSoilRequest* part) {
      const auto message = Next();
      if (message) *part = (*message)->restore_soil();
      return message.has_value();
    });
  }
  const auto only = Next();
  if (!only) return Sent(false);
  const ToSolver& message = **only;
  switch (kind_) {
    case ToSolver::kQuery:
      return host.QueryWheelContact(call, message.query(), reply.mutable_query());
    case ToSolver::kTearDown:
      reply.mutable_tear_down();
      return host.TearDown(message.tear_down());
    case ToSolver::kSaveSoil:
      reply.mutable_save_soil();
      return host.SaveSoil(call, message.save_soil(), [&](const v1::SaveSoilResponse& part) {
        if (!send_held()) return false;
        *reply.mutable_save_soil() = part;
        return true;
      });
    case ToSolver::kGetDeformation:
      return host.GetDeformation(call, message.get_deformation(),
                                 [&](const v1::GetDeformationResponse& part) {
                                   if (!send_held()) return false;
                                   *reply.mutable_get_deformation() = part;
                                   return true;
                                 });
    default:
      return absl::UnimplementedError("this solver does not know that kind of call");
  }
}

}  // namespace rodasolo
