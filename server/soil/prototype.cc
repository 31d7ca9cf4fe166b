#include "soil/prototype.h"

#include <cmath>
#include <map>
#include <tuple>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/error.h"

namespace rodasolo {
namespace {

// Godot's, which is defined for a negative limit too.
double GodotClamp(double value, double limit) {
  return value < -limit ? -limit : value > limit ? limit : value;
}

class PrototypeSoil final : public Soil {
 public:
  explicit PrototypeSoil(const PrototypeLaw& law) : law_(law) {}

  std::string Name() const override { return "prototype"; }
  SoilLatency Latency() const override { return SoilLatency::kFast; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    remembers_ = true;
    rays_.clear();
    return SoilTraits{.memory = SoilMemory::kRollback, .holds_suspension = true};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    if (!(query.dt > 0)) return Invalid("needs the query's dt; it must be above 0 (seconds)");
    for (const WheelState& wheel : query.wheels) {
      const Vec3 up = wheel.orientation * Vec3::UnitZ();
      const Vec3 end = wheel.position - wheel.radius * up;
      const double within = LengthInGround(wheel, end, up);
      const double compression = within / law_.ray_length;
      const double last = remembers_ ? Remember(wheel.id, query.id, compression) : compression;
      if (within == 0) continue;
      const double load =
          law_.stiffness * compression + law_.damping * (compression - last) / query.dt;
      contacts.push_back(Answer(wheel, end + within * up, load, query.dt));
    }
    return absl::OkStatus();
  }

  // A line a wheel: its id, the pending query's step and substep, and the two compressions.
  absl::StatusOr<std::string> Save() override {
    std::string saved(kHeader);
    for (const auto& [id, ray] : rays_) {
      absl::StrAppendFormat(&saved, "\n%d %d %d %.17g %.17g", id, ray.asked.step, ray.asked.substep,
                            ray.before, ray.pending);
    }
    return saved;
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    const std::vector<std::string> lines = absl::StrSplit(saved, '\n');
    if (lines[0] != kHeader) return Invalid("the saved state is not a prototype soil's");
    std::map<uint32_t, RayMemory> rays;
    for (size_t i = 1; i < lines.size(); ++i) {
      const std::vector<std::string> words = absl::StrSplit(lines[i], ' ');
      uint32_t id = 0;
      RayMemory ray{.asked = {epoch}};
      if (words.size() != 5 || !absl::SimpleAtoi(words[0], &id) ||
          !absl::SimpleAtoi(words[1], &ray.asked.step) ||
          !absl::SimpleAtoi(words[2], &ray.asked.substep) ||
          !absl::SimpleAtod(words[3], &ray.before) || !absl::SimpleAtod(words[4], &ray.pending) ||
          !std::isfinite(ray.before + ray.pending)) {
        return absl::DataLossError("the saved soil is damaged or cut short");
      }
      rays[id] = ray;
    }
    rays_ = std::move(rays);
    return absl::OkStatus();
  }

 private:
  static constexpr const char* kHeader = "rodasolo.prototype 1";

  struct RayMemory {
    QueryId asked;
    double before = 0;   // The compression in the query before that one,
    double pending = 0;  // and in that one.
  };

  // m of the ray that lie under the ground; 0 if it misses.
  double LengthInGround(const WheelState& wheel, const Vec3& end, const Vec3& up) const {
    if (!wheel.ground) return 0;
    const double cosine = up.dot(wheel.ground->normal);
    const double depth = (wheel.ground->point - end).dot(wheel.ground->normal);
    return cosine > 0 && depth > 0 && depth <= cosine * law_.ray_length ? depth / cosine : 0;
  }

  // Returns the compression one query ago. A wheel that has just been put in place was at rest.
  double Remember(uint32_t wheel, const QueryId& id, double compression) {
    const auto [entry, is_new] = rays_.try_emplace(wheel);
    RayMemory& ray = entry->second;
    if (is_new || id.epoch != ray.asked.epoch) {
      ray.before = compression;
    } else if (std::tie(id.step, id.substep) != std::tie(ray.asked.step, ray.asked.substep)) {
      ray.before = ray.pending;
    }
    ray.asked = id;
    ray.pending = compression;
    return ray.before;
  }

  ContactResult Answer(const WheelState& wheel, const Vec3& hit, double load, double dt) const {
    const Vec3& normal = wheel.ground->normal;
    const Vec3 ahead = wheel.orientation * Vec3::UnitX();
    const Vec3 forward = (ahead - ahead.dot(normal) * normal).normalized();
    const Vec3 right = forward.cross(normal);
    const double sliding = (wheel.VelocityAt(hit) - wheel.ground->velocity).dot(right);
    const double limit = law_.friction * load;
    const double grip =
        GodotClamp(-sliding * law_.grip_mass.value_or(wheel.carried_mass) / dt, limit);
    const double drive = GodotClamp(law_.drive_force * wheel.throttle, limit);
    return {.wheel_id = wheel.id,
            .force = load * normal + grip * right + drive * forward,
            .point = hit,
            .sinkage = 0};
  }

  PrototypeLaw law_;
  bool remembers_ = false;
  std::map<uint32_t, RayMemory> rays_;
};

}  // namespace

std::unique_ptr<Soil> MakePrototypeSoil(const PrototypeLaw& law) {
  return std::make_unique<PrototypeSoil>(law);
}

}  // namespace rodasolo
