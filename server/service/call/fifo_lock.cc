#include "service/call/fifo_lock.h"

namespace rodasolo {

void FifoLock::Release::operator()(FifoLock* fifo) const {
  const std::lock_guard lock(fifo->mutex_);
  fifo->tickets_.erase(fifo->tickets_.begin());
  fifo->changed_.notify_all();
}

absl::StatusOr<FifoLock::Guard> FifoLock::Await(const Call& call, bool even_if_closed) {
  std::unique_lock lock(mutex_);
  if (call.non_blocking && !tickets_.empty()) return WouldBlock();
  const uint64_t ticket = next_ticket_++;
  tickets_.push_back(ticket);
  bool cancelled = false;
  while ((!closed_ || even_if_closed) && !cancelled) {
    if (tickets_.front() == ticket) return Guard(this);
    changed_.wait_for(lock, kCancelPoll);
    lock.unlock();
    cancelled = call.cancelled();
    lock.lock();
  }
  std::erase(tickets_, ticket);
  changed_.notify_all();
  return closed_ ? why_ : absl::CancelledError("the call was cancelled while it waited in line");
}

void FifoLock::Close(const absl::Status& why) {
  const std::lock_guard lock(mutex_);
  if (closed_) return;
  why_ = why;
  closed_ = true;
  changed_.notify_all();
}

}  // namespace rodasolo
