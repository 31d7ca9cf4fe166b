// Real processes and ports, for tests.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace rodasolo::test {

// Polls until it holds. Returns false after a minute, which only a bug should take.
bool Eventually(const std::function<bool()>& condition);

std::string ReadFile(const std::filesystem::path& path);

// One of the build's programs, running. It is killed if it outlives this.
class Process {
 public:
  // If `terminal` is given, stderr goes to that device.
  Process(const std::string& program, const std::vector<std::string>& arguments,
          const std::string& terminal = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for the line "listening on ADDRESS", and returns the address.
  std::string Address() const;

  void Signal(int number) const;

  // Its exit code, or minus the signal that killed it. Throws if it does not end.
  int Wait();

  std::string out() const { return ReadFile(out_); }
  std::string err() const { return ReadFile(err_); }

 private:
  std::filesystem::path out_;
  std::filesystem::path err_;
  pid_t pid_ = 0;
  std::optional<int> code_;
};

// A loopback port that the system assigns to nobody else. It refuses connections unless one of the
// test's own programs is listening on it.
class ReservedPort {
 public:
  ReservedPort();
  ReservedPort(const ReservedPort&) = delete;
  ReservedPort& operator=(const ReservedPort&) = delete;
  ~ReservedPort();

  const std::string& address() const { return address_; }

 private:
  int socket_ = -1;
  std::string address_;
};

}  // namespace rodasolo::test
