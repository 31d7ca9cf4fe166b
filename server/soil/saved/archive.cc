#include "soil/saved/archive.h"

#include <google/protobuf/wire_format.h>

#include "soil/saved/envelope.h"
#include "soil/saved/format1.h"

namespace rodasolo {
namespace {

using google::protobuf::Reflection;

constexpr uint32_t kFormat = 4;
// From this one on, the body is a SoilState. Format 4 adds only fields that may be absent.
constexpr uint32_t kFirstSchemaFormat = 3;
constexpr size_t kMaxStateBytes = INT32_MAX;  // Protobuf's limit.
// The parser allocates a few hundred bytes even for an empty message, so this keeps memory in
// proportion to the input. The densest real state is the prototype's, at 14 bytes a message.
constexpr size_t kMinBytesPerMessage = 12;

// Scans the bytes without allocating. Returns false for a field that is not in the schema, or for
// more nested messages than `budget`.
bool FitsSchema(google::protobuf::io::CodedInputStream& in,
                const google::protobuf::Descriptor& type, size_t& budget) {
  using google::protobuf::internal::WireFormat;
  while (const uint32_t tag = in.ReadTag()) {
    const auto* field = type.FindFieldByNumber(static_cast<int>(tag >> 3));
    if (field == nullptr || WireFormat::MakeTag(field) != tag) return false;
    if (field->message_type() == nullptr) {
      if (!WireFormat::SkipField(&in, tag, nullptr)) return false;
      continue;
    }
    const auto limit = in.ReadLengthAndPushLimit();
    if (budget == 0) return false;
    if (!FitsSchema(in, *field->message_type(), --budget)) return false;
    in.PopLimit(limit);
  }
  return in.ConsumedEntireMessage();
}

bool ParseState(std::string_view body, soil_state::v1::SoilState& state) {
  if (body.size() > kMaxStateBytes) return false;
  const auto size = static_cast<int>(body.size());
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const uint8_t*>(body.data()), size);
  size_t budget = 4 + body.size() / kMinBytesPerMessage;
  return FitsSchema(in, *soil_state::v1::SoilState::descriptor(), budget) &&
         state.ParseFromArray(body.data(), size);
}

}  // namespace

absl::StatusOr<std::string> Archive::Save(const std::string& kind, Binder bind) {
  soil_state::v1::SoilState state;
  bool ok = true;
  Archive root(state, false, ok);
  Archive archive = root.Nested(root.FieldNamed(kind));
  bind(archive);
  const size_t size = state.ByteSizeLong();
  if (size > kMaxStateBytes) {
    return absl::ResourceExhaustedError("its state is over 2 GiB, which is too large to save");
  }
  std::string out = absl::StrCat("rodasolo.", kind, "\n");
  out.reserve(out.size() + sizeof kFormat + size + sizeof(uint64_t));
  AppendLittleEndian(kFormat, out);
  state.AppendToString(&out);
  AppendLittleEndian(Fnv1a(out), out);
  return out;
}

absl::Status Archive::Load(const std::string& kind, std::string_view saved, uint64_t epoch,
                           Binder bind) {
  soil_state::v1::SoilState state;
  bool ok = false;
  if (kind == "prototype" && saved.starts_with(kFormat1PrototypeHeader)) {
    ok = MigrateFormat1(kind, {1, saved}, state);
  } else {
    RODASOLO_ASSIGN_OR_RETURN(const Envelope envelope, OpenEnvelope(kind, saved, kFormat));
    ok = envelope.format < kFirstSchemaFormat ? MigrateFormat1(kind, envelope, state)
                                              : ParseState(envelope.body, state);
  }
  Archive root(state, true, ok);
  root.epoch_ = epoch;
  Archive archive = root.Nested(root.FieldNamed(kind));
  bind(archive);
  return ok ? absl::OkStatus() : SavedSoilIsDamaged();
}

Archive::Field Archive::FieldNamed(const std::string& name) const {
  return message_->GetDescriptor()->FindFieldByName(name);
}

Archive Archive::Nested(Field field, int index) {
  Archive nested = *this;
  if (field->is_repeated()) {
    nested.message_ = loading_ ? fields().MutableRepeatedMessage(message_, field, index)
                               : fields().AddMessage(message_, field);
  } else {
    Require(fields().HasField(*message_, field));
    nested.message_ = fields().MutableMessage(message_, field);
  }
  return nested;
}

template <typename Value, typename Get, typename Set>
void Archive::CopyScalar(Field field, Value& value, Get get, Set set) {
  if (!loading_) return (fields().*set)(message_, field, value);
  value = (fields().*get)(*message_, field);
  Require(fields().HasField(*message_, field));
}

void Archive::Copy(Field field, bool& value) {
  CopyScalar(field, value, &Reflection::GetBool, &Reflection::SetBool);
}

void Archive::Copy(Field field, uint32_t& value) {
  CopyScalar(field, value, &Reflection::GetUInt32, &Reflection::SetUInt32);
}

void Archive::Copy(Field field, uint64_t& value) {
  CopyScalar(field, value, &Reflection::GetUInt64, &Reflection::SetUInt64);
}

void Archive::Copy(Field field, double& value) {
  CopyScalar(field, value, &Reflection::GetDouble, &Reflection::SetDouble);
  Require(std::abs(value) < max_magnitude_);
}

void Archive::Copy(Field field, std::string& bytes) {
  CopyScalar(field, bytes, &Reflection::GetString, &Reflection::SetString);
}

void Archive::Copy(Field field, QuerySequencer& queries) {
  if (loading_ ? !fields().HasField(*message_, field) : !queries.last()) return;
  QueryId id = queries.last().value_or(QueryId{.epoch = epoch_});
  Nested(field)("step", id.step, "substep", id.substep);
  queries.Accept(id);
}

}  // namespace rodasolo
