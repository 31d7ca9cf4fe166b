#include "io/terrain_files/sandbox/reader_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/sandbox/file_broker.h"
#include "io/terrain_files/sandbox/protocol.h"
#include "io/terrain_files/sandbox/reader_main.h"
#include "io/text/text.h"

namespace rodasolo::sandbox {
namespace {

[[gnu::constructor]] void RunReaderIfRequested() {
  if (std::getenv(kReaderVariable) != nullptr) RunReader();
}

// The destructor kills the process.
class ReaderProcess {
 public:
  // It inherits no open files, and no variable that may hold a token.
  static absl::StatusOr<std::unique_ptr<ReaderProcess>> Start() {
    const auto failure = [](int error) {
      return absl::UnavailableError(" cannot be read, since no process could be started for it: " +
                                    std::generic_category().message(error));
    };
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return failure(errno);
    auto process = std::make_unique<ReaderProcess>();
    process->socket_ = ends[0];
    // Libraries look for settings under HOME and the working folder. Under /proc they find none.
    std::vector<std::string> settings = {
        absl::StrCat(kReaderVariable, "=1"), "HOME=/proc/none", "GDAL_NUM_THREADS=1",
        "PROJ_USER_WRITABLE_DIRECTORY=/proc/none", "PROJ_NETWORK=OFF"};
    for (const char* name :
         {"LD_LIBRARY_PATH", "GDAL_DATA", "GDAL_DRIVER_PATH", "PROJ_DATA", "PROJ_LIB"}) {
      if (const char* value = std::getenv(name)) settings.push_back(absl::StrCat(name, "=", value));
    }
    std::vector<char*> variables(settings.size() + 1);
    for (size_t i = 0; i < settings.size(); ++i) variables[i] = settings[i].data();
    std::string name = "rodasolo-raster-reader";
    const std::array<char*, 2> arguments = {name.data()};

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawn_file_actions_addchdir_np(&actions, "/proc");
    pid_t pid = 0;
    const int error =
        posix_spawn(&pid, "/proc/self/exe", &actions, nullptr, arguments.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error != 0) return failure(error);
    process->pid_ = pid;
    return process;
  }

  ReaderProcess() = default;
  ReaderProcess(const ReaderProcess&) = delete;
  ReaderProcess& operator=(const ReaderProcess&) = delete;

  ~ReaderProcess() {
    close(socket_);
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  int socket() const { return socket_; }

  // True if it has sent something, or has ended.
  bool Poll(std::chrono::milliseconds timeout) const {
    pollfd ready{.fd = socket_, .events = POLLIN};
    return poll(&ready, 1, static_cast<int>(timeout.count())) > 0;
  }

  uint64_t PrivateBytes() const {
    uint64_t pages = 0;
    uint64_t resident = 0;
    uint64_t shared = 0;
    std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> pages >> resident >> shared;
    return (resident - std::min(shared, resident)) * sysconf(_SC_PAGESIZE);
  }

 private:
  int socket_ = -1;
  pid_t pid_ = 0;
};

// Starting a reader takes far longer than reading a small file, so one is kept between jobs.
std::unique_ptr<ReaderProcess> ExchangeIdleReader(std::unique_ptr<ReaderProcess> reader) {
  static std::mutex mutex;
  static std::unique_ptr<ReaderProcess> idle;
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
  Conversation(const ReaderProcess& reader, const std::string& path, const ResourceLimits& limits)
      : reader_(reader), limits_(limits), broker_(path, limits) {}

  absl::StatusOr<Elevation> Run(Job job) {
    constexpr uint64_t kMaxMessageBytes = 1 << 20;
    const std::string bytes = Archive::Write(job);
    const Header start{Message::kJob, bytes.size()};
    send(reader_.socket(), &start, sizeof start, MSG_NOSIGNAL);
    send(reader_.socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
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
  static constexpr std::chrono::milliseconds kPollInterval{20};

  static absl::Status Crashed() {
    return Invalid(" is damaged, and its reader crashed; export it again");
  }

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
    return broker_.refused_sidecar();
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

  absl::Status Receive(void* out, size_t size) {
    for (size_t done = 0; done < size;) {
      RODASOLO_RETURN_IF_ERROR(Prefixed(limits_.CheckCancelled(), " "));
      RODASOLO_RETURN_IF_ERROR(CheckReaderMemory());
      if (!reader_.Poll(kPollInterval)) continue;
      const ssize_t count = read(reader_.socket(), static_cast<char*>(out) + done, size - done);
      if (count <= 0) return Crashed();
      done += count;
    }
    return absl::OkStatus();
  }

  // A limit on its address space would be simpler, but libraries reserve far more than they use.
  absl::Status CheckReaderMemory() {
    constexpr uint64_t kFixedBytes = uint64_t{1} << 30;
    constexpr uint64_t kBytesPerFileByte = 100;
    constexpr uint64_t kBytesPerNode = 40;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_check_ < kPollInterval) return absl::OkStatus();
    last_check_ = now;
    const uint64_t bytes = reader_.PrivateBytes();
    if (bytes > kFixedBytes + kBytesPerFileByte * broker_.opened_bytes() +
                    kBytesPerNode * std::min<uint64_t>(nodes_, kMaxGridNodes)) {
      return Invalid(" is damaged, and asks for far more memory than its size could need");
    }
    // The server's own memory measurement excludes the reader.
    return Prefixed(limits_.CheckMemory(bytes), " ");
  }

  const ReaderProcess& reader_;
  const ResourceLimits& limits_;
  FileBroker broker_;
  uint64_t nodes_ = 0;  // Of the largest grid that was allowed.
  int grids_ = 0;
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

}  // namespace
}  // namespace rodasolo::sandbox

namespace rodasolo {

absl::StatusOr<Elevation> ReadRasterInSandbox(const std::string& path,
                                              const ElevationOptions& options,
                                              const ResourceLimits& limits) {
  constexpr uint64_t kMaxIdleBytes = uint64_t{64} << 20;
  std::unique_ptr<sandbox::ReaderProcess> reader = sandbox::ExchangeIdleReader(nullptr);
  if (reader == nullptr || reader->Poll({})) {
    RODASOLO_ASSIGN_OR_RETURN(reader, sandbox::ReaderProcess::Start());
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
