#include "io/snapshot/paths.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "io/text/text.h"

namespace rodasolo {

void EscapeNonUtf8(std::string& path) {
  if (IsUtf8(path)) return;
  for (const unsigned char byte : std::exchange(path, {})) {
    path += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : absl::StrFormat("%%%02X", byte);
  }
}

}  // namespace rodasolo
