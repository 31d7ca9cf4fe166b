// Splits large data into messages of at most 1 MiB.
#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "base/error.h"

namespace rodasolo {

// Bytes of data in one message; with its framing, it stays within 1 MiB.
inline constexpr size_t kChunkBytes = (size_t{1} << 20) - 1024;

// Calls `take(chunk, has_more)` on each chunk, until it fails. Empty data has no chunks.
template <typename Take>
absl::Status ForEachChunk(std::string_view bytes, const Take& take) {
  for (size_t at = 0; at < bytes.size(); at += kChunkBytes) {
    RODASOLO_RETURN_IF_ERROR(take(bytes.substr(at, kChunkBytes), at + kChunkBytes < bytes.size()));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
