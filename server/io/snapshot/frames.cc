#include "io/snapshot/frames.h"

#include <zlib.h>

#include "base/error.h"
#include "io/wire/parse_cost.h"

namespace rodasolo {
namespace {

// As in PNG, the first byte is not text, and the line end detects a text-mode transfer.
constexpr std::string_view kSnapshotTag = "\x89rodasolo.snap\r\n";
constexpr std::string_view kRecordingTag = "\x89rodasolo.tape\r\n";
constexpr size_t kSharedTagBytes = 10;

// It rises only with a change that an older reader cannot skip.
constexpr uint32_t kFormatVersion = 1;

// The length, its CRC, and the message's CRC. The first CRC tells a damaged length from truncation.
constexpr size_t kHeaderBytes = 12;

std::string_view TagOf(FileKind kind) {
  return kind == FileKind::kSnapshot ? kSnapshotTag : kRecordingTag;
}

uint32_t Crc(std::string_view bytes) {
  return static_cast<uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void PutWord(uint32_t word, char* out) {
  for (int i = 0; i < 4; ++i) out[i] = static_cast<char>(word >> (8 * i));
}

uint32_t WordAt(std::string_view bytes, size_t at) {
  uint32_t word = 0;
  for (int i = 0; i < 4; ++i) word |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (8 * i);
  return word;
}

}  // namespace

std::string FileStart(FileKind kind) {
  std::string start(TagOf(kind));
  start.append(4, '\0');
  PutWord(kFormatVersion, &start[TagOf(kind).size()]);
  return start;
}

bool HasFileTag(std::string_view start) {
  return !start.empty() && kSnapshotTag.starts_with(start.substr(0, kSharedTagBytes));
}

void AppendFrame(const google::protobuf::MessageLite& message, std::string& out) {
  const size_t head = out.size();
  out.append(kHeaderBytes, '\0');
  message.AppendToString(&out);
  const std::string_view frame = std::string_view(out).substr(head);
  PutWord(static_cast<uint32_t>(frame.size() - kHeaderBytes), &out[head]);
  PutWord(Crc(frame.substr(0, 4)), &out[head + 4]);
  PutWord(Crc(frame.substr(kHeaderBytes)), &out[head + 8]);
}

absl::Status FrameReader::ReadStart(FileKind kind) {
  const std::string_view tag = TagOf(kind);
  RODASOLO_ASSIGN_OR_RETURN(const std::string_view start, Peek(tag.size() + 4));
  if (start.empty()) return Invalid("is empty");
  if (!tag.starts_with(start.substr(0, tag.size()))) {
    if (start.starts_with(kRecordingTag)) {
      return Invalid("is a recording, not a snapshot; `rodasolo replay` opens it");
    }
    if (start.starts_with(kSnapshotTag)) {
      return Invalid("is a snapshot, not a recording; `rodasolo run` resumes it");
    }
    return Invalid("is not a Rodasolo ", kind == FileKind::kSnapshot ? "snapshot" : "recording");
  }
  if (start.size() < tag.size() + 4) return Invalid("is cut short");
  const uint32_t version = WordAt(start, tag.size());
  if (version == 0) return Invalid("is damaged at byte ", tag.size());
  if (version > kFormatVersion) {
    return Invalid("has format ", version, ", and this Rodasolo reads up to ", kFormatVersion,
                   "; open it with a newer one");
  }
  Skip(start.size());
  return absl::OkStatus();
}

absl::StatusOr<bool> FrameReader::Read(google::protobuf::Message* message) {
  const auto damaged = [this] { return Invalid("is damaged in the frame at byte ", offset_); };
  RODASOLO_ASSIGN_OR_RETURN(const std::string_view head, Peek(kHeaderBytes));
  if (head.size() < kHeaderBytes) return false;
  const size_t length = WordAt(head, 0);
  if (WordAt(head, 4) != Crc(head.substr(0, 4)) || length > INT32_MAX) return damaged();
  RODASOLO_ASSIGN_OR_RETURN(const std::string_view frame, Peek(kHeaderBytes + length));
  if (frame.size() < kHeaderBytes + length) return false;
  const std::string_view body = frame.substr(kHeaderBytes);
  const std::optional<ParseCost> cost = EstimateParseCost(*message, body);
  if (WordAt(frame, 8) != Crc(body) || !cost) return damaged();
  RODASOLO_RETURN_IF_ERROR(limits_.CheckWheels(cost->wheels));
  RODASOLO_RETURN_IF_ERROR(limits_.CheckMemory(cost->bytes));
  if (!message->ParseFromArray(body.data(), static_cast<int>(length))) return damaged();
  Skip(frame.size());
  return true;
}

absl::StatusOr<bool> FrameReader::AtEnd() {
  RODASOLO_ASSIGN_OR_RETURN(const std::string_view next, Peek(1));
  return next.empty();
}

// The buffer grows only as bytes arrive, so a false length allocates nothing.
absl::StatusOr<std::string_view> FrameReader::Peek(size_t count) {
  while (buffer_.size() - used_ < count && !ended_) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string more, source_());
    buffer_.erase(0, std::exchange(used_, 0));
    buffer_ += more;
    ended_ = more.empty();
  }
  return std::string_view(buffer_).substr(used_, count);
}

void FrameReader::Skip(size_t count) {
  used_ += count;
  offset_ += count;
}

}  // namespace rodasolo
