#include "support/test_run.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

class LawSoil : public Soil {
 public:
  LawSoil(QueryLaw law, SoilTraits traits) : law_(std::move(law)), traits_(traits) {}
  std::string Name() const override { return "under test"; }
  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override { return traits_; }
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    return law_(query, contacts);
  }

 private:
  QueryLaw law_;
  SoilTraits traits_;
};

void ParseText(const std::string& text, google::protobuf::Message* message) {
  if (!google::protobuf::TextFormat::ParseFromString(text, message)) Must(Invalid("bad: ", text));
}

}  // namespace

SoilFactory SoilOf(QueryLaw law, SoilTraits traits) {
  return [law = std::move(law), traits](
             const v1::Soil& /*soil*/,
             const ResourceLimits& /*limits*/) -> absl::StatusOr<std::unique_ptr<Soil>> {
    return std::make_unique<LawSoil>(law, traits);
  };
}

SoilFactory ForceSoil(const std::function<Vec3(const WheelState&, double dt)>& law) {
  return SoilOf([law](const ContactQuery& query, std::vector<ContactResult>& contacts) {
    for (const WheelState& wheel : query.wheels) {
      if (wheel.ground && wheel.ground->gap < 0)
        contacts.push_back({wheel.id, law(wheel, query.dt)});
    }
    return absl::OkStatus();
  });
}

SoilFactory BuiltinSoils() { return MakeBuiltinSoil; }

double LogUniform(std::mt19937& random, double low, double high) {
  return low * std::pow(high / low, static_cast<double>(random()) / 0x1p32);
}

double TotalMass(const v1::Rover& rover) {
  double mass = rover.chassis().mass();
  for (const v1::Link& link : rover.links()) mass += link.mass();
  for (const v1::Wheel& wheel : rover.wheels()) mass += wheel.mass();
  return mass;
}

absl::StatusOr<LoadedScenario> LoadYaml(const std::string& yaml) {
  v1::ScenarioSource source;
  source.set_text(yaml);
  source.set_path("test.yaml");
  return LoadScenario(source, kNoLimits);
}

absl::StatusOr<std::unique_ptr<Simulation>> Create(const std::string& yaml, SoilFactory soils) {
  RODASOLO_ASSIGN_OR_RETURN(LoadedScenario loaded, LoadYaml(yaml));
  return Simulation::Create(std::move(loaded), std::move(soils), "test", kNoLimits);
}

TestRun::TestRun(const std::string& yaml, SoilFactory soils)
    : simulation_(Must(Create(yaml, std::move(soils)))) {}

TestRun& TestRun::Run(double seconds, const std::function<void()>& each) {
  for (auto steps = std::lround(seconds * simulation_->scenario().rate()); steps > 0; --steps) {
    Step();
    if (each) each();
  }
  return *this;
}

TestRun& TestRun::Step() {
  state_is_current_ = false;
  Must(simulation_->Step());
  return *this;
}

TestRun& TestRun::Command(const std::string& command, const std::string& rover) {
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  commands.Add()->set_rover(rover);
  ParseText(command, commands[0].mutable_command());
  Must(simulation_->SetCommands(commands));
  return *this;
}

TestRun& TestRun::Change(const std::string& change) {
  google::protobuf::RepeatedPtrField<v1::RoverChange> changes;
  ParseText(change, changes.Add());
  state_is_current_ = false;
  Must(simulation_->SetState(changes));
  return *this;
}

const v1::SimulationState& TestRun::state() {
  if (!state_is_current_ || state_.epoch() != simulation_->epoch() ||
      state_.step() != simulation_->step()) {
    simulation_->ReadState(&state_);
  }
  state_is_current_ = true;
  return state_;
}

double TestRun::TotalLoad(int index) {
  double total = 0;
  for (const v1::WheelReport& wheel : rover(index).wheels()) total += wheel.load();
  return total;
}

double TestRun::Mean(double (v1::WheelReport::*field)() const) {
  double sum = 0;
  for (const v1::WheelReport& wheel : rover().wheels()) sum += (wheel.*field)();
  return sum / rover().wheels_size();
}

double TestRun::QueriesPerStep() {
  return static_cast<double>(rover().coupling().substeps()) / static_cast<double>(state().step());
}

int TestRun::Count(v1::EventKind kind) {
  return static_cast<int>(std::ranges::count(state().events(), kind, &v1::Event::kind));
}

std::string Cart(const std::string& world, const std::string& rover) {
  const bool has_soil = world.find("soil:") != std::string::npos;
  return absl::Substitute("{$0 rovers: [{preset: cart, $1}], $2}",
                          has_soil ? "" : "soil: {rigid: {friction: 0.6}},", rover, world);
}

}  // namespace rodasolo::test
