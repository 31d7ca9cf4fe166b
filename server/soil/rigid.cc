#include "soil/rigid.h"

#include "base/error.h"

namespace rodasolo {
namespace {

class RigidSoil final : public Soil {
 public:
  explicit RigidSoil(double friction) : friction_(friction) {}

  std::string Name() const override { return "rigid"; }
  SoilLatency Latency() const override { return SoilLatency::kFast; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    return SoilTraits{.memory = SoilMemory::kStateless};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) AppendRigidContacts(wheel, friction_, contacts);
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override { return std::string(); }

  absl::Status Restore(const std::string& saved, uint64_t /*epoch*/) override {
    if (saved.empty()) return absl::OkStatus();
    return Invalid("the saved state is another soil's: rigid ground has none");
  }

 private:
  double friction_;
};

}  // namespace

void AppendRigidContacts(const WheelState& wheel, double friction,
                         std::vector<ContactResult>& contacts) {
  const auto answer = [&](const Ground& ground) {
    ContactResult& contact = contacts.emplace_back(wheel.id);
    contact.rigid = ground;
    contact.rigid->friction = ground.friction.value_or(friction);
  };
  if (wheel.ground) answer(*wheel.ground);
  for (const Ground& ground : wheel.more_ground) answer(ground);
}

std::unique_ptr<Soil> MakeRigidSoil(double friction) {
  return std::make_unique<RigidSoil>(friction);
}

}  // namespace rodasolo
