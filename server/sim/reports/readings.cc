#include "sim/reports/readings.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "base/error.h"
#include "sensors/height_scan.h"
#include "sim/events.h"
#include "sim/names.h"
#include "sim/reports/contacts.h"
#include "sim/reports/report.h"

namespace rodasolo {
namespace {

static_assert(std::endian::native == std::endian::little, "the arrays are little-endian");

// Writes one rover's numbers. A string's bytes need not be aligned.
class RowWriter {
 public:
  explicit RowWriter(char* at) : at_(at) {}

  void Add(double value) {
    std::memcpy(at_, &value, sizeof value);
    at_ += sizeof value;
  }

  template <typename Values>
  void AddAll(const Values& values) {
    for (const double value : values) Add(value);
  }

 private:
  char* at_;
};

struct RoverSource {
  const Simulation& simulation;
  const Rover& rover;
  const RoverState& state;
  const Motion& chassis;
  const Events::Conditions& conditions;
  double gravity;  // m/s².
};

// What the last axis of a quantity's array runs over.
enum class LastAxis : uint8_t { kSimulations, kRovers, kThree, kFour, kPoints, kWheels, kLinks };

size_t WidthOf(LastAxis axis, const RoverModel& model) {
  switch (axis) {
    case LastAxis::kThree:
      return 3;
    case LastAxis::kFour:
      return 4;
    case LastAxis::kPoints:
      return model.scan.size();
    case LastAxis::kWheels:
      return model.wheels.size();
    case LastAxis::kLinks:
      return model.link_count;
    default:
      return 1;
  }
}

template <double WheelReading::* kField>
void WriteWheels(const RoverSource& in, RowWriter out) {
  for (int w = 0; w < std::ssize(in.state.wheels); ++w) out.Add(ReadWheel(in.rover, w).*kField);
}

template <std::vector<double> MultibodyState::* kField>
void WriteLinks(const RoverSource& in, RowWriter out) {
  out.AddAll(std::span(in.state.body.*kField).first(in.rover.model->link_count));
}

struct Quantity {
  const char* name;
  LastAxis axis;
  void (*write)(const RoverSource& in, RowWriter out);
};

constexpr auto kQuantities = std::to_array<Quantity>({
    {"epoch", LastAxis::kSimulations,
     [](auto& in, auto out) { out.Add(static_cast<double>(in.simulation.epoch())); }},
    {"step", LastAxis::kSimulations,
     [](auto& in, auto out) { out.Add(static_cast<double>(in.simulation.step())); }},
    {"time", LastAxis::kSimulations, [](auto& in, auto out) { out.Add(in.simulation.time()); }},
    {"chassis.position", LastAxis::kThree,
     [](auto& in, auto out) { out.AddAll(in.chassis.position); }},
    {"chassis.orientation", LastAxis::kFour,
     [](auto& in, auto out) {
       out.Add(in.chassis.orientation.w());
       out.AddAll(in.chassis.orientation.vec());
     }},
    {"chassis.linear_velocity", LastAxis::kThree,
     [](auto& in, auto out) { out.AddAll(in.chassis.linear_velocity); }},
    {"chassis.angular_velocity", LastAxis::kThree,
     [](auto& in, auto out) { out.AddAll(in.chassis.angular_velocity); }},
    {"heading", LastAxis::kRovers,
     [](auto& in, auto out) { out.Add(HeadingOf(in.chassis.orientation)); }},
    {"distance", LastAxis::kRovers, [](auto& in, auto out) { out.Add(in.state.stats.distance); }},
    {"energy", LastAxis::kRovers,
     [](auto& in, auto out) {
       out.Add(in.rover.workspace.kinematics.Energy(*in.rover.model, in.state.body, in.gravity));
     }},
    {"motor_energy", LastAxis::kRovers,
     [](auto& in, auto out) { out.Add(in.state.stats.motor_energy); }},
    {"imu.acceleration", LastAxis::kThree,
     [](auto& in, auto out) {
       out.AddAll(in.state.sensors.imu.Acceleration(in.chassis, in.gravity));
     }},
    {"imu.angular_velocity", LastAxis::kThree,
     [](auto& in, auto out) { out.AddAll(Imu::AngularVelocity(in.chassis)); }},
    {"odometry", LastAxis::kFour,
     [](auto& in, auto out) {
       const auto& [position, heading, distance] = in.state.sensors.odometry;
       out.AddAll(std::array{position.x(), position.y(), heading, distance});
     }},
    {"height_scan", LastAxis::kPoints,
     [](auto& in, auto out) {
       std::vector<PosedSolid> loose;
       FindScannedBodies(in.simulation.world(), loose);
       ScanHeights(in.rover.model->scan, in.chassis,
                   {in.simulation.world().terrain(), loose, in.simulation.time()},
                   [&](float height) { out.Add(height); });
     }},
    {"wheels.load", LastAxis::kWheels, WriteWheels<&WheelReading::load>},
    {"wheels.sinkage", LastAxis::kWheels, WriteWheels<&WheelReading::sinkage>},
    {"wheels.slip", LastAxis::kWheels, WriteWheels<&WheelReading::slip>},
    {"wheels.spin", LastAxis::kWheels, WriteWheels<&WheelReading::spin>},
    {"wheels.torque", LastAxis::kWheels, WriteWheels<&WheelReading::torque>},
    {"wheels.compression", LastAxis::kWheels, WriteWheels<&WheelReading::compression>},
    {"wheels.steer_angle", LastAxis::kWheels, WriteWheels<&WheelReading::steer_angle>},
    {"joints.position", LastAxis::kLinks, WriteLinks<&MultibodyState::positions>},
    {"joints.velocity", LastAxis::kLinks, WriteLinks<&MultibodyState::rates>},
    {"rollover", LastAxis::kRovers,
     [](auto& in, auto out) { out.Add(in.conditions.overturned ? 1 : 0); }},
    {"left_terrain", LastAxis::kRovers,
     [](auto& in, auto out) { out.Add(in.conditions.off_terrain ? 1 : 0); }},
    {"stuck", LastAxis::kRovers, [](auto& in, auto out) { out.Add(in.conditions.stuck ? 1 : 0); }},
    {"chassis_contact", LastAxis::kRovers,
     [](auto& in, auto out) { out.Add(in.state.stats.chassis_contact ? 1 : 0); }},
});

}  // namespace

absl::StatusOr<Readings> Readings::Plan(
    const google::protobuf::RepeatedPtrField<std::string>& names,
    std::span<const Scene* const> scenes) {
  Readings plan;
  plan.simulations_ = scenes.size();
  for (int i = 0; i < names.size(); ++i) {
    const auto* quantity = std::ranges::find(kQuantities, names[i], &Quantity::name);
    if (quantity == kQuantities.end()) {
      return InvalidField(IndexPath("readings", i), " is \"", names[i], "\"; it must be one of ",
                          JoinNames(kQuantities));
    }
    const size_t index = quantity - kQuantities.begin();
    if (std::ranges::count(plan.columns_, index, &Column::quantity) > 0) {
      return InvalidField(IndexPath("readings", i), " is \"", names[i], "\" again; name it once");
    }
    Column& column = plan.columns_.emplace_back(Column{index});
    if (quantity->axis == LastAxis::kSimulations) continue;
    column.width = WidthOf(quantity->axis, RoverModel{});
    for (const Scene* scene : scenes) {
      if (scene == nullptr) continue;
      column.rovers = std::max(column.rovers, scene->rovers().size());
      for (const auto& model : scene->rovers()) {
        column.width = std::max(column.width, WidthOf(quantity->axis, *model));
      }
    }
  }
  return plan;
}

size_t Readings::BytesOf(const Column& column) const {
  return simulations_ * column.rovers * column.width * sizeof(double);
}

size_t Readings::bytes() const {
  size_t sum = 0;
  for (const Column& column : columns_) sum += BytesOf(column);
  return sum;
}

void Readings::Allocate(google::protobuf::RepeatedPtrField<v1::NamedArray>* out) {
  for (Column& column : columns_) {
    v1::NamedArray& array = *out->Add();
    const LastAxis axis = kQuantities[column.quantity].axis;
    array.set_name(kQuantities[column.quantity].name);
    array.add_shape(static_cast<uint32_t>(simulations_));
    if (axis > LastAxis::kSimulations) array.add_shape(static_cast<uint32_t>(column.rovers));
    if (axis > LastAxis::kRovers) array.add_shape(static_cast<uint32_t>(column.width));
    array.mutable_doubles()->resize(BytesOf(column));
    column.data = array.mutable_doubles()->data();
    RowWriter all(column.data);
    for (size_t left = BytesOf(column) / sizeof(double); left > 0; --left) {
      all.Add(std::numeric_limits<double>::quiet_NaN());
    }
  }
}

void Readings::Read(size_t index, const Simulation& simulation) const {
  const World& world = simulation.world();
  for (size_t r = 0; r < world.rovers().size(); ++r) {
    const Rover& rover = world.rovers()[r];
    const RoverSource in{simulation,
                         rover,
                         rover.state,
                         rover.state.body.base,
                         simulation.events().conditions(r),
                         world.settings().gravity};
    for (const auto& [quantity, rovers, width, data] : columns_) {
      if (r >= rovers) continue;
      kQuantities[quantity].write(in,
                                  RowWriter(data + (index * rovers + r) * width * sizeof(double)));
    }
  }
}

}  // namespace rodasolo
