// The format of snapshots and recordings: a tag, a version, then messages in checksummed frames.
// The caller puts the file's name in front of each error message.
#pragma once

#include <google/protobuf/message.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "base/disk.h"
#include "base/resource_limits.h"

namespace rodasolo {

enum class FileKind : uint8_t { kSnapshot, kRecording };

// The tag and the version.
std::string FileStart(FileKind kind);

// Whether these bytes begin a snapshot or a recording, even a truncated one.
bool HasFileTag(std::string_view start);

void AppendFrame(const google::protobuf::MessageLite& message, std::string& out);

class FrameReader {
 public:
  FrameReader(ByteSource source, ResourceLimits limits)
      : source_(std::move(source)), limits_(std::move(limits)) {}

  const ResourceLimits& limits() const { return limits_; }

  absl::Status ReadStart(FileKind kind);

  // Returns false at the end of the file, even within a frame.
  absl::StatusOr<bool> Read(google::protobuf::Message* message);

  absl::StatusOr<bool> AtEnd();

  uint64_t offset() const { return offset_; }

 private:
  // Returns the next bytes without consuming them; fewer only at the end of the file.
  absl::StatusOr<std::string_view> Peek(size_t count);
  void Skip(size_t count);

  ByteSource source_;
  ResourceLimits limits_;
  std::string buffer_;
  size_t used_ = 0;      // Of the buffer.
  uint64_t offset_ = 0;  // In the file.
  bool ended_ = false;
};

}  // namespace rodasolo
