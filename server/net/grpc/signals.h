#pragma once

#include <csignal>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>

namespace rodasolo {

// How long work may go on after a signal, before the process leaves without it.
struct StopGrace {
  double seconds = 5;
  int exit_code = 0;
  std::function<void(const std::string& line)> log;  // It is told of that. Absent: stderr.
  // Called just before the process leaves, at the end of the grace or at a second signal.
  std::function<void(const std::string& why)> last_words;
};

// While it lives, SIGINT and SIGTERM request a stop. One that comes over a second after the first
// ends the process at once.
class StopSignals {
 public:
  StopSignals();
  ~StopSignals();

  std::stop_token token() const;

  // The first that came, or 0.
  int signal() const;

  // Prints "listening on ADDRESS" to stdout, waits for a signal, and calls `shut_down`. If that
  // hangs, as on a soil that never returns, the process exits once the grace is over.
  // `more` is printed after that line.
  void Serve(const std::string& address, const std::function<void()>& shut_down,
             const std::string& more = "", const StopGrace& grace = {}) const;

  // The first half of Serve, for a caller whose grace depends on what it holds at the signal.
  void AnnounceAndWait(const std::string& address, const std::string& more) const;

  // Runs work that ends by itself, or on `token()`. After a signal it has that grace.
  void Run(const std::function<void()>& work, const StopGrace& grace = {}) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// While it lives, SIGHUP is only noted, even if the process was started to ignore it, as by nohup.
class HangUpSignal {
 public:
  HangUpSignal();
  HangUpSignal(const HangUpSignal&) = delete;
  HangUpSignal& operator=(const HangUpSignal&) = delete;
  ~HangUpSignal();

  // Whether one has come since the last call.
  static bool Take();

  bool was_ignored() const { return earlier_.sa_handler == SIG_IGN; }

 private:
  struct sigaction earlier_ = {};
};

}  // namespace rodasolo
