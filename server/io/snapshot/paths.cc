#include "io/snapshot/paths.h"

#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "io/scenario/text.h"
#include "rodasolo/v1/rules.pb.h"

namespace rodasolo {

void ForEachPath(google::protobuf::Message& message,
                 const std::function<void(std::string& path)>& visit) {
  const auto& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const auto* field : fields) {
    if (field->message_type() != nullptr && field->is_repeated()) {
      for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
        ForEachPath(*reflection.MutableRepeatedMessage(&message, field, i), visit);
      }
    } else if (field->message_type() != nullptr) {
      ForEachPath(*reflection.MutableMessage(&message, field), visit);
    } else if (field->options().GetExtension(v1::rule).path() && !field->is_repeated()) {
      std::string path = reflection.GetString(message, field);
      visit(path);
      reflection.SetString(&message, field, path);
    }
  }
}

void EscapeNonUtf8(std::string& path) {
  if (IsUtf8(path)) return;
  for (const unsigned char byte : std::exchange(path, {})) {
    path += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : absl::StrFormat("%%%02X", byte);
  }
}

}  // namespace rodasolo
