#include "sim/recording/recorder.h"

#include <utility>

#include "io/snapshot/answers.h"
#include "io/snapshot/frames.h"

namespace rodasolo {

Soil& Recorder::WrapSoil(Soil& soil) {
  soil_ = &soil;
  return *this;
}

void Recorder::Start(const std::string& name, RecordingSink sink) {
  entry_.mutable_start();
  if (sink(TakeFrame(), false)) sinks_[name] = std::move(sink);
}

bool Recorder::Stop(const std::string& name) {
  const auto sink = sinks_.extract(name);
  if (sink.empty()) return false;
  entry_.mutable_end();
  sink.mapped()(TakeFrame(), true);
  return true;
}

void Recorder::StopAll() {
  while (!idle()) Stop(std::string(sinks_.begin()->first));
}

bool Recorder::Commit() {
  const std::string_view frame = TakeFrame();
  std::erase_if(sinks_, [frame](const auto& sink) { return !sink.second(frame, false); });
  return !idle();
}

void Recorder::EndStep(const absl::Status& status, v1::RecordingEntry& entry) {
  if (!status.ok()) RecordFailure(status, step_.mutable_failure());
  entry.mutable_step()->Swap(&step_);
}

absl::Status Recorder::QueryWheelContact(const ContactQuery& query,
                                         std::vector<ContactResult>& contacts) {
  absl::Status status = soil_->QueryWheelContact(query, contacts);
  RecordAnswer(query, status, contacts, step_.add_answers());
  return status;
}

std::string_view Recorder::TakeFrame() {
  entry_.set_steps_done(simulation_.step());
  entry_.set_state_hash(simulation_.StateHash());
  if (!entry_.has_commands()) simulation_.ReadState(entry_.mutable_state());
  frame_.clear();
  AppendFrame(entry_, frame_);
  entry_.Clear();
  return frame_;
}

}  // namespace rodasolo
