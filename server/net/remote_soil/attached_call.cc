#include "net/remote_soil/attached_call.h"

#include <utility>

namespace rodasolo {
namespace {

std::string SimulationNamedIn(const ToSolver& call) {
  if (call.has_query()) return call.query().simulation();
  if (call.has_set_up()) return call.set_up().setup().simulation();
  if (call.has_tear_down()) return call.tear_down().simulation();
  if (call.has_save_soil()) return call.save_soil().simulation();
  if (call.has_restore_soil()) return call.restore_soil().simulation();
  return call.get_deformation().simulation();  // Empty for any other kind.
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

void AttachedCall::Abandon() {
  const std::lock_guard lock(mutex_);
  abandoned_ = true;
  changed_.notify_one();
}

std::optional<ArenaMessage<ToSolver>> AttachedCall::Next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !messages_.empty() || !more_ || abandoned_; });
  if (messages_.empty() || abandoned_) return std::nullopt;
  ArenaMessage<ToSolver> message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void AttachedCall::Answer(SoilHost& host, const Sender<FromSolver>& send) {
  const ArenaMessage<FromSolver> owner;
  FromSolver& reply = *owner;
  reply.set_call(id_);
  const absl::Status status = CatchExceptions([&] { return Dispatch(host, send, reply); });
  reply.set_more(false);
  if (!status.ok()) StatusToProto(status, reply.mutable_error());
  answered_ = true;
  if (!abandoned_) send(reply);
}

absl::Status AttachedCall::Dispatch(SoilHost& host, const Sender<FromSolver>& send,
                                    FromSolver& reply) {
  Call call{.cancelled = [this] { return abandoned_.load(); }};
  const auto receive = [this](auto field) {
    return [this, field](auto* part) {
      const auto message = Next();
      if (message) *part = ((**message).*field)();
      return message.has_value();
    };
  };
  // Each part is held back until it is known whether another follows.
  const auto send_into = [&](auto* held) {
    return [&, held](const auto& part) {
      if (reply.more() && (abandoned_ || !send(reply))) return false;
      reply.set_more(true);
      *held = part;
      return true;
    };
  };
  if (kind_ == ToSolver::kSetUp)
    return host.SetUp(call, receive(&ToSolver::set_up), reply.mutable_set_up());
  if (kind_ == ToSolver::kRestoreSoil) {
    return host.RestoreSoil(call, receive(&ToSolver::restore_soil), reply.mutable_restore_soil());
  }
  const auto only = Next();
  if (!only) return Sent(false);
  const ToSolver& message = **only;
  switch (kind_) {
    case ToSolver::kQuery:
      return host.QueryWheelContact(call, message.query(), reply.mutable_query());
    case ToSolver::kTearDown:
      return host.TearDown(call, message.tear_down(), reply.mutable_tear_down());
    case ToSolver::kSaveSoil:
      return host.SaveSoil(call, message.save_soil(), send_into(reply.mutable_save_soil()));
    case ToSolver::kGetDeformation:
      return host.GetDeformation(call, message.get_deformation(),
                                 send_into(reply.mutable_get_deformation()));
    default:
      return absl::UnimplementedError("this solver does not know that kind of call");
  }
}

}  // namespace rodasolo
