#include <google/protobuf/text_format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "io/wire/fields.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

constexpr size_t kYamlColumns = 100;

// The shortest text that round-trips. YAML 1.1 parsers read 1e-05 as a string, so the mantissa
// always has a decimal point.
std::string NumberText(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? ".nan" : value < 0 ? "-.inf" : ".inf";
  const bool plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e15);
  std::array<char, 64> buffer{};
  std::string text(buffer.data(),
                   std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                 plain ? std::chars_format::fixed : std::chars_format::scientific)
                       .ptr);
  if (!plain && text.find('.') == std::string::npos) text.insert(text.find('e'), ".0");
  return text;
}

std::string StringText(const std::string& text) {
  const auto is_safe = [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.' || c == '/';
  };
  constexpr std::array kKeywords = {"null", "none", "true", "false", "yes", "no", "on", "off"};
  if (!text.empty() && (absl::ascii_isalpha(text[0]) || text[0] == '/') &&
      std::ranges::all_of(text, is_safe) &&
      std::ranges::count(kKeywords, absl::AsciiStrToLower(text)) == 0) {
    return text;
  }
  // Escape the characters that DecodeText would replace or reject.
  std::string escaped;
  for (const char c : absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}})) {
    escaped += absl::ascii_iscntrl(c) ? absl::StrFormat("\\u%04X", c) : std::string(1, c);
  }
  absl::StrReplaceAll({{"\u00A0", "\\u00A0"},
                       {"\u2007", "\\u2007"},
                       {"\u2009", "\\u2009"},
                       {"\u200B", "\\u200B"},
                       {"\u202F", "\\u202F"},
                       {"\uFEFF", "\\uFEFF"}},
                      &escaped);
  return absl::StrCat("\"", escaped, "\"");
}

const Message& InnerMessage(const Message& message, const FieldDescriptor* field, int index) {
  const auto& from = *message.GetReflection();
  return index < 0 ? from.GetMessage(message, field)
                   : from.GetRepeatedMessage(message, field, index);
}

std::vector<const FieldDescriptor*> PresentFields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  std::ranges::sort(fields, [](auto* a, auto* b) { return a->index() < b->index(); });
  return fields;
}

std::string FlowMessage(const Message& message);

// `i` is -1 for a field that is not repeated.
std::string FlowValue(const Message& m, const FieldDescriptor* f, int i) {
  const auto& from = *m.GetReflection();
  switch (f->cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE: {
      const double value = i < 0 ? from.GetDouble(m, f) : from.GetRepeatedDouble(m, f, i);
      for (const v1::NamedValue& named : FieldRuleOf(*f).names()) {
        if (named.value() == value) return named.name();
      }
      return NumberText(value);
    }
    case FieldDescriptor::CPPTYPE_FLOAT:
      return NumberText(i < 0 ? from.GetFloat(m, f) : from.GetRepeatedFloat(m, f, i));
    case FieldDescriptor::CPPTYPE_ENUM:
      return ShortNameOf(i < 0 ? *from.GetEnum(m, f) : *from.GetRepeatedEnum(m, f, i));
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string text = i < 0 ? from.GetString(m, f) : from.GetRepeatedString(m, f, i);
      return StringText(f->type() == FieldDescriptor::TYPE_BYTES ? absl::Base64Escape(text) : text);
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return FlowMessage(InnerMessage(m, f, i));
    default:  // An integer or a bool.
      std::string text;
      google::protobuf::TextFormat::PrintFieldValueToString(m, f, i, &text);
      return text;
  }
}

std::string FlowField(const Message& message, const FieldDescriptor* field) {
  if (!field->is_repeated()) return FlowValue(message, field, -1);
  std::vector<std::string> items(message.GetReflection()->FieldSize(message, field));
  for (int i = 0; i < std::ssize(items); ++i) items[i] = FlowValue(message, field, i);
  if (field->is_map()) {
    std::ranges::sort(items);  // A map has no order of its own.
    return absl::StrCat("{", absl::StrJoin(items, ", "), "}");
  }
  return absl::StrCat("[", absl::StrJoin(items, ", "), "]");
}

std::string FlowMessage(const Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  const std::vector<const FieldDescriptor*> fields = PresentFields(message);
  if (type.options().map_entry()) {
    return FlowField(message, type.map_key()) + ": " + FlowField(message, type.map_value());
  }
  std::vector<std::string> parts;
  if (const int min_length = MinListLength(type); min_length > 0) {
    const bool is_short = fields.empty() || fields.back()->index() < min_length;
    parts.resize(is_short ? min_length : type.field_count());
    for (int i = 0; i < std::ssize(parts); ++i) parts[i] = FlowField(message, type.field(i));
    return absl::StrCat("[", absl::StrJoin(parts, ", "), "]");
  }
  parts.reserve(fields.size());
  for (const auto* field : fields)
    parts.push_back(NameOf(*field) + ": " + FlowField(message, field));
  return absl::StrCat("{", absl::StrJoin(parts, ", "), "}");
}

// Writes one key per line, in flow style where it fits. `lead` precedes the first key.
void WriteBlock(const Message& message, std::string lead, std::string& out) {
  const std::string indent(lead.size(), ' ');
  for (const FieldDescriptor* field : PresentFields(message)) {
    const std::string key = std::exchange(lead, indent) + NameOf(*field) + ":";
    const std::string flow = FlowField(message, field);
    const Descriptor* type = field->message_type();
    const bool is_leaf =
        type == nullptr || field->is_map() || (MinListLength(*type) > 0 && !field->is_repeated());
    const bool is_nested = absl::StrContains(flow, ": {") || absl::StrContains(flow, "[{");
    if (is_leaf || (!is_nested && key.size() + flow.size() < kYamlColumns)) {
      absl::StrAppend(&out, key, " ", flow, "\n");
      continue;
    }
    absl::StrAppend(&out, key, "\n");
    if (!field->is_repeated()) {
      WriteBlock(InnerMessage(message, field, -1), indent + "  ", out);
      continue;
    }
    for (int i = 0; i < message.GetReflection()->FieldSize(message, field); ++i) {
      const std::string item = absl::StrCat(indent, "  - ", FlowValue(message, field, i), "\n");
      if (item.size() <= kYamlColumns || MinListLength(*type) > 0) {
        out += item;
      } else {
        WriteBlock(InnerMessage(message, field, i), indent + "  - ", out);
      }
    }
  }
}

}  // namespace

std::string ToYaml(const Message& message) {
  std::string text;
  WriteBlock(message, "", text);
  return text.empty() ? "{}\n" : text;
}

}  // namespace rodasolo
