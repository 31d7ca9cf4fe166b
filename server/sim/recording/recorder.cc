#include "sim/recording/recorder.h"

#include <utility>

#include "io/snapshot/answers.h"
#include "io/snapshot/frames.h"

namespace rodasolo {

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
  while (!sinks_.empty()) Stop(std::string(sinks_.begin()->first));
}

void Recorder::Record(absl::FunctionRef<void(v1::RecordingEntry&)> fill) {
  if (sinks_.empty()) return;
  fill(entry_);
  const std::string_view frame = TakeFrame();
  std::erase_if(sinks_, [frame](const auto& sink) { return !sink.second(frame, false); });
}

void Recorder::RecordCommands(const RoverCommands& commands) {
  Record([&](auto& entry) { *entry.mutable_commands()->mutable_commands() = commands; });
}

void Recorder::RecordStep(const absl::Status& status) {
  Record([&](auto& entry) {
    if (!status.ok()) RecordFailure(status, step_.mutable_failure());
    entry.mutable_step()->Swap(&step_);
  });
}

absl::Status Recorder::QueryWheelContact(const ContactQuery& query,
                                         std::vector<ContactResult>& contacts) {
  absl::Status status = soil_.get()->QueryWheelContact(query, contacts);
  if (!sinks_.empty()) RecordAnswer(query, status, contacts, step_.add_answers());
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
