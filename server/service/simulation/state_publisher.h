#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "rodasolo/v1/simulation_service.pb.h"
#include "service/call/call.h"

namespace rodasolo {

// An immutable copy of a simulation's state and info at one moment.
using PublishedState = std::shared_ptr<const v1::WatchResponse>;

// Holds a simulation's latest state. Readers never wait for a step, nor a step for readers.
class StatePublisher {
 public:
  // A hung step publishes nothing. `stalled_factor` then returns the real-time factor that readers
  // should see instead of the published one.
  explicit StatePublisher(std::function<std::optional<double>()> stalled_factor)
      : stalled_factor_(std::move(stalled_factor)) {}

  void Publish(PublishedState state) { Replace(std::move(state), nullptr); }
  // `make` is called at most once, by the first reader before the next publication.
  void PublishLazily(std::function<PublishedState()> make) { Replace(nullptr, std::move(make)); }
  PublishedState Latest() const { return WithFactorNow(Current()); }
  v1::SimulationInfo Info() const;

  // Sends the latest state, then each new one, until Close or the caller leaves. During a stall it
  // resends the latest whenever the real-time factor has fallen markedly.
  void Watch(const Call& call, double max_rate, const Sender<v1::WatchResponse>& send);

  // Watchers get the last state, and then end.
  void Close();

 private:
  void Replace(PublishedState state, std::function<PublishedState()> make);
  PublishedState Current() const;
  const PublishedState& Materialize() const;  // Under the mutex.
  double FactorNow(const PublishedState& published) const;
  PublishedState WithFactorNow(const PublishedState& published) const;

  const std::function<std::optional<double>()> stalled_factor_;
  mutable std::mutex mutex_;
  std::condition_variable published_;
  std::condition_variable closing_;  // Separate, so that a throttled watcher is not woken.
  mutable PublishedState latest_;    // Null until `make_` has made it.
  std::function<PublishedState()> make_;
  bool closed_ = false;
};

}  // namespace rodasolo
