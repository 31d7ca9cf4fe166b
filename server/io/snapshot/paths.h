// The fields of a message that name files.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>

namespace rodasolo {

// `visit` may change the path.
void ForEachPath(google::protobuf::Message& message,
                 const std::function<void(std::string& path)>& visit);

// A folder's name need not be UTF-8, but protobuf reads back no string that is not. In a saved file
// a path is only a label, so such a one gets %XX for each byte beyond ASCII.
void MakeReadable(std::string& path);

}  // namespace rodasolo
