// A solver whose memory and faults a test chooses.
#pragma once

#include <atomic>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

#include "base/error.h"
#include "net/linked_solver.h"

namespace rodasolo::test {

using Code = absl::StatusCode;

MATCHER_P2(FailsAs, code, text, "") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << "which is " << status;
  return status.code() == code && std::string(status.message()).find(text) != std::string::npos;
}

MATCHER_P(RejectsField, path, "") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << "which is " << status;
  return absl::IsInvalidArgument(status) && FieldError::From(status).path == path;
}

enum class Fault : uint8_t { kNone, kHang, kNan, kError, kThrow, kStrangeWheel };

// What all the soils of one solver share with the test.
struct Script {
  std::atomic<SoilMemory> memory = SoilMemory::kStateless;
  std::atomic<Fault> fault = Fault::kNone;  // A hang lasts until this changes, or Cancel.
  std::atomic<uint64_t> fault_from_step = 0;
  std::atomic<bool> hang_in_setup = false;
  std::atomic<int> hanging = 0;
  std::atomic<int> queries = 0;
  std::atomic<int> live = 0;  // Soils that are set up.
  SoilSetup last_setup;
};

// A force-only spring. One with memory is a newton stronger for each answer that it has given.
class ScriptedSoil final : public Soil {
 public:
  static constexpr double kStiffness = 5000;  // N/m.

  explicit ScriptedSoil(Script& script) : script_(script) {}
  ~ScriptedSoil() override { script_.live -= set_up_ ? 1 : 0; }

  std::string Name() const override { return "scripted"; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    HangWhile([this] { return script_.hang_in_setup.load(); });
    script_.last_setup = setup;
    script_.live += std::exchange(set_up_, true) ? 0 : 1;
    ruts_.clear();
    return SoilTraits{.memory = script_.memory};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    ++script_.queries;
    const Fault fault =
        query.id.step >= script_.fault_from_step ? script_.fault.load() : Fault::kNone;
    if (fault == Fault::kHang) HangWhile([this] { return script_.fault == Fault::kHang; });
    if (cancelled_) return absl::CancelledError("cancelled");
    if (fault == Fault::kError) return absl::AbortedError("the particles escaped");
    if (fault == Fault::kThrow) throw std::out_of_range("no such tile");
    for (const WheelState& wheel : query.wheels) {
      if (!wheel.ground || wheel.ground->gap >= 0) continue;
      const double load = -kStiffness * wheel.ground->gap + static_cast<double>(ruts_.size());
      contacts.push_back({wheel.id + (fault == Fault::kStrangeWheel ? 100 : 0),
                          wheel.ground->normal * (fault == Fault::kNan ? NAN : load)});
    }
    if (set_up_ && script_.memory != SoilMemory::kStateless) ruts_ += 'x';
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override { return ruts_; }

  absl::Status Restore(const std::string& saved, uint64_t /*epoch*/) override {
    ruts_ = saved;
    return absl::OkStatus();
  }

  void Cancel() override { cancelled_ = true; }

 private:
  void HangWhile(const std::function<bool()>& hung) {
    if (!hung()) return;
    ++script_.hanging;
    while (hung() && !cancelled_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --script_.hanging;
  }

  Script& script_;
  bool set_up_ = false;
  std::string ruts_;
  std::atomic<bool> cancelled_ = false;
};

// A base, so that the script is made before the solver, and outlives it.
struct WithScript {
  Script script;
};

class ScriptedSolver : public WithScript, public LinkedSolver {
 public:
  explicit ScriptedSolver(Link link, SoilMemory memory = SoilMemory::kStateless,
                          std::string address = kAnyPort)
      : WithScript{{memory}},
        LinkedSolver(
            link, [this] { return std::make_unique<ScriptedSoil>(script); }, std::move(address)) {}

  explicit ScriptedSolver(SoilMemory memory = SoilMemory::kStateless,
                          std::string address = kAnyPort)
      : ScriptedSolver(Link::kListens, memory, std::move(address)) {}
};

}  // namespace rodasolo::test
