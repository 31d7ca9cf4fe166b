// The fields of a message that name files.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>

namespace rodasolo {

// `visit` may change the path.
void ForEachPath(google::protobuf::Message& message,
                 const std::function<void(std::string& path)>& visit);

// If a path is not UTF-8, which protobuf requires, writes each non-ASCII byte as %XX. In a saved
// file a path is only a label, so this is never undone.
void EscapeNonUtf8(std::string& path);

}  // namespace rodasolo
