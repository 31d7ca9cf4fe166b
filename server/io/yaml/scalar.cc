#include "io/yaml/scalar.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "absl/strings/charconv.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

std::vector<std::string> EnumNames(const FieldDescriptor& field) {
  std::vector<std::string> words(field.enum_type()->value_count());
  for (int i = 0; i < std::ssize(words); ++i) words[i] = ShortNameOf(*field.enum_type()->value(i));
  std::erase(words, "unspecified");
  return words;
}

absl::Status WrongType(const FieldDescriptor& field) {
  return Invalid("it must be ", DescribeScalar(field));
}

// Accepts typographic minus signs, and YAML 1.1's digit separators (1_000).
std::string NormalizeNumber(const std::string& text) {
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(text), {{"−", "-"}, {"–", "-"}, {"_", ""}});
}

absl::StatusOr<double> ParseNumber(const std::string& text, const FieldDescriptor& field) {
  const v1::FieldRule& rule = FieldRuleOf(field);
  for (const v1::NamedValue& named : rule.names()) {
    if (absl::EqualsIgnoreCase(text, named.name())) return named.value();
  }
  const std::string digits = NormalizeNumber(text);
  double value = 0;
  if (absl::SimpleAtod(digits, &value) && std::isfinite(value)) return value;
  if (absl::SimpleAtod(absl::StrReplaceAll(digits, {{".", ""}}), &value) && !std::isfinite(value)) {
    return Invalid("it must be a finite number");
  }
  if (absl::SimpleAtod(absl::StrReplaceAll(digits, {{",", ""}, {" ", ""}}), &value) &&
      digits.find_first_of(", ") != std::string::npos) {
    if (absl::StrContains(digits, ',')) {
      return Invalid("write a decimal point, not a comma, and no thousands separator");
    }
    return Invalid("write one number with no space in it; a list's numbers need commas");
  }
  const absl::string_view number = absl::StripPrefix(digits, "+");
  const char* end = number.data() + number.size();
  const auto [stop, error] = absl::from_chars(number.data(), end, value);
  if (error != std::errc() || !std::isfinite(value)) return WrongType(field);
  const absl::string_view rest = absl::StripAsciiWhitespace(absl::string_view(stop, end - stop));
  if (absl::StartsWith(rest, "#")) return Invalid("put a space before the # of a comment");
  if (rest.find_first_of("/*+-^") == 0)
    return Invalid("arithmetic is not supported here; write the result");
  if (rest.find_first_of(".,;:") == 0) return WrongType(field);
  return Invalid("write the number alone, with no unit", rule.unit().empty() ? "" : "; it is in ",
                 rule.unit());
}

template <typename Integer>
absl::StatusOr<Integer> ParseInteger(const std::string& text, const FieldDescriptor& field) {
  using Limits = std::numeric_limits<Integer>;
  if (Integer exact = 0; absl::SimpleAtoi(NormalizeNumber(text), &exact)) return exact;
  RODASOLO_ASSIGN_OR_RETURN(const double value, ParseNumber(text, field));
  if (value != std::floor(value) || value < static_cast<double>(Limits::min()) ||
      value >= std::ldexp(1.0, Limits::digits)) {
    return Invalid("it must be a whole number from ", Limits::min(), " to ", Limits::max());
  }
  return static_cast<Integer>(value);
}

absl::StatusOr<bool> ParseBool(const std::string& text, const FieldDescriptor& field) {
  if (absl::EqualsIgnoreCase(text, "on")) return true;
  if (absl::EqualsIgnoreCase(text, "off")) return false;
  if (bool value = false; absl::SimpleAtob(text, &value)) return value;
  return WrongType(field);
}

absl::StatusOr<int> ParseEnum(const std::string& text, const FieldDescriptor& field) {
  for (int i = 0; i < field.enum_type()->value_count(); ++i) {
    const auto& value = *field.enum_type()->value(i);
    if (absl::EqualsIgnoreCase(text, NameOf(value)) ||
        absl::EqualsIgnoreCase(text, ShortNameOf(value)) || text == absl::StrCat(value.number())) {
      return value.number();
    }
  }
  return WrongType(field);
}

absl::StatusOr<std::string> ParseString(const std::string& text, const FieldDescriptor& field) {
  if (field.type() == FieldDescriptor::TYPE_BYTES) {
    if (std::string bytes; absl::Base64Unescape(text, &bytes)) return bytes;
    return Invalid("it must be base64");
  }
  if (std::ranges::any_of(text, absl::ascii_iscntrl)) {
    return Invalid("it must be one line of text; in double quotes, a backslash starts an escape");
  }
  if (!IsUtf8(text)) return Invalid("an escape in it is not valid UTF-8");
  return text;
}

}  // namespace

std::string DescribeScalar(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return "true or false";
    case FieldDescriptor::CPPTYPE_ENUM:
      return absl::StrCat("one of ", absl::StrJoin(EnumNames(field), ", "));
    case FieldDescriptor::CPPTYPE_STRING:
      return FieldRuleOf(field).path() ? "a file's name" : "text";
    default:
      const v1::FieldRule& rule = FieldRuleOf(field);
      std::string text = rule.unit().empty() ? "a number" : "a number (" + rule.unit() + ")";
      for (int i = 0; i < rule.names_size(); ++i) {
        absl::StrAppend(&text, i == 0 ? " or one of " : ", ", rule.names(i).name());
      }
      return text;
  }
}

absl::Status SetScalar(const std::string& text, const FieldDescriptor& field, Message& message) {
  // `set` and `add` are Reflection's methods for a single and a repeated field.
  const auto store = [&](auto value, auto set, auto add) {
    if (value.ok()) {
      (message.GetReflection()->*(field.is_repeated() ? add : set))(&message, &field, *value);
    }
    return value.status();
  };
  using R = google::protobuf::Reflection;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return store(ParseNumber(text, field), &R::SetDouble, &R::AddDouble);
    case FieldDescriptor::CPPTYPE_FLOAT:
      return store(absl::StatusOr<float>(ParseNumber(text, field)), &R::SetFloat, &R::AddFloat);
    case FieldDescriptor::CPPTYPE_INT32:
      return store(ParseInteger<int32_t>(text, field), &R::SetInt32, &R::AddInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return store(ParseInteger<int64_t>(text, field), &R::SetInt64, &R::AddInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return store(ParseInteger<uint32_t>(text, field), &R::SetUInt32, &R::AddUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return store(ParseInteger<uint64_t>(text, field), &R::SetUInt64, &R::AddUInt64);
    case FieldDescriptor::CPPTYPE_BOOL:
      return store(ParseBool(text, field), &R::SetBool, &R::AddBool);
    case FieldDescriptor::CPPTYPE_ENUM:
      return store(ParseEnum(text, field), &R::SetEnumValue, &R::AddEnumValue);
    case FieldDescriptor::CPPTYPE_STRING: {
      using Setter = void (R::*)(Message*, const FieldDescriptor*, std::string) const;
      return store(ParseString(text, field), Setter{&R::SetString}, Setter{&R::AddString});
    }
    default:
      return Invalid("it must hold keys");
  }
}

}  // namespace rodasolo
