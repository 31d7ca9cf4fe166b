#include "io/terrain_files/sandbox/filter.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <vector>

#include "io/child_process/child_process.h"

namespace rodasolo::sandbox {

int AskParent(Message kind, const void* bytes, size_t size) {
  static std::atomic_flag busy;  // A driver may have threads.
  while (busy.test_and_set()) sched_yield();
  const Header header{kind, size};
  SendToParent(&header, sizeof header);
  SendToParent(bytes, size);
  int error = 0;
  iovec reply{&error, sizeof error};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &reply,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  if (recvmsg(STDIN_FILENO, &message, MSG_WAITALL) != sizeof error) _exit(1);
  busy.clear();
  if ((message.msg_flags & MSG_CTRUNC) != 0) return -EMFILE;
  int file = -error;
  if (cmsghdr* rights = CMSG_FIRSTHDR(&message)) std::memcpy(&file, CMSG_DATA(rights), sizeof file);
  return file;
}

#if defined(__x86_64__) || defined(__aarch64__)

namespace {

// The calls that need no check. Files are open only for reading.
constexpr auto kAllowedCalls = std::to_array<int>({
    SYS_read,
    SYS_pread64,
    SYS_readv,
    SYS_write,
    SYS_writev,
    SYS_recvmsg,
    SYS_lseek,
    SYS_close,
    SYS_fstat,
    SYS_getdents64,
    SYS_flock,
    SYS_dup,
    SYS_getcwd,
    SYS_mmap,
    SYS_munmap,
    SYS_mremap,
    SYS_mprotect,
    SYS_madvise,
    SYS_brk,
    SYS_futex,
    SYS_ppoll,
    SYS_sched_yield,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_exit,
    SYS_exit_group,
    SYS_getpid,
    SYS_gettid,
    SYS_getuid,
    SYS_geteuid,
    SYS_clock_gettime,
    SYS_gettimeofday,
    SYS_clock_nanosleep,
    SYS_getrusage,
    SYS_getrandom,
    SYS_sysinfo,
    SYS_uname,
    SYS_sched_getaffinity,
    SYS_rseq,
    SYS_set_robust_list,
    SYS_restart_syscall,
    // UBSan writes an object to a pipe to see whether it can be read.
    SYS_pipe2,
#ifdef __x86_64__
    SYS_pipe,
#endif
});

// The calls that OnTrappedCall carries out.
constexpr auto kTrappedCalls = std::to_array<int>({
#ifdef __x86_64__
    SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
#endif
    SYS_openat, SYS_newfstatat, SYS_faccessat, SYS_readlinkat, SYS_socket});

using CallArguments = std::array<int64_t, 4>;

const char* PathAt(int64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a register holds the address.
  return reinterpret_cast<const char*>(address);
}

int64_t OpenThroughParent(const char* path, int64_t flags) {
  if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) return -EACCES;
  return AskParent(Message::kOpen, path, std::strlen(path));
}

int64_t StatOfFile(int64_t file, int64_t out) {
  return syscall(SYS_fstat, file, out) == 0 ? 0 : -errno;
}

// The parent follows links, so none is ever seen here.
int64_t StatThroughParent(const char* path, int64_t out) {
  const int file = AskParent(Message::kStat, path, std::strlen(path));
  if (file < 0) return file;
  const int64_t result = out == 0 ? 0 : StatOfFile(file, out);
  close(file);
  return result;
}

// The parent refuses a relative path, so the folder that such a path starts from is ignored.
int64_t CarryOut(int call, const CallArguments& in) {
  switch (call) {
#ifdef __x86_64__
    case SYS_open:
      return OpenThroughParent(PathAt(in[0]), in[1]);
    case SYS_stat:
    case SYS_lstat:
      return StatThroughParent(PathAt(in[0]), in[1]);
    case SYS_access:
      return StatThroughParent(PathAt(in[0]), 0);
#endif
    case SYS_openat:
      return OpenThroughParent(PathAt(in[1]), in[2]);
    case SYS_newfstatat:
      return in[1] == 0 || *PathAt(in[1]) == '\0' ? StatOfFile(in[0], in[2])
                                                  : StatThroughParent(PathAt(in[1]), in[2]);
    case SYS_faccessat:
      return StatThroughParent(PathAt(in[1]), 0);
    case SYS_socket:
      // The C library tries a local socket to look up a user's name.
      if (in[0] != AF_UNIX) AskParent(Message::kConnect, nullptr, 0);
      return -EACCES;
    default:
      return -EINVAL;  // This tells readlink that the file is not a link.
  }
}

void OnTrappedCall(int /*signal*/, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  mcontext_t& machine = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
  auto& registers = machine.gregs;
  registers[REG_RAX] = CarryOut(info->si_syscall, {registers[REG_RDI], registers[REG_RSI],
                                                   registers[REG_RDX], registers[REG_R10]});
#else
  CallArguments arguments;
  std::memcpy(arguments.data(), machine.regs, sizeof arguments);
  machine.regs[0] = CarryOut(info->si_syscall, arguments);
#endif
  errno = saved_errno;
}

std::vector<sock_filter> BuildFilter() {
#ifdef __x86_64__
  constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#else
  constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif
  // Libraries take this error to mean an older system, and do without the call.
  constexpr uint32_t kRefuse = SECCOMP_RET_ERRNO | ENOSYS;
  std::vector<sock_filter> program;
  const auto load = [&](uint32_t offset) {
    program.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset});
  };
  const auto finish = [&](uint32_t action) { program.push_back({BPF_RET | BPF_K, 0, 0, action}); };
  const auto finish_if = [&](uint16_t test, uint32_t value, uint32_t action) {
    program.push_back({static_cast<uint16_t>(BPF_JMP | test | BPF_K), 0, 1, value});
    finish(action);
  };
  // The tests see the low half of the argument.
  const auto allow_if = [&](uint32_t call, uint32_t argument, uint16_t test,
                            std::initializer_list<uint32_t> values) {
    program.push_back(
        {BPF_JMP | BPF_JEQ | BPF_K, 0, static_cast<uint8_t>(2 * values.size() + 2), call});
    load(offsetof(seccomp_data, args) + sizeof(uint64_t) * argument);
    for (const uint32_t value : values) finish_if(test, value, SECCOMP_RET_ALLOW);
    finish(kRefuse);
  };
  load(offsetof(seccomp_data, arch));
  program.push_back({BPF_JMP | BPF_JEQ | BPF_K, 1, 0, kArchitecture});
  finish(SECCOMP_RET_KILL_PROCESS);
  load(offsetof(seccomp_data, nr));
  for (const int call : kAllowedCalls) finish_if(BPF_JEQ, call, SECCOMP_RET_ALLOW);
  for (const int call : kTrappedCalls) finish_if(BPF_JEQ, call, SECCOMP_RET_TRAP);
  allow_if(SYS_clone, 0, BPF_JSET, {CLONE_THREAD});
  allow_if(SYS_prlimit64, 0, BPF_JEQ, {0});
  allow_if(SYS_fcntl, 1, BPF_JEQ, {F_GETFD, F_SETFD, F_GETFL, F_GETLK, F_SETLK});
  finish(kRefuse);
  return program;
}

}  // namespace

bool ConfineThisProcess() {
  struct sigaction action = {};
  action.sa_sigaction = OnTrappedCall;
  action.sa_flags = SA_SIGINFO;
  // The mask is inherited from the parent's thread, and a blocked SIGSYS would be fatal.
  sigprocmask(SIG_SETMASK, &action.sa_mask, nullptr);
  std::vector<sock_filter> filter = BuildFilter();
  const sock_fprog program{static_cast<uint16_t>(filter.size()), filter.data()};
  return sigaction(SIGSYS, &action, nullptr) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

#else

bool ConfineThisProcess() { return false; }

#endif

}  // namespace rodasolo::sandbox
