#include <algorithm>
#include <cstdlib>
#include <memory>

#include "absl/strings/match.h"
#include "base/disk.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/wire/fields.h"
#include "io/wire/rules.h"
#include "io/yaml/hints.h"
#include "io/yaml/scalar.h"
#include "io/yaml/tree.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

std::string DescribeNode(const YamlNode& node) {
  if (node.kind == NodeKind::kScalar) return Quoted(node.text);
  if (node.kind == NodeKind::kList) return absl::StrCat("a list of ", node.entries.size());
  return node.kind == NodeKind::kMap ? "a set of keys" : "empty";
}

// A key is a field's name, or its camelCase name in protobuf's JSON.
const FieldDescriptor* FindKey(const Descriptor& type, const std::string& key) {
  for (int i = 0; i < type.field_count(); ++i) {
    if (type.field(i)->name() == key || type.field(i)->json_name() == key) return type.field(i);
  }
  return nullptr;
}

bool IsNone(const YamlNode& node, const FieldDescriptor& field) {
  if (node.kind == NodeKind::kNull) return true;
  return node.kind == NodeKind::kScalar && !node.quoted &&
         absl::EqualsIgnoreCase(node.text, "none") && (field.has_presence() || field.is_repeated());
}

// If a line has spaces after its commas, a comma with none between two integers is a decimal comma.
bool HasDecimalComma(const YamlNode& list) {
  bool spaced = false;
  bool unspaced = false;
  for (size_t i = 1; i < list.entries.size(); ++i) {
    const YamlNode& before = *list.entries[i - 1].value;
    const YamlNode& item = *list.entries[i].value;
    if (!item.after_digit_comma) {
      spaced |= item.line == before.line && item.after_space;
    } else if (before.after_digit_comma || absl::StrContains(before.text + item.text, '.')) {
      return false;
    } else {
      unspaced = true;
    }
  }
  return spaced && unspaced;
}

class MessageReader {
 public:
  explicit MessageReader(SourceMap& source) : source_(source) {}

  absl::Status ReadMessage(const YamlNode& node, const std::string& path, int line,
                           const Descriptor* outer, Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    if (node.kind == NodeKind::kMap) return ReadKeys(node, path, outer, message);
    if (node.kind == NodeKind::kList && MinListLength(type) > 0) {
      return ReadListForm(node, path, line, message);
    }
    return BadValue(line, path, node, SuggestSyntax(type, node.text));
  }

 private:
  absl::Status BadValue(int line, const std::string& path, const YamlNode& node,
                        absl::string_view fix) const {
    return Invalid(source_.Place(line), path.empty() ? "the file" : path, " is ",
                   DescribeNode(node), "; ", fix);
  }

  absl::Status DecimalComma(int line, const std::string& path) const {
    return Invalid(source_.Place(line), path, " has a comma inside a number; write a decimal ",
                   "point and no thousands separator, or a space after a comma between numbers");
  }

  absl::Status NoteKey(const std::string& path, int line) {
    const auto [first, is_new] = source_.lines.emplace(path, line);
    if (is_new) return absl::OkStatus();
    return Invalid(source_.Place(line), path, " is given twice",
                   line > 0 ? absl::StrCat(", first on line ", first->second) : "", "; keep one");
  }

  // A map's values are taken as typed, so `none` and `null` are ordinary text there.
  absl::Status ReadMap(const YamlNode& node, const std::string& path, int line,
                       const FieldDescriptor& field, Message& message) {
    constexpr const char* kSyntax = "it must hold names and values, as in {name: value}";
    if (node.kind != NodeKind::kMap) return BadValue(line, path, node, kSyntax);
    const Descriptor& type = *field.message_type();
    std::string previous = path;
    for (const auto& [key, value] : node.entries) {
      if (key->after_digit_comma) return DecimalComma(key->line, previous);
      if (key->text.find_first_of(":=") != std::string::npos) {
        return Invalid(source_.Place(key->line), path, " has ", Quoted(key->text), "; ", kSyntax);
      }
      const std::string here = previous = JoinPath(path, key->text);
      RODASOLO_RETURN_IF_ERROR(NoteKey(here, key->line));
      if (value->kind == NodeKind::kList || value->kind == NodeKind::kMap) {
        return BadValue(key->line, here, *value, "it must be one value; put it in quotes");
      }
      Message& entry = *message.GetReflection()->AddMessage(&message, &field);
      absl::Status status = SetScalar(key->text, *type.map_key(), entry);
      status.Update(SetScalar(value->text, *type.map_value(), entry));
      if (!status.ok()) return BadValue(key->line, here, *value, status.message());
    }
    return absl::OkStatus();
  }

  absl::Status ReadKeys(const YamlNode& node, const std::string& path, const Descriptor* outer,
                        Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    std::string previous = path;
    for (const auto& [key, value] : node.entries) {
      const std::string place = source_.Place(key->line);
      const FieldDescriptor* field = FindKey(type, key->text);
      if (field == nullptr) {
        if (key->after_digit_comma) return DecimalComma(key->line, previous);
        return Invalid(place, "unknown key ", Quoted(key->text), path.empty() ? "" : " in ", path,
                       "; ", SuggestKey(key->text, type, outer));
      }
      const std::string here = JoinPath(path, NameOf(*field));
      RODASOLO_RETURN_IF_ERROR(NoteKey(here, key->line));
      if (const auto* oneof = field->real_containing_oneof()) {
        const auto* other = message.GetReflection()->GetOneofFieldDescriptor(message, oneof);
        if (other != nullptr && IsNone(*value, *field)) continue;
        if (other != nullptr) {
          return Invalid(place, path.empty() ? "the file" : path, " has both ", NameOf(*other),
                         " and ", NameOf(*field), "; keep one");
        }
      }
      RODASOLO_RETURN_IF_ERROR(ReadField(*value, here, key->line, *field, message));
      previous = here;
    }
    return absl::OkStatus();
  }

  absl::Status ReadField(const YamlNode& node, const std::string& path, int line,
                         const FieldDescriptor& field, Message& message) {
    const bool is_message = field.message_type() != nullptr;
    const bool is_empty = node.kind == NodeKind::kBlank || node.kind == NodeKind::kNull;
    if (is_empty && is_message && field.real_containing_oneof() != nullptr &&
        MinListLength(*field.message_type()) == 0) {
      message.GetReflection()->MutableMessage(&message, &field);  // A bare key selects the oneof.
      return absl::OkStatus();
    }
    if (IsNone(node, field) || (is_empty && (is_message || field.is_repeated())) ||
        (field.is_repeated() && node.kind == NodeKind::kList && node.entries.empty())) {
      source_.removed.insert(path);
      if (node.kind == NodeKind::kScalar) source_.set_to_none.insert(path);
      return absl::OkStatus();
    }
    if (field.is_map()) return ReadMap(node, path, line, field, message);
    if (!field.is_repeated()) return ReadValue(node, path, line, field, message);
    if (node.kind != NodeKind::kList) {
      return BadValue(line, path, node,
                      "it must be a list: put \"- \" before each item, or [ ] round them");
    }
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE && HasDecimalComma(node)) {
      return DecimalComma(line, path);
    }
    int index = 0;
    for (const YamlEntry& entry : node.entries) {
      const std::string here = IndexPath(path, index++);
      const int item_line = entry.value->kind == NodeKind::kBlank ? line : entry.value->line;
      source_.lines[here] = item_line;
      RODASOLO_RETURN_IF_ERROR(ReadValue(*entry.value, here, item_line, field, message));
    }
    return absl::OkStatus();
  }

  absl::Status ReadValue(const YamlNode& node, const std::string& path, int line,
                         const FieldDescriptor& field, Message& message) {
    if (field.message_type() != nullptr) {
      const auto& reflection = *message.GetReflection();
      return ReadMessage(node, path, line, message.GetDescriptor(),
                         field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                             : *reflection.MutableMessage(&message, &field));
    }
    if (node.kind != NodeKind::kScalar) {
      return BadValue(line, path, node, "it must be " + DescribeScalar(field));
    }
    const absl::Status status = SetScalar(node.text, field, message);
    return status.ok() ? status : BadValue(line, path, node, status.message());
  }

  absl::Status ReadListForm(const YamlNode& node, const std::string& path, int line,
                            Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    const auto count = static_cast<int>(node.entries.size());
    if (count > MinListLength(type) && HasDecimalComma(node)) return DecimalComma(line, path);
    if (count < MinListLength(type) || count > type.field_count()) {
      return BadValue(line, path, node, SuggestSyntax(type) + ", with commas between its numbers");
    }
    for (int i = 0; i < count; ++i) {
      const YamlNode& item = *node.entries[i].value;
      const std::string here = JoinPath(path, NameOf(*type.field(i)));
      source_.lines[here] = item.line;
      RODASOLO_RETURN_IF_ERROR(ReadValue(item, here, item.line, *type.field(i), message));
    }
    return absl::OkStatus();
  }

  SourceMap& source_;
};

std::string AbsolutePath(const std::string& file, std::string written,
                         const ResourceLimits& limits) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path folder = fs::path(file).parent_path();
  if (!fs::exists(limits.Locate(folder / written), error)) {
    std::replace(written.begin(), written.end(), '\\', '/');
    const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    if (written.starts_with("~/") && home != nullptr) written.replace(0, 1, home);
  }
  const fs::path path = fs::absolute(limits.Locate(folder / written), error);
  NoteFileRead(path);  // It counts as an input even if this command never opens it.
  // Do not resolve the file itself: if it is a symlink, its sidecar files are beside the link.
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return error ? path : parent / path.filename();
}

}  // namespace

void MakePathsAbsolute(const std::string& file, Message& message, const ResourceLimits& limits) {
  ForEachFilePath(message, [&](std::string& path) {
    if (!path.empty()) path = AbsolutePath(file, path, limits);
  });
}

absl::StatusOr<SourceMap> ReadYaml(const std::string& text, const std::string& file, Message& out,
                                   const ResourceLimits& limits) {
  SourceMap source{.file = file};
  absl::StatusOr<std::string> decoded = DecodeText(text);
  if (!decoded.ok()) return source.Locate(decoded.status());
  RODASOLO_ASSIGN_OR_RETURN(const YamlNodePtr root,
                            ParseYamlTree(*std::move(decoded), source, limits));

  const std::unique_ptr<Message> message(out.New());
  if (root->kind != NodeKind::kBlank && root->kind != NodeKind::kNull) {
    RODASOLO_RETURN_IF_ERROR(
        MessageReader(source).ReadMessage(*root, "", root->line, nullptr, *message));
  }
  RODASOLO_RETURN_IF_ERROR(source.Locate(CheckRules(*message)));
  MakePathsAbsolute(file, *message, limits);
  out.CopyFrom(*message);
  return source;
}

absl::StatusOr<SourceMap> ReadYamlFile(const std::filesystem::path& path, Message& out,
                                       const ResourceLimits& limits) {
  const absl::StatusOr<std::string> bytes = ReadFileBytes(path, limits);
  if (!bytes.ok()) return Prefixed(bytes.status(), path.string(), ": ");
  return ReadYaml(*bytes, path.string(), out, limits);
}

}  // namespace rodasolo
