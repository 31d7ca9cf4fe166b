#include "soil/prototype.h"

#include <map>

#include "base/error.h"
#include "soil/saved/archive.h"

namespace rodasolo {
namespace {

// A wheel's suspension ray. A compression is a fraction of the ray's length.
struct RayMemory {
  QuerySequencer queries;
  double committed = 0;  // The compression in the substep before the last query.
  double pending = 0;    // The compression in the last query.
};

struct PrototypeMemory {
  std::map<uint32_t, RayMemory> rays;  // By wheel id.
};

void Bind(Archive& io, RayMemory& ray) {
  io("last_query", ray.queries, "committed", ray.committed, "pending", ray.pending);
  io.Require(std::isfinite(ray.committed + ray.pending));
}

void Bind(Archive& io, PrototypeMemory& memory) { io("rays", memory.rays); }

// Godot's clamp to ±limit, which is also defined for a negative limit.
double GodotClamp(double value, double limit) {
  return value < -limit ? -limit : value > limit ? limit : value;
}

class PrototypeSoil final : public Soil {
 public:
  explicit PrototypeSoil(const PrototypeLaw& law) : law_(law) {}

  std::string Name() const override { return "prototype"; }
  SoilLatency Latency() const override { return SoilLatency::kFast; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override {
    is_set_up_ = true;
    memory_ = {};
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
      const double last = is_set_up_ ? Record(wheel.id, query.id, compression) : compression;
      if (within == 0) continue;
      const double load =
          law_.stiffness * compression + law_.damping * (compression - last) / query.dt;
      contacts.push_back(ContactAt(wheel, end + within * up, load, query.dt));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> Save() override { return SaveSoilState("prototype", memory_); }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    RODASOLO_ASSIGN_OR_RETURN(memory_, LoadSoilState<PrototypeMemory>("prototype", saved, epoch));
    return absl::OkStatus();
  }

 private:
  // The length of the ray below the ground, in m; 0 if it misses.
  double LengthInGround(const WheelState& wheel, const Vec3& end, const Vec3& up) const {
    if (!wheel.ground) return 0;
    const double cosine = up.dot(wheel.ground->normal);
    const double depth = (wheel.ground->point - end).dot(wheel.ground->normal);
    return cosine > 0 && depth > 0 && depth <= cosine * law_.ray_length ? depth / cosine : 0;
  }

  // Returns the previous substep's compression. A wheel that was just placed starts at rest.
  double Record(uint32_t wheel, const QueryId& id, double compression) {
    RayMemory& ray = memory_.rays[wheel];
    const QueryOrder order = ray.queries.Classify(id);
    if (order == QueryOrder::kFirst || id.epoch != ray.queries.last()->epoch) {
      ray.committed = compression;
    } else if (order == QueryOrder::kNextSubstep || order == QueryOrder::kStaleSubstep) {
      ray.committed = ray.pending;
    }
    ray.queries.Accept(id);
    ray.pending = compression;
    return ray.committed;
  }

  ContactResult ContactAt(const WheelState& wheel, const Vec3& hit, double load, double dt) const {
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
  bool is_set_up_ = false;
  PrototypeMemory memory_;
};

}  // namespace

std::unique_ptr<Soil> MakePrototypeSoil(const PrototypeLaw& law) {
  return std::make_unique<PrototypeSoil>(law);
}

}  // namespace rodasolo
