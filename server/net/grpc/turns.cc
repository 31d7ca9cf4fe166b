#include "net/grpc/turns.h"

namespace rodasolo {

void Turns::Release::operator()(Turns* turns) const {
  const std::lock_guard lock(turns->mutex_);
  turns->tickets_.erase(turns->tickets_.begin());
  turns->changed_.notify_all();
}

absl::StatusOr<Turns::Turn> Turns::Await(const Call& call, bool even_if_closed) {
  std::unique_lock lock(mutex_);
  if (call.hurried && !tickets_.empty()) return WouldWait();
  const uint64_t ticket = next_ticket_++;
  tickets_.push_back(ticket);
  bool cancelled = false;
  while ((!closed_ || even_if_closed) && !cancelled) {
    if (tickets_.front() == ticket) return Turn(this);
    changed_.wait_for(lock, kCancelPoll);
    lock.unlock();
    cancelled = call.cancelled();
    lock.lock();
  }
  std::erase(tickets_, ticket);
  changed_.notify_all();
  return closed_ ? why_ : absl::CancelledError("the call was cancelled while it waited its turn");
}

void Turns::Close(const absl::Status& why) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  why_ = why;
  closed_ = true;
  changed_.notify_all();
}

}  // namespace rodasolo
