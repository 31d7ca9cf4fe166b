#include "io/wire/rules.h"

#include <google/protobuf/unknown_field_set.h>

#include <cmath>
#include <optional>

#include "base/error.h"
#include "io/wire/fields.h"
#include "rodasolo/v1/geometry.pb.h"

namespace rodasolo {
namespace {

// The path is relative to the value that was checked. Each caller prepends its own part, so a valid
// message builds no strings.
using Violation = std::optional<FieldError>;

template <typename... Parts>
Violation Violated(const Parts&... detail) {
  return FieldError{.detail = absl::StrCat(detail...)};
}

Violation Under(const std::string& parent, FieldError error) {
  error.path = error.path.empty() ? parent : JoinPath(parent, error.path);
  return error;
}

std::string Number(double value) { return std::isnan(value) ? "NaN" : absl::StrCat(value); }

Violation CheckRange(double value, const v1::FieldRule& rule) {
  std::string bound;
  if (!std::isfinite(value)) {
    bound = "a finite number";
  } else if (rule.has_above() && value <= rule.above()) {
    bound = absl::StrCat("above ", rule.above());
  } else if (rule.has_at_least() && value < rule.at_least()) {
    bound = absl::StrCat("at least ", rule.at_least());
  } else if (rule.has_below() && value >= rule.below()) {
    bound = absl::StrCat("below ", rule.below());
  } else if (rule.has_at_most() && value > rule.at_most()) {
    bound = absl::StrCat("at most ", rule.at_most());
  } else if (std::abs(value) > kMaxMagnitude) {
    bound = absl::StrCat("within ±", kMaxMagnitude);
  } else {
    return std::nullopt;
  }
  const std::string unit = rule.unit().empty() ? "" : absl::StrCat(" (", rule.unit(), ")");
  return Violated(" is ", Number(value), "; it must be ", bound, unit);
}

Violation CheckUnitLength(const Message& message, const char* fix) {
  double sum = 0;
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    sum +=
        std::pow(message.GetReflection()->GetDouble(message, message.GetDescriptor()->field(i)), 2);
  }
  if (std::abs(std::sqrt(sum) - 1) <= kUnitTolerance) return std::nullopt;
  return Violated(" has length ", std::sqrt(sum), "; it must be ", fix);
}

enum class Unknowns : uint8_t { kIgnored, kRejected };

Violation CheckMessage(const Message& message, const v1::FieldRule* outer, Unknowns unknowns);

// `index` is -1 for a field that is not repeated.
Violation CheckValue(const Message& message, const FieldDescriptor& field, int index,
                     const v1::FieldRule& rule, Unknowns unknowns) {
  const auto& reflection = *message.GetReflection();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return CheckRange(index < 0 ? reflection.GetDouble(message, &field)
                                  : reflection.GetRepeatedDouble(message, &field, index),
                        rule);
    case FieldDescriptor::CPPTYPE_UINT32:
      return CheckRange(index < 0 ? reflection.GetUInt32(message, &field)
                                  : reflection.GetRepeatedUInt32(message, &field, index),
                        rule);
    case FieldDescriptor::CPPTYPE_ENUM: {
      if (index >= 0) return std::nullopt;  // A list of guards may hold newer values.
      const int value = reflection.GetEnumValue(message, &field);
      if (field.enum_type()->FindValueByNumber(value) != nullptr) return std::nullopt;
      return Violated(" is ", value, "; it must be a value of ", NameOf(*field.enum_type()));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE: {
      const Message& inner = index < 0 ? reflection.GetMessage(message, &field)
                                       : reflection.GetRepeatedMessage(message, &field, index);
      const bool is_vector = field.message_type() == v1::Vec3::descriptor() ||
                             field.message_type() == v1::Vec2::descriptor();
      if (Violation found = CheckMessage(inner, is_vector ? &rule : nullptr, unknowns))
        return found;
      if (field.message_type() == v1::Quaternion::descriptor()) {
        return CheckUnitLength(inner, "a unit quaternion (w = 1 is no rotation)");
      }
      if (is_vector && field.name() == "normal") return CheckUnitLength(inner, "a unit vector");
      return std::nullopt;
    }
    default:
      return std::nullopt;
  }
}

Violation CheckMessage(const Message& message, const v1::FieldRule* outer, Unknowns unknowns) {
  const auto& reflection = *message.GetReflection();
  if (unknowns == Unknowns::kRejected && !reflection.GetUnknownFields(message).empty()) {
    return Violated(" has field number ", reflection.GetUnknownFields(message).field(0).number(),
                    ", which this Rodasolo does not know; use a newer server, or leave it out");
  }
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor& field = *message.GetDescriptor()->field(i);
    const v1::FieldRule& rule = outer != nullptr ? *outer : FieldRuleOf(field);
    if (field.is_repeated()) {
      for (int k = 0; k < reflection.FieldSize(message, &field); ++k) {
        if (const Violation found = CheckValue(message, field, k, rule, unknowns)) {
          return Under(IndexPath(NameOf(field), k), *found);
        }
      }
    } else if (!field.has_presence() || reflection.HasField(message, &field)) {
      if (const Violation found = CheckValue(message, field, -1, rule, unknowns)) {
        return Under(NameOf(field), *found);
      }
    }
  }
  return std::nullopt;
}

absl::Status Check(const Message& message, const std::string& path, Unknowns unknowns) {
  const Violation found = CheckMessage(message, nullptr, unknowns);
  if (!found) return absl::OkStatus();
  const FieldError error = *Under(path, *found);
  if (!error.path.empty()) return error.ToStatus();
  return Invalid("the ", NameOf(*message.GetDescriptor()), error.detail);
}

// Calls `visit(message, field)` on each field that is not a message, in every present message.
template <typename Visit>
void ForEachScalarField(Message& message, const Visit& visit) {
  const auto& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->message_type() == nullptr) {
      visit(message, *field);
    } else if (field->is_map()) {
      continue;  // Its keys and values have no rules.
    } else if (field->is_repeated()) {
      for (int k = 0; k < reflection.FieldSize(message, field); ++k) {
        ForEachScalarField(*reflection.MutableRepeatedMessage(&message, field, k), visit);
      }
    } else if (reflection.HasField(message, field)) {
      ForEachScalarField(*reflection.MutableMessage(&message, field), visit);
    }
  }
}

}  // namespace

absl::Status CheckRules(const Message& message, const std::string& path) {
  return Check(message, path, Unknowns::kIgnored);
}

absl::Status CheckSettings(const Message& message, const std::string& path) {
  return Check(message, path, Unknowns::kRejected);
}

void FillDefaults(Message& message) {
  ForEachScalarField(message, [](Message& owner, const FieldDescriptor& field) {
    const auto& reflection = *owner.GetReflection();
    const v1::FieldRule& rule = FieldRuleOf(field);
    if (!rule.has_absent() || reflection.HasField(owner, &field)) return;
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
      reflection.SetDouble(&owner, &field, rule.absent());
    } else {
      reflection.SetUInt32(&owner, &field, static_cast<uint32_t>(rule.absent()));
    }
  });
}

void ForEachFilePath(Message& message, const std::function<void(std::string& path)>& visit) {
  ForEachScalarField(message, [&](Message& owner, const FieldDescriptor& field) {
    const auto& reflection = *owner.GetReflection();
    if (!FieldRuleOf(field).path()) return;
    for (int i = 0; field.is_repeated() && i < reflection.FieldSize(owner, &field); ++i) {
      std::string path = reflection.GetRepeatedString(owner, &field, i);
      visit(path);
      reflection.SetRepeatedString(&owner, &field, i, path);
    }
    if (field.is_repeated() || !reflection.HasField(owner, &field)) return;
    std::string path = reflection.GetString(owner, &field);
    visit(path);
    reflection.SetString(&owner, &field, path);
  });
}

}  // namespace rodasolo
