#include "tools/rig/rig.h"

#include <cmath>

#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/rules.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

// The hub's minimum speed, as a fraction of the rig's. A stationary hub meets no resistance, so the
// curve would jump at a slip of 1.
constexpr double kMinAdvance = 1e-3;

absl::Status CheckRig(const v1::Rig& rig) {
  if (rig.has_slip_angle_deg() && !rig.slip_angles_deg().empty()) {
    return InvalidField("slip_angles_deg", " cannot be given with slip_angle_deg; keep one");
  }
  RODASOLO_RETURN_IF_ERROR(
      AtField(CheckSlipAngle(rig, rig.slip_angle_deg()), "slip_angle_deg", " "));
  for (int i = 0; i < rig.slip_angles_deg_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(
        AtField(CheckSlipAngle(rig, rig.slip_angles_deg(i)), IndexPath("slip_angles_deg", i), " "));
  }
  const v1::Grousers& grousers = rig.wheel().grousers();
  if (grousers.count() == 0 && grousers.height() > 0) {
    return InvalidField("wheel.grousers", " has a height and no count; give both");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<LoadedRig> LoadRig(const std::string& text, const std::string& file) {
  v1::Rig written;
  RODASOLO_ASSIGN_OR_RETURN(const SourceMap source,
                            ReadYaml(text, file, written, ResourceLimits::Unlimited()));
  RODASOLO_RETURN_IF_ERROR(source.Locate(CheckRig(written)));
  v1::Rig rig = written;
  if (rig.soil().kind_case() == v1::Soil::KIND_NOT_SET) rig.mutable_soil()->mutable_bekker();
  rig.mutable_wheel();
  FillDefaults(rig);
  if (rig.slips().empty()) {
    for (int tenths = 0; tenths < 10; ++tenths) rig.add_slips(tenths / 10.0);
  }
  return LoadedRig{std::move(written), std::move(rig), source};
}

absl::StatusOr<LoadedRig> LoadRigFile(const std::filesystem::path& path) {
  const absl::StatusOr<std::string> bytes = ReadFileBytes(path, ResourceLimits::Unlimited());
  if (!bytes.ok()) return Prefixed(bytes.status(), path.string(), ": ");
  return LoadRig(*bytes, path.string());
}

std::vector<RigPoint> PointsOf(const v1::Rig& rig) {
  std::vector<double> angles(rig.slip_angles_deg().begin(), rig.slip_angles_deg().end());
  if (angles.empty()) angles.push_back(rig.slip_angle_deg());
  std::vector<RigPoint> points;
  for (const double angle : angles) {
    for (const double slip : rig.slips()) points.push_back({slip, angle, rig.load()});
  }
  return points;
}

absl::Status CheckSlipAngle(const v1::Rig& rig, double degrees) {
  if (std::abs(degrees) <= 89 || rig.slip_along() == v1::SLIP_ALONG_TRAVEL) return absl::OkStatus();
  return Invalid("is ", degrees,
                 " degrees, where the hub has no speed along its heading to take the slip of; give "
                 "the rig `slip_along: travel`");
}

WheelSpeeds SpeedsAt(const v1::Rig& rig, const RigPoint& point) {
  const double angle = Radians(point.slip_angle_deg);
  const double hub = rig.speed() * std::clamp(1 - point.slip, kMinAdvance, 1.0);
  const double travel = rig.slip_along() == v1::SLIP_ALONG_TRAVEL ? hub : hub / std::cos(angle);
  return {.hub = travel * std::cos(angle),
          .rim = rig.speed() * std::min(1.0, 1 + point.slip),
          .side = -travel * std::sin(angle)};
}

}  // namespace rodasolo
