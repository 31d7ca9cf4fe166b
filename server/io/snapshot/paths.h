#pragma once

#include <string>

namespace rodasolo {

// If a path is not UTF-8, which protobuf requires, writes each non-ASCII byte as %XX. In a saved
// file a path is only a label, so this is never undone.
void EscapeNonUtf8(std::string& path);

}  // namespace rodasolo
