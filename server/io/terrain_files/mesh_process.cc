// The child is this same executable, diverted before `main` by an environment variable. Its stdin
// is a socket, on which it asks permission to open each file, and then sends triangles or an error.

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/error.h"
#include "io/terrain_files/mesh_formats/formats.h"
#include "io/terrain_files/mesh_import.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr const char* kMeshVariable = "RODASOLO_MESH_OF_CHILD";
constexpr uint64_t kMaxChildText = 1 << 16;  // Bytes.
constexpr std::chrono::milliseconds kChildPollInterval{20};

// The child's limits are a fixed amount plus a multiple of its files' size.
constexpr uint64_t kChildBytes = uint64_t{256} << 20;
constexpr uint64_t kChildBytesPerByte = 100;
constexpr uint64_t kChildSeconds = 20;  // Of CPU time, until it starts to send triangles.
constexpr uint64_t kChildBytesPerSecond = 100'000;

struct ChildHeader {
  enum class Kind : uint64_t { kMayOpen, kError, kTriangles };
  Kind kind;
  uint64_t count;  // Of the bytes or the triangles that follow.
  MeshTraits traits;
};

[[gnu::constructor]] void RunChildIfRequested() {
  const char* path = std::getenv(kMeshVariable);
  if (path == nullptr) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::FILE* parent = fdopen(STDIN_FILENO, "w");
  if (parent == nullptr) _exit(1);
  const auto send = [parent](const void* bytes, size_t size) {
    if (std::fwrite(bytes, 1, size, parent) != size) _exit(1);
  };
  const auto send_text = [&](ChildHeader::Kind kind, const std::string& text) {
    const ChildHeader header{kind, std::min<uint64_t>(text.size(), kMaxChildText)};
    send(&header, sizeof header);
    send(text.data(), header.count);
    std::fflush(parent);
  };
  const absl::Status status = ImportMesh(
      path, {.may_open =
                 [&](const std::string& file) {
                   send_text(ChildHeader::Kind::kMayOpen, file);
                   char allowed = 0;
                   return read(STDIN_FILENO, &allowed, 1) == 1 && allowed != 0;
                 },
             .begin =
                 [&](uint64_t count, const MeshTraits& traits) {
                   const ChildHeader header{ChildHeader::Kind::kTriangles, count, traits};
                   send(&header, sizeof header);
                 },
             .add = [&](const Triangle& triangle) { send(&triangle, sizeof triangle); }});
  if (!status.ok()) send_text(ChildHeader::Kind::kError, std::string(status.message()));
  std::fflush(parent);
  _exit(0);
}

// The parent's handle. Its destructor kills the child.
class MeshChild {
 public:
  MeshChild(const std::string& path, const ResourceLimits& limits) : limits_(limits), path_(path) {}
  MeshChild(const MeshChild&) = delete;
  MeshChild& operator=(const MeshChild&) = delete;

  ~MeshChild() {
    if (socket_ >= 0) close(socket_);
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  absl::StatusOr<MeshFile> Run() {
    if (const int error = Start(); error != 0) {
      return absl::UnavailableError("cannot be read, since no process could be started for it: " +
                                    std::generic_category().message(error));
    }
    MayOpen(path_);
    for (;;) {
      ChildHeader header{};
      RODASOLO_RETURN_IF_ERROR(Receive(&header, sizeof header));
      if (header.kind == ChildHeader::Kind::kTriangles) {
        is_sending_ = true;
        RODASOLO_ASSIGN_OR_RETURN(std::vector<Triangle> triangles, ReceiveTriangles(header.count));
        return MeshFile{std::move(triangles), header.traits};
      }
      std::string text(std::min(header.count, kMaxChildText), ' ');
      RODASOLO_RETURN_IF_ERROR(Receive(text.data(), text.size()));
      if (header.kind != ChildHeader::Kind::kMayOpen) {
        EscapeNonUtf8(text);  // It may quote the file.
        return Invalid(text);
      }
      const char allowed = MayOpen(text) ? 1 : 0;
      send(socket_, &allowed, 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    }
  }

 private:
  // Returns 0 or an errno. The child inherits no open files, and no variable that may hold a token.
  int Start() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return errno;
    socket_ = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string name = "rodasolo-mesh-reader";
    std::string mesh = absl::StrCat(kMeshVariable, "=", path_);
    const char* folders = std::getenv("LD_LIBRARY_PATH");
    std::string libraries = absl::StrCat("LD_LIBRARY_PATH=", folders ? folders : "");
    const std::array<char*, 2> arguments = {name.data()};
    const std::array<char*, 3> variables = {mesh.data(), folders ? libraries.data() : nullptr};
    pid_t pid = 0;
    const int error =
        posix_spawn(&pid, "/proc/self/exe", &actions, nullptr, arguments.data(), variables.data());
    if (error == 0) pid_ = pid;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    return error;
  }

  // A mesh file names other files. It may open only regular files under its own folder.
  bool MayOpen(const std::filesystem::path& file) {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    const std::filesystem::path inside =
        file.lexically_normal().lexically_relative(folder.lexically_normal());
    if (inside.empty() || *inside.begin() == ".." || !limits_.CheckFile(file).ok()) {
      return false;
    }
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file, error);  // Only a plain file has one.
    if (error) return false;
    if (opened_.insert(inside).second) file_bytes_ += size;
    return true;
  }

  // The vector grows as triangles arrive, so a claimed count alone allocates nothing.
  absl::StatusOr<std::vector<Triangle>> ReceiveTriangles(uint64_t count) {
    RODASOLO_RETURN_IF_ERROR(limits_.CheckTerrainNodes(count));
    RODASOLO_RETURN_IF_ERROR(limits_.CheckMemory(count * sizeof(Triangle)));
    std::vector<Triangle> triangles;
    for (size_t done = 0; done < count; done = triangles.size()) {
      const size_t more = std::min<uint64_t>(count - done, 4096);
      triangles.resize(done + more);
      RODASOLO_RETURN_IF_ERROR(Receive(&triangles[done], more * sizeof(Triangle)));
    }
    return triangles;
  }

  absl::Status Receive(void* out, size_t size) {
    for (size_t done = 0; done < size;) {
      RODASOLO_RETURN_IF_ERROR(limits_.CheckCancelled());
      RODASOLO_RETURN_IF_ERROR(CheckChildUsage());
      pollfd ready{.fd = socket_, .events = POLLIN};
      if (poll(&ready, 1, kChildPollInterval.count()) <= 0) continue;
      const ssize_t count = read(socket_, static_cast<char*>(out) + done, size - done);
      if (count <= 0) return DamagedMesh("its reader crashed");
      done += count;
    }
    return absl::OkStatus();
  }

  // A limit on its address space would be simpler, but libraries reserve far more than they use.
  absl::Status CheckChildUsage() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_check_ < kChildPollInterval) return absl::OkStatus();
    last_check_ = now;
    uint64_t pages = 0;
    uint64_t resident = 0;
    uint64_t shared = 0;
    std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> pages >> resident >> shared;
    const uint64_t bytes = (resident - std::min(shared, resident)) * sysconf(_SC_PAGESIZE);
    if (bytes > kChildBytes + kChildBytesPerByte * file_bytes_) {
      return DamagedMesh("it asks for far more memory than its size could need");
    }
    clockid_t clock{};
    timespec used{};
    if (!is_sending_ && clock_getcpuclockid(pid_, &clock) == 0 &&
        clock_gettime(clock, &used) == 0 &&
        std::cmp_greater(used.tv_sec, kChildSeconds + file_bytes_ / kChildBytesPerSecond)) {
      return DamagedMesh("it takes far longer than its size could need");
    }
    // The server's own memory measurement excludes the child.
    return limits_.CheckMemory(bytes);
  }

  const ResourceLimits& limits_;
  const std::string path_;
  int socket_ = -1;
  pid_t pid_ = 0;
  std::set<std::filesystem::path> opened_;
  uint64_t file_bytes_ = 0;
  bool is_sending_ = false;
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

}  // namespace

absl::StatusOr<MeshFile> ImportInChildProcess(const std::string& path,
                                              const ResourceLimits& limits) {
  return MeshChild(path, limits).Run();
}

}  // namespace rodasolo
