#include "soil/saved/format1.h"

#include <array>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace rodasolo {
namespace {

namespace schema = soil_state::v1;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Reads packed little-endian values. After the input runs out, ok() is false and values are zero.
class Format1Reader {
 public:
  explicit Format1Reader(const Envelope& saved) : in_(saved.body), format_(saved.format) {}

  bool ok() const { return ok_; }
  std::string_view rest() const { return in_; }

  template <typename Number>
  Number Take() {
    ok_ &= in_.size() >= sizeof(Number);
    return TakeLittleEndian<Number>(in_);
  }

  // Reads `count` records, each with one double or float for every dotted path in `paths`. A
  // repeated field is appended to.
  void Read(Message& root, absl::string_view paths, uint64_t count = 1) {
    std::vector<std::pair<Message*, const FieldDescriptor*>> fields;
    for (const absl::string_view path : absl::StrSplit(paths, ' ')) {
      auto& [message, field] = fields.emplace_back(&root, nullptr);
      for (const absl::string_view name : absl::StrSplit(path, '.')) {
        if (field != nullptr) message = message->GetReflection()->MutableMessage(message, field);
        field = message->GetDescriptor()->FindFieldByName(std::string(name));
      }
    }
    for (; count > 0 && ok_; --count) {
      for (const auto& [message, field] : fields) {
        const auto& reflection = *message->GetReflection();
        if (field->type() == FieldDescriptor::TYPE_FLOAT) {
          reflection.AddFloat(message, field, Take<float>());
        } else if (field->is_repeated()) {
          reflection.AddDouble(message, field, Take<double>());
        } else {
          reflection.SetDouble(message, field, Take<double>());
        }
      }
    }
  }

  // Reads what format 2 added. In format 1, an empty reader sets those fields to zero.
  void ReadAdded(Message& root, absl::string_view paths, int count = 1) {
    if (format_ > 1) return Read(root, paths, count);
    for (; count > 0; --count) Format1Reader(Envelope{1, ""}).Read(root, paths);
  }

 private:
  std::string_view in_;
  uint32_t format_;
  bool ok_ = true;
};

void ReadFootprint(Format1Reader& in, schema::Footprint& out) {
  in.Read(out, "position normal", 3);
  for (const char* side : {"ahead", "behind"}) {
    in.Read(out, absl::StrCat("ground_shift ", side, ".depth ", side, ".compaction"));
    in.Read(out, "written.center written.heading stamp.from.center stamp.from.heading");
    in.Read(out, "stamp.to.center stamp.to.heading");
  }
  in.Read(out, "dt speed bottom load unsupported dug packing");
  in.Read(*out.mutable_grip(), "traction side resistance resistance_gain");
  in.Read(out, "force force_per_speed");
  in.Read(*out.mutable_stamp(), "radius half_width depth added_depth packing berm lifted");
  in.ReadAdded(out, "backfill grip.twist stamp.pit predicted_force");
  in.ReadAdded(out, "axle.center axle.heading", 2);  // A zero heading shows no imprint.
}

bool ReadBekker(Format1Reader in, schema::BekkerState& out) {
  out.set_cell(in.Take<double>());
  const bool has_query = in.Take<uint8_t>() != 0;
  out.set_new_epoch(in.Take<uint8_t>() != 0);
  out.mutable_last_query()->set_step(in.Take<uint64_t>());
  out.mutable_last_query()->set_substep(in.Take<uint32_t>());
  in.Take<uint32_t>();  // The attempt, which no soil needs.
  if (!has_query) out.clear_last_query();
  for (auto wheels = in.Take<uint64_t>(); wheels > 0 && in.ok(); --wheels) {
    schema::BekkerWheel& wheel = *out.add_wheels();
    wheel.set_id(in.Take<uint32_t>());
    wheel.set_queried(in.Take<uint8_t>() != 0);
    ReadFootprint(in, *wheel.mutable_committed());
    ReadFootprint(in, *wheel.mutable_pending());
  }
  while (!in.rest().empty()) {
    schema::RutTile& tile = *out.add_tiles();
    for (int axis = 0; axis < 2; ++axis) tile.add_index(in.Take<int32_t>());
    const auto cells = in.Take<std::array<char, 1024>>();
    tile.set_cells(cells.data(), cells.size());
  }
  return in.ok();
}

void ReadCoupling(Format1Reader& in, schema::WheelCoupling& out) {
  out.set_id(in.Take<uint32_t>());
  in.Read(out, "dt ground_shift ground_shift ground_shift");
  in.Read(*out.mutable_window(), "hub hub hub heading heading half_size half_size layers");
  for (const char* path : {"window.point", "window.normal", "hub", "spin", "turn_lag"}) {
    in.Read(out, path, 3);
  }
  in.Read(out, "sinking_speed area adaptive.share adaptive.slip adaptive.hold");
  for (const char* path : {"adaptive.force", "adaptive.failed_normal"}) in.ReadAdded(out, path, 3);
  in.ReadAdded(out, "adaptive.failed_pull adaptive.travel");
}

void ReadDomain(Format1Reader& in, schema::Domain& out) {
  for (int axis = 0; axis < 2; ++axis) out.add_first_cell(in.Take<int32_t>());
  for (int axis = 0; axis < 2; ++axis) out.add_size(in.Take<int32_t>());
  for (const char* path : {"origin", "point", "normal"}) in.Read(out, path, 3);
  for (auto wheels = in.Take<uint64_t>(); wheels > 0 && in.ok(); --wheels) {
    out.add_wheels(in.Take<uint32_t>());
  }
  in.Read(out, "ground withdrawn layers", in.Take<uint64_t>());
  for (const char* path :
       {"x",    "y",     "z",   "ref_x", "ref_y", "ref_z", "vx",      "vy",     "vz",
        "sxx",  "syy",   "szz", "sxy",   "sxz",   "syz",   "opening", "volume", "contact_radius",
        "free", "damage"}) {
    in.Read(*out.mutable_particles(), path, in.Take<uint64_t>());
  }
}

void ReadParticleState(Format1Reader& in, schema::ParticleState& out) {
  auto wheels = in.Take<uint64_t>();
  auto deposits = in.Take<uint64_t>();
  auto domains = in.Take<uint64_t>();
  for (; wheels > 0 && in.ok(); --wheels) ReadCoupling(in, *out.add_wheels());
  for (; deposits > 0 && in.ok(); --deposits) {
    out.add_deposit_x(in.Take<int32_t>());
    out.add_deposit_y(in.Take<int32_t>());
    out.add_deposit_heights(in.Take<double>());
  }
  for (; domains > 0 && in.ok(); --domains) ReadDomain(in, *out.add_domains());
}

// It ends with a whole saved Bekker soil, whose cell is the spacing.
bool ReadHybrid(Format1Reader in, schema::HybridState& out) {
  const auto spacing = in.Take<double>();
  ReadParticleState(in, *out.mutable_committed());
  ReadParticleState(in, *out.mutable_pending());
  const absl::StatusOr<Envelope> bekker = OpenEnvelope("bekker", in.rest(), 2);
  return bekker.ok() && ReadBekker(Format1Reader(*bekker), *out.mutable_bekker()) &&
         out.bekker().cell() == spacing;
}

// Each line after the header is: id step substep committed pending.
bool ReadPrototype(absl::string_view text, schema::PrototypeState& out) {
  bool is_header = true;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    if (std::exchange(is_header, false)) {
      if (line.size() != kFormat1PrototypeHeader.size()) return false;
      continue;
    }
    const std::vector<absl::string_view> words = absl::StrSplit(line, absl::MaxSplits(' ', 4));
    uint32_t id = 0, substep = 0;
    uint64_t step = 0;
    double committed = 0, pending = 0;
    if (words.size() != 5 || !absl::SimpleAtoi(words[0], &id) ||
        !absl::SimpleAtoi(words[1], &step) || !absl::SimpleAtoi(words[2], &substep) ||
        !absl::SimpleAtod(words[3], &committed) || !absl::SimpleAtod(words[4], &pending)) {
      return false;
    }
    schema::Ray& ray = *out.add_rays();
    ray.set_id(id);
    ray.mutable_last_query()->set_step(step);
    ray.mutable_last_query()->set_substep(substep);
    ray.set_committed(committed);
    ray.set_pending(pending);
  }
  return true;
}

}  // namespace

bool MigrateFormat1(std::string_view kind, const Envelope& saved, schema::SoilState& state) {
  if (kind == "bekker") return ReadBekker(Format1Reader(saved), *state.mutable_bekker());
  if (kind == "hybrid") return ReadHybrid(Format1Reader(saved), *state.mutable_hybrid());
  return saved.body.starts_with(kFormat1PrototypeHeader) &&
         ReadPrototype({saved.body.data(), saved.body.size()}, *state.mutable_prototype());
}

}  // namespace rodasolo
