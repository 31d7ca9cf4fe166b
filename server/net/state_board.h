#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "net/grpc/call.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// A simulation's state and info at one moment. It never changes.
using Posting = std::shared_ptr<const v1::WatchResponse>;

// Where a simulation posts its latest state. Readers never wait for a step, nor a step for them.
class StateBoard {
 public:
  // A step that hangs posts nothing. `stalled_factor` then gives the real-time factor that readers
  // should see in place of the posted one.
  explicit StateBoard(std::function<std::optional<double>()> stalled_factor =
                          [] { return std::optional<double>(); })
      : stalled_factor_(std::move(stalled_factor)) {}

  void Post(Posting posting);
  // `make` is called, at most once, by the first reader before the next posting.
  void PostOnDemand(std::function<Posting()> make);
  Posting Latest() const;
  v1::SimulationInfo Info() const;  // The latest one's.

  // Sends the latest, then each new one, until the board closes or the caller goes. During a stall
  // it sends the latest again whenever the real-time factor has fallen markedly.
  void Watch(const Call& call, double max_rate, const Sender<v1::WatchResponse>& send);

  // Watchers get the last posting, and end.
  void Close();

 private:
  const Posting& Made() const;  // Under the mutex.
  double FactorNow(const Posting& posting) const;
  Posting WithFactorNow(const Posting& posting) const;

  const std::function<std::optional<double>()> stalled_factor_;
  mutable std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable closing_;  // Apart, so that a resting watcher sleeps through postings.
  mutable Posting latest_;           // Null until `make_` has made it.
  std::function<Posting()> make_;
  bool closed_ = false;
};

}  // namespace rodasolo
