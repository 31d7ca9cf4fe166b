#include "io/yaml/hints.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr const char* kColonHint = "write key: value, with a colon and then a space";

// Returns "{key: word}" for the first key that could accept the word, or "" if none could.
std::string ExampleWith(const Descriptor& type, const std::string& word, int depth) {
  double number = 0;
  const auto wanted = absl::SimpleAtod(word, &number) ? FieldDescriptor::CPPTYPE_DOUBLE
                                                      : FieldDescriptor::CPPTYPE_STRING;
  const bool is_file = wanted == FieldDescriptor::CPPTYPE_STRING && absl::StrContains(word, '.');
  const FieldDescriptor* preset = type.FindFieldByName("preset");
  if (preset != nullptr && wanted == preset->cpp_type() && !is_file)
    return "{preset: " + word + "}";
  if (uint32_t count = 0; type.FindFieldByName("count") && absl::SimpleAtoi(word, &count))
    return "{count: " + word + "}";
  for (int i = 0; i < type.field_count(); ++i) {
    const FieldDescriptor& field = *type.field(i);
    if (field.is_repeated()) continue;
    std::string value;
    if (field.cpp_type() == wanted && FieldRuleOf(field).path() == is_file) value = word;
    if (field.message_type() != nullptr && field.real_containing_oneof() != nullptr && depth > 0) {
      value = ExampleWith(*field.message_type(), word, depth - 1);
    }
    if (!value.empty()) return absl::StrCat("{", NameOf(field), ": ", value, "}");
  }
  return "";
}

}  // namespace

std::string SuggestSyntax(const Descriptor& type, const std::string& word) {
  std::vector<std::string> keys = KeysOf(type);
  if (const int count = MinListLength(type); count > 0) {
    const std::string all = absl::StrJoin(keys, ", ");
    keys.resize(count);
    return absl::StrCat("it must be a list: [", absl::StrJoin(keys, ", "), "]",
                        count < type.field_count() ? " or [" + all + "]" : "");
  }
  const size_t separator = word.find_first_of(":= ");
  if (separator != std::string::npos && type.FindFieldByName(word.substr(0, separator))) {
    return kColonHint;
  }
  if (const FieldDescriptor* field = type.FindFieldByName(word)) {
    return absl::StrCat("write it as {", word, field->message_type() ? ": {}}" : ": ...}");
  }
  const bool is_word = !word.empty() && word.size() < 60 && word.find(' ') == std::string::npos;
  const std::string form = is_word ? ExampleWith(type, word, 1) : "";
  return absl::StrCat("it must hold keys, as in ", form.empty() ? "{key: value}" : form,
                      "; its keys are ", absl::StrJoin(keys, ", "));
}

std::string SuggestKey(const std::string& key, const Descriptor& type, const Descriptor* outer) {
  if (key.find_first_of(":=") != std::string::npos) return kColonHint;
  if (key == "loose" && type.name() == "Body") {
    return "a body is loose if it has a mass (kg), as in {mass: 5}, and fixed otherwise";
  }
  std::string hint = Suggest(key, KeysOf(type));
  std::vector<std::string> parents;
  for (int i = 0; i < type.field_count(); ++i) {
    const Descriptor* inner = type.field(i)->message_type();
    if (inner != nullptr && !type.field(i)->is_map() && MinListLength(*inner) == 0 &&
        inner->FindFieldByName(key) != nullptr) {
      parents.push_back(NameOf(*type.field(i)));
    }
  }
  if (!parents.empty()) {
    return absl::StrCat("it belongs under ", absl::StrJoin(parents, " or "), "; here, ", hint);
  }
  if (outer != nullptr && outer->FindFieldByName(key) != nullptr) {
    return absl::StrCat("it belongs one level out; here, ", hint);
  }
  return hint;
}

}  // namespace rodasolo
