#include "io/terrain_files/sandbox/reader_process.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <memory>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/child_process/child_process.h"
#include "io/terrain_files/sandbox/file_broker.h"
#include "io/terrain_files/sandbox/protocol.h"
#include "io/terrain_files/sandbox/reader_main.h"
#include "io/text/text.h"

namespace rodasolo::sandbox {
namespace {

[[gnu::constructor]] void ReadRastersIfChild() {
  if (BecomeChild(kReaderRole)) RunReader();
}

// Libraries look for settings under HOME. Under /proc they find none.
absl::StatusOr<std::unique_ptr<ChildProcess>> StartReader() {
  return ChildProcess::Start(
      kReaderRole,
      {"HOME=/proc/none", "PROJ_USER_WRITABLE_DIRECTORY=/proc/none", "PROJ_NETWORK=OFF",
       "GDAL_NUM_THREADS=1", "GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB"});
}

// Starting a reader takes far longer than reading a small file, so one is kept between jobs.
std::unique_ptr<ChildProcess> ExchangeIdleReader(std::unique_ptr<ChildProcess> reader) {
  static std::mutex mutex;
  static std::unique_ptr<ChildProcess> idle;
  const std::scoped_lock lock(mutex);
  return std::exchange(idle, std::move(reader));
}

// A file's text reaches messages, which protobuf requires to be UTF-8.
std::string AsUtf8(std::string text) {
  EscapeNonUtf8(text);
  return text;
}

// One job. Nothing that the reader sends is trusted.
class Conversation {
 public:
  Conversation(ChildProcess& reader, const std::string& path, const ResourceLimits& limits)
      : reader_(reader), limits_(limits), broker_(path, limits) {}

  absl::StatusOr<Elevation> Run(Job job) {
    constexpr uint64_t kMaxMessageBytes = 1 << 20;
    reader_.SendText(Archive::Write(job));
    for (;;) {
      Header header{};
      RODASOLO_RETURN_IF_ERROR(Receive(&header, sizeof header));
      if (header.bytes > kMaxMessageBytes) return Crashed();
      std::string body(header.bytes, '\0');
      RODASOLO_RETURN_IF_ERROR(Receive(body.data(), body.size()));
      if (header.kind == Message::kResult) return Finish(Archive::Read<Result>(body));
      RODASOLO_RETURN_IF_ERROR(Answer(header.kind, body));
    }
  }

 private:
  static absl::Status Crashed() { return Prefixed(ChildProcess::Crashed(), " "); }

  absl::Status Answer(Message kind, const std::string& body) {
    if (kind == Message::kConnect) {
      return Invalid(
          " describes data on a network, which is never fetched; gdal_translate "
          "downloads it to a GeoTIFF");
    }
    if (kind == Message::kCheckNodes) {
      nodes_ = std::max(nodes_, Archive::Read<uint64_t>(body));
      RODASOLO_RETURN_IF_ERROR(Prefixed(limits_.CheckTerrainNodes(nodes_),
                                        ++grids_ > 1 ? ", once turned north-up, " : " "));
      Reply(0, -1);
      return absl::OkStatus();
    }
    if (kind != Message::kOpen && kind != Message::kStat) return Crashed();
    const int file = broker_.Open(body.substr(0, body.find('\0')), kind == Message::kStat);
    Reply(file < 0 ? -file : 0, file);
    if (file >= 0) close(file);
    return broker_.failure();
  }

  void Reply(int error, int file) const {
    iovec bytes{&error, sizeof error};
    msghdr message{.msg_iov = &bytes, .msg_iovlen = 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof file)> control{};
    if (file >= 0) {
      message.msg_control = control.data();
      message.msg_controllen = control.size();
      cmsghdr* rights = CMSG_FIRSTHDR(&message);
      rights->cmsg_level = SOL_SOCKET;
      rights->cmsg_type = SCM_RIGHTS;
      rights->cmsg_len = CMSG_LEN(sizeof file);
      std::memcpy(CMSG_DATA(rights), &file, sizeof file);
    }
    sendmsg(reader_.socket(), &message, MSG_NOSIGNAL | MSG_DONTWAIT);
  }

  absl::StatusOr<Elevation> Finish(Result result) {
    const absl::Status& refused = broker_.refused_reference();
    if (result.code != 0) {
      return refused.ok() ? Invalid(result.message) : refused;
    }
    Elevation& out = result.elevation;
    if (broker_.has_refused_to_open()) out.warnings.emplace_back(refused.message());
    for (std::string& warning : out.warnings) warning = AsUtf8(warning);
    HeightGrid& grid = out.grid;
    const size_t count = NodeIndex(grid, 0, grid.rows);
    if (grid.columns < 1 || grid.rows < 1 || count > std::min<uint64_t>(nodes_, kMaxGridNodes) ||
        !(grid.cell.minCoeff() > 0) || !grid.cell.allFinite() || !grid.corner.allFinite()) {
      return Crashed();
    }
    grid.heights.reserve(count);
    for (size_t done = 0; done < count; done = grid.heights.size()) {
      grid.heights.resize(std::min<size_t>(count, done + (1 << 16)));
      RODASOLO_RETURN_IF_ERROR(
          Receive(&grid.heights[done], (grid.heights.size() - done) * sizeof(double)));
    }
    return std::move(out);
  }

  // The reader's budget is a fixed amount, and more for each byte of its files and for each node.
  absl::Status Receive(void* out, size_t size) {
    const uint64_t bytes = broker_.opened_bytes();
    const uint64_t nodes = std::min<uint64_t>(nodes_, kMaxGridNodes);
    const ChildBudget budget{
        .bytes = (uint64_t{1} << 30) + 100 * bytes + 40 * nodes,
        .seconds = earlier_seconds_ + 20 + 1e-5 * static_cast<double>(bytes + nodes)};
    return Prefixed(reader_.Receive(out, size, budget, limits_), " ");
  }

  ChildProcess& reader_;
  const double earlier_seconds_ = reader_.CpuSeconds();
  const ResourceLimits& limits_;
  FileBroker broker_;
  uint64_t nodes_ = 0;  // Of the largest grid that was allowed.
  int grids_ = 0;
};

}  // namespace
}  // namespace rodasolo::sandbox

namespace rodasolo {

absl::StatusOr<Elevation> ReadRasterInSandbox(const std::string& path,
                                              const ElevationOptions& options,
                                              const ResourceLimits& limits) {
  constexpr uint64_t kMaxIdleBytes = uint64_t{64} << 20;
  std::unique_ptr<ChildProcess> reader = sandbox::ExchangeIdleReader(nullptr);
  if (reader == nullptr || reader->Poll({})) {
    absl::StatusOr<std::unique_ptr<ChildProcess>> started = sandbox::StartReader();
    RODASOLO_RETURN_IF_ERROR(Prefixed(started.status(), " "));
    reader = *std::move(started);
  }
  std::error_code error;
  const std::filesystem::path named(path);
  const std::string file =
      std::filesystem::canonical(named.parent_path(), error) / named.filename();
  absl::StatusOr<Elevation> read =
      sandbox::Conversation(*reader, file, limits).Run({file, options});
  // A file that failed may have left the reader in any state.
  if (!read.ok()) {
    return absl::Status(read.status().code(),
                        sandbox::AsUtf8(std::string(read.status().message())));
  }
  if (reader->PrivateBytes() < kMaxIdleBytes) sandbox::ExchangeIdleReader(std::move(reader));
  return read;
}

}  // namespace rodasolo
