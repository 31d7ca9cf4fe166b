#pragma once

#include <csignal>
#include <cstdio>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <utility>  // Boost 1.74's Asio needs it first.

namespace rodasolo {

// How long work may continue after a signal, before the process exits without it.
struct StopGrace {
  double seconds = 5;
  int exit_code = 0;
  std::function<void(const std::string&)> log = [](const std::string& line) {
    std::fprintf(stderr, "%s\n", line.c_str());
  };
  // Called just before a forced exit: at the end of the grace period, or on a second signal.
  std::function<void(const std::string& why)> before_exit;
};

// While it lives, SIGINT and SIGTERM request a stop. Another signal more than a second after the
// first ends the process immediately.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();

  std::stop_token token() const;

  // The first signal received, or 0.
  int signal() const;

  // Prints "listening on ADDRESS" and then `more` to stdout, and waits for a signal.
  void AnnounceAndWait(const std::string& address, const std::string& more) const;

  // Runs work that ends by itself or on `token()`. If the work hangs after a signal, as on a soil
  // that never returns, the process exits once the grace period is over.
  void Run(const std::function<void()>& work, const StopGrace& grace = {}) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

// While it lives, SIGHUP only sets a flag, even if the process was started to ignore it (nohup).
class HangUpSignal {
 public:
  HangUpSignal();
  HangUpSignal(const HangUpSignal&) = delete;
  HangUpSignal& operator=(const HangUpSignal&) = delete;
  ~HangUpSignal();

  // Whether a SIGHUP has arrived since the last call.
  static bool Take();

  bool was_ignored() const { return earlier_.sa_handler == SIG_IGN; }

 private:
  struct sigaction earlier_ = {};
};

}  // namespace rodasolo
