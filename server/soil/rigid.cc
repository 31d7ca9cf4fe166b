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
    return SoilTraits{
        .memory = SoilMemory::kStateless, .takes_bodies = true, .flattens_tyres = true};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) AppendRigidContacts(wheel, friction_, contacts);
    for (const BodyState& body : query.bodies) AppendRigidContacts(body, friction_, contacts);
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

// `blank` has the id of the wheel or the body.
template <typename Part>
void AppendGround(const Part& part, const ContactResult& blank, double friction,
                  std::vector<ContactResult>& contacts) {
  const auto answer = [&](const Ground& ground) {
    ContactResult& contact = contacts.emplace_back(blank.wheel_id);
    contact.body_id = blank.body_id;
    contact.rigid = ground;
    contact.rigid->friction = ground.friction.value_or(friction);
  };
  if (part.ground) answer(*part.ground);
  for (const Ground& ground : part.more_ground) answer(ground);
}

}  // namespace

void AppendRigidContacts(const WheelState& wheel, double friction,
                         std::vector<ContactResult>& contacts) {
  AppendGround(wheel, {.wheel_id = wheel.id}, friction, contacts);
}

void AppendRigidContacts(const BodyState& body, double friction,
                         std::vector<ContactResult>& contacts) {
  AppendGround(body, {.body_id = body.id}, friction, contacts);
}

std::unique_ptr<Soil> MakeRigidSoil(double friction) {
  return std::make_unique<RigidSoil>(friction);
}

}  // namespace rodasolo
