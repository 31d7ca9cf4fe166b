#include "io/child_process/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <system_error>

#include "base/error.h"

namespace rodasolo {
namespace {

constexpr const char* kRoleVariable = "RODASOLO_CHILD_ROLE";
constexpr std::chrono::milliseconds kUsageInterval{20};

absl::Status CannotStart(int error) {
  return absl::UnavailableError("cannot be read, since no process could be started for it: " +
                                std::generic_category().message(error));
}

absl::Status StoppedBecause(const char* cause) {
  return Invalid("seems to be damaged, since ", cause, "; export it again");
}

// Calls `transfer(done)`, which returns as read and write do, until all the bytes have passed.
template <typename Transfer>
bool TransferAll(size_t size, const Transfer& transfer) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = transfer(done);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

void ReceiveFromParent(void* out, size_t size) {
  const auto receive = [&](size_t done) {
    return read(STDIN_FILENO, static_cast<char*>(out) + done, size - done);
  };
  if (!TransferAll(size, receive)) _exit(0);
}

void ExitIfParentHasGone(int /*signal*/) {
  const int saved_errno = errno;
  pollfd parent{.fd = STDIN_FILENO, .events = POLLRDHUP};
  const timespec no_wait{};
  if (ppoll(&parent, 1, &no_wait, nullptr) > 0) _exit(0);
  errno = saved_errno;
}

}  // namespace

absl::StatusOr<std::unique_ptr<ChildProcess>> ChildProcess::Start(
    const std::string& role, std::vector<std::string> settings) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return CannotStart(errno);
  }
  std::unique_ptr<ChildProcess> child(new ChildProcess(ends[0]));
  // GDAL may link OpenBLAS, which starts a thread for each core as it is loaded.
  settings.insert(settings.end(), {absl::StrCat(kRoleVariable, "=", role), "LD_LIBRARY_PATH",
                                   "OPENBLAS_NUM_THREADS=1"});
  std::vector<char*> variables;
  for (std::string& setting : settings) {
    if (setting.find('=') == std::string::npos) {
      const char* value = std::getenv(setting.c_str());
      if (value == nullptr) continue;
      absl::StrAppend(&setting, "=", value);
    }
    variables.push_back(setting.data());
  }
  variables.push_back(nullptr);
  std::string name = absl::StrCat("rodasolo-", role, "-reader");
  const std::array<char*, 2> arguments = {name.data()};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) return CannotStart(error);
  child->pid_ = pid;
  return child;
}

absl::Status ChildProcess::Crashed() { return StoppedBecause("its reader crashed"); }

ChildProcess::~ChildProcess() {
  if (pid_ != 0) {
    kill(pid_, SIGKILL);
    while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  close(socket_);
}

void ChildProcess::SendText(std::string_view text) const {
  const uint64_t size = text.size();
  for (const std::string_view part :
       {std::string_view(reinterpret_cast<const char*>(&size), sizeof size), text}) {
    TransferAll(part.size(), [&](size_t done) {
      return send(socket_, &part[done], part.size() - done, MSG_NOSIGNAL);
    });
  }
}

absl::Status ChildProcess::Receive(void* out, size_t size, const ChildBudget& budget,
                                   const ResourceLimits& limits) {
  for (size_t done = 0; done < size;) {
    RODASOLO_RETURN_IF_ERROR(limits.CheckCancelled());
    RODASOLO_RETURN_IF_ERROR(CheckUsage(budget, limits));
    if (!Poll(kUsageInterval)) continue;
    const ssize_t count = read(socket_, static_cast<char*>(out) + done, size - done);
    if (count <= 0) return Crashed();
    done += count;
  }
  return absl::OkStatus();
}

bool ChildProcess::Poll(std::chrono::milliseconds timeout) const {
  pollfd ready{.fd = socket_, .events = POLLIN};
  return poll(&ready, 1, static_cast<int>(timeout.count())) > 0;
}

uint64_t ChildProcess::PrivateBytes() const {
  uint64_t pages = 0;
  uint64_t resident = 0;
  uint64_t shared = 0;
  std::ifstream(absl::StrCat("/proc/", pid_, "/statm")) >> pages >> resident >> shared;
  return (resident - std::min(shared, resident)) * sysconf(_SC_PAGESIZE);
}

double ChildProcess::CpuSeconds() const {
  clockid_t clock{};
  timespec used{};
  if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
  return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
}

// A limit on its address space would be simpler, but libraries reserve far more than they use.
absl::Status ChildProcess::CheckUsage(const ChildBudget& budget, const ResourceLimits& limits) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_check_ < kUsageInterval) return absl::OkStatus();
  last_check_ = now;
  const uint64_t bytes = PrivateBytes();
  if (bytes > budget.bytes) {
    return StoppedBecause("it asks for far more memory than its size could need");
  }
  if (CpuSeconds() > budget.seconds) {
    return StoppedBecause("it takes far longer than its size could need");
  }
  // The server's own memory measurement excludes the child.
  return limits.CheckMemory(bytes);
}

bool BecomeChild(const char* role) {
  const char* given = std::getenv(kRoleVariable);
  if (given == nullptr || std::string_view(given) != role) return false;
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // A waiting child sees its socket close, and a busy one looks at it on a timer of CPU time.
  // PR_SET_PDEATHSIG would end it with the thread that started it.
  struct sigaction action = {};
  action.sa_handler = ExitIfParentHasGone;
  action.sa_flags = SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);
  sigaddset(&action.sa_mask, SIGVTALRM);
  sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
  constexpr timeval kInterval{.tv_usec = 200'000};
  const itimerval timer{kInterval, kInterval};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  return true;
}

void SendToParent(const void* bytes, size_t size) {
  const auto send = [&](size_t done) {
    return write(STDIN_FILENO, static_cast<const char*>(bytes) + done, size - done);
  };
  if (!TransferAll(size, send)) _exit(1);
}

std::string ReceiveTextFromParent() {
  uint64_t size = 0;
  ReceiveFromParent(&size, sizeof size);
  std::string text(size, '\0');
  ReceiveFromParent(text.data(), text.size());
  return text;
}

}  // namespace rodasolo
