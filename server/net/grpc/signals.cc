#include "net/grpc/signals.h"

// Boost 1.74's Asio needs <utility> first.
// clang-format off
#include <utility>
// clang-format on

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "net/grpc/call.h"

namespace rodasolo {
namespace {

std::atomic<bool> hung_up = false;

}  // namespace

struct StopSignals::Parts {
  void AwaitNext() {
    signals.async_wait([this](const boost::system::error_code& error, int number) {
      if (error) return;
      if (first == 0) {
        first_time = WallClock::now();
        first = number;
        first.notify_all();
        stop.request_stop();
      } else if (SecondsSince(first_time) > 1) {
        // A wrapper such as `timeout` sends two at once; only a later one is a person's.
        Leave(128 + number, "a second signal ended the process");
      }
      AwaitNext();
    });
  }

  void SetLastWords(std::function<void(const std::string&)> words) {
    const std::lock_guard lock(mutex);
    last_words = std::move(words);
  }

  [[noreturn]] void Leave(int exit_code, const std::string& why) {
    const std::lock_guard lock(mutex);
    if (last_words) last_words(why);
    std::_Exit(exit_code);
  }

  std::mutex mutex;
  std::function<void(const std::string&)> last_words;
  boost::asio::io_context context;
  boost::asio::signal_set signals{context, SIGINT, SIGTERM};
  std::stop_source stop;
  std::atomic<int> first = 0;
  WallClock::time_point first_time;
  std::thread thread;
};

StopSignals::StopSignals() : parts_(std::make_unique<Parts>()) {
  // Asio's handler does not restart system calls, so a write that a signal cuts short would fail.
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    action.sa_flags |= SA_RESTART;
    sigaction(number, &action, nullptr);
  }
  parts_->AwaitNext();
  parts_->thread = std::thread([this] { parts_->context.run(); });
}

StopSignals::~StopSignals() {
  parts_->context.stop();
  parts_->thread.join();
}

std::stop_token StopSignals::token() const { return parts_->stop.get_token(); }

int StopSignals::signal() const { return parts_->first; }

void StopSignals::Serve(const std::string& address, const std::function<void()>& shut_down,
                        const std::string& more, const StopGrace& grace) const {
  AnnounceAndWait(address, more);
  Run(shut_down, grace);
}

void StopSignals::AnnounceAndWait(const std::string& address, const std::string& more) const {
  std::printf("listening on %s\n%s", address.c_str(), more.c_str());
  std::fflush(stdout);
  parts_->first.wait(0);
}

void StopSignals::Run(const std::function<void()>& work, const StopGrace& grace) const {
  parts_->SetLastWords(grace.last_words);
  const std::future<void> done = std::async(std::launch::async, work);
  while (signal() == 0 && done.wait_for(kCancelPoll) == std::future_status::timeout) continue;
  if (done.wait_for(WallDuration(grace.seconds)) == std::future_status::timeout) {
    constexpr const char* kLine = "a call is still running; leaving without it";
    if (grace.log) {
      grace.log(kLine);
    } else {
      std::fprintf(stderr, "%s\n", kLine);
    }
    parts_->Leave(grace.exit_code,
                  absl::StrCat("the deadline of ", grace.seconds, " s ended the process"));
  }
  parts_->SetLastWords(nullptr);
}

HangUpSignal::HangUpSignal() {
  struct sigaction action = {};
  action.sa_handler = [](int /*number*/) { hung_up = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGHUP, &action, &earlier_);
}

HangUpSignal::~HangUpSignal() { sigaction(SIGHUP, &earlier_, nullptr); }

bool HangUpSignal::Take() { return hung_up.exchange(false); }

}  // namespace rodasolo
