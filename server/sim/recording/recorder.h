// Turns what is done to a simulation into a recording's entries.
#pragma once

#include <map>
#include <string>

#include "boundary/soil.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// It stands between the world and the soil, but only while something is being recorded.
class Recorder final : private Soil {
 public:
  explicit Recorder(const Simulation& simulation) : simulation_(simulation) {}

  // What the world should ask in place of `soil`.
  Soil& Tap(Soil& soil);

  void Start(const std::string& name, RecordingSink sink);
  bool Stop(const std::string& name);
  void StopAll();
  bool idle() const { return sinks_.empty(); }

  // Give the entry its kind, then commit it. Commit returns whether any sink wants more.
  v1::RecordingEntry& entry() { return entry_; }
  bool Commit();

  // Makes the entry a step, with the answers since the last.
  void EndStep(const absl::Status& status, v1::RecordingEntry& entry);

 private:
  std::string Name() const override { return soil_->Name(); }
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override;

  // The entry's frame, with the simulation as it now is. The entry is then blank.
  std::string_view Frame();

  const Simulation& simulation_;
  Soil* soil_ = nullptr;
  std::map<std::string, RecordingSink> sinks_;
  v1::RecordedStep step_;
  v1::RecordingEntry entry_;
  std::string frame_;
};

}  // namespace rodasolo
