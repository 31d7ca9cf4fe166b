#include "io/wire/rules.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/unknown_field_set.h>

#include <cmath>
#include <optional>

#include "base/error.h"
#include "rodasolo/v1/geometry.pb.h"
#include "rodasolo/v1/rules.pb.h"

namespace rodasolo {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// A fault's text starts at the field that has it, and each caller puts its own part of the path in
// front; so a sound message costs no strings.
using Fault = std::optional<std::string>;

const v1::FieldRule& RuleOf(const FieldDescriptor& field) {
  return field.options().GetExtension(v1::rule);
}

std::string Number(double value) { return std::isnan(value) ? "NaN" : absl::StrCat(value); }

Fault CheckRange(double value, const v1::FieldRule& rule) {
  std::string need;
  if (!std::isfinite(value)) {
    need = "a finite number";
  } else if (rule.has_above() && value <= rule.above()) {
    need = absl::StrCat("above ", rule.above());
  } else if (rule.has_at_least() && value < rule.at_least()) {
    need = absl::StrCat("at least ", rule.at_least());
  } else if (rule.has_below() && value >= rule.below()) {
    need = absl::StrCat("below ", rule.below());
  } else if (rule.has_at_most() && value > rule.at_most()) {
    need = absl::StrCat("at most ", rule.at_most());
  } else if (std::abs(value) > kLargestNumber) {
    need = absl::StrCat("within ±", kLargestNumber);
  } else {
    return std::nullopt;
  }
  const std::string unit = rule.unit().empty() ? "" : absl::StrCat(" (", rule.unit(), ")");
  return absl::StrCat(" is ", Number(value), "; it must be ", need, unit);
}

Fault CheckUnitLength(const Message& message, const char* fix) {
  double sum = 0;
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    sum +=
        std::pow(message.GetReflection()->GetDouble(message, message.GetDescriptor()->field(i)), 2);
  }
  if (std::abs(std::sqrt(sum) - 1) <= kUnitTolerance) return std::nullopt;
  return absl::StrCat(" has length ", std::sqrt(sum), "; it must be ", fix);
}

enum class Unknowns : uint8_t { kIgnored, kRefused };

Fault CheckMessage(const Message& message, const v1::FieldRule* outer, Unknowns unknowns);

// `index` is -1 for a field that is not repeated.
Fault CheckValue(const Message& message, const FieldDescriptor& field, int index,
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
      if (index >= 0) return std::nullopt;  // A list of guards may hold a later release's.
      const int value = reflection.GetEnumValue(message, &field);
      if (field.enum_type()->FindValueByNumber(value) != nullptr) return std::nullopt;
      return absl::StrCat(" is ", value, "; it must be a value of ",
                          std::string(field.enum_type()->name()));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE: {
      const Message& inner = index < 0 ? reflection.GetMessage(message, &field)
                                       : reflection.GetRepeatedMessage(message, &field, index);
      const bool is_vector = field.message_type() == v1::Vec3::descriptor() ||
                             field.message_type() == v1::Vec2::descriptor();
      if (Fault fault = CheckMessage(inner, is_vector ? &rule : nullptr, unknowns)) return fault;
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

Fault CheckMessage(const Message& message, const v1::FieldRule* outer, Unknowns unknowns) {
  const auto& reflection = *message.GetReflection();
  if (unknowns == Unknowns::kRefused && !reflection.GetUnknownFields(message).empty()) {
    return absl::StrCat(" has field number ",
                        reflection.GetUnknownFields(message).field(0).number(),
                        ", which this Rodasolo does not know; use a newer server, or leave it out");
  }
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor& field = *message.GetDescriptor()->field(i);
    const v1::FieldRule& rule = outer != nullptr ? *outer : RuleOf(field);
    if (field.is_repeated()) {
      for (int k = 0; k < reflection.FieldSize(message, &field); ++k) {
        if (const Fault fault = CheckValue(message, field, k, rule, unknowns)) {
          return absl::StrCat(".", std::string(field.name()), "[", k, "]", *fault);
        }
      }
    } else if (!field.has_presence() || reflection.HasField(message, &field)) {
      if (const Fault fault = CheckValue(message, field, -1, rule, unknowns)) {
        return absl::StrCat(".", std::string(field.name()), *fault);
      }
    }
  }
  return std::nullopt;
}

absl::Status Check(const Message& message, const std::string& path, Unknowns unknowns) {
  const Fault fault = CheckMessage(message, nullptr, unknowns);
  if (!fault) return absl::OkStatus();
  if (!path.empty()) return Invalid(path, *fault);
  return fault->starts_with('.')
             ? Invalid(fault->substr(1))
             : Invalid("the ", std::string(message.GetDescriptor()->name()), *fault);
}

}  // namespace

absl::Status CheckRules(const Message& message, const std::string& path) {
  return Check(message, path, Unknowns::kIgnored);
}

absl::Status CheckSettings(const Message& message, const std::string& path) {
  return Check(message, path, Unknowns::kRefused);
}

void FillDefaults(Message& message) {
  const auto& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      if (field->is_repeated()) {
        for (int k = 0; k < reflection.FieldSize(message, field); ++k) {
          FillDefaults(*reflection.MutableRepeatedMessage(&message, field, k));
        }
      } else if (reflection.HasField(message, field)) {
        FillDefaults(*reflection.MutableMessage(&message, field));
      }
    } else if (RuleOf(*field).has_absent() && !reflection.HasField(message, field)) {
      const double value = RuleOf(*field).absent();
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
        reflection.SetDouble(&message, field, value);
      } else {
        reflection.SetUInt32(&message, field, static_cast<uint32_t>(value));
      }
    }
  }
}

}  // namespace rodasolo
