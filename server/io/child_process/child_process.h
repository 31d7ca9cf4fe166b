// Reads a user's file in a child process, because a damaged one can crash a library, keep it busy
// for ever, or ask for all the memory. The child is this same executable, which a constructor
// function diverts before `main`. Its stdin is a socket to its parent.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"

namespace rodasolo {

struct ChildBudget {
  uint64_t bytes = 0;  // Of private memory.
  double seconds = 0;  // Of CPU time, since the child started.
};

// The parent's handle, whose destructor kills the child. The caller puts the file's name and a
// space in front of an error.
class ChildProcess {
 public:
  // The child inherits no open files, and no variable that may hold a token. Each of `settings` is
  // NAME=VALUE, or the name of a variable to pass on.
  static absl::StatusOr<std::unique_ptr<ChildProcess>> Start(
      const std::string& role, std::vector<std::string> settings = {});
  // The error for a child that has ended early, or has sent nonsense.
  static absl::Status Crashed();

  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Sends the text's length, and then the text. If that fails, the next Receive does too.
  void SendText(std::string_view text) const;
  // Waits for that many bytes, for as long as the child stays within its budget.
  absl::Status Receive(void* out, size_t size, const ChildBudget& budget,
                       const ResourceLimits& limits);

  // True if it has sent something, or has ended.
  bool Poll(std::chrono::milliseconds timeout) const;
  uint64_t PrivateBytes() const;
  double CpuSeconds() const;
  int socket() const { return socket_; }

 private:
  explicit ChildProcess(int socket) : socket_(socket) {}
  absl::Status CheckUsage(const ChildBudget& budget, const ResourceLimits& limits);

  const int socket_;
  pid_t pid_ = 0;
  std::chrono::steady_clock::time_point last_check_ = std::chrono::steady_clock::now();
};

// Whether this process is a child with that role. If so, it now ends soon after its parent does.
bool BecomeChild(const char* role);

// Both end the child if its parent has gone. The first is safe in a signal handler.
void SendToParent(const void* bytes, size_t size);
std::string ReceiveTextFromParent();

}  // namespace rodasolo
