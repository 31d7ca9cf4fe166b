#include "net/grpc/signals.h"

#include <atomic>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <cstdlib>
#include <future>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "service/call/call.h"

namespace rodasolo {
namespace {

std::atomic<bool> hung_up = false;

}  // namespace

struct StopSignals::Impl {
  void AwaitNext() {
    signals.async_wait([this](const boost::system::error_code& error, int number) {
      if (error) return;
      if (first == 0) {
        first_time = WallClock::now();
        first = number;
        first.notify_all();
        stop.request_stop();
      } else if (SecondsSince(first_time) > 1) {
        // A wrapper such as `timeout` sends two signals at once; only a later one is from a person.
        Exit(128 + number, "a second signal ended the process");
      }
      AwaitNext();
    });
  }

  void SetBeforeExit(std::function<void(const std::string&)> callback) {
    const std::lock_guard lock(mutex);
    before_exit = std::move(callback);
  }

  [[noreturn]] void Exit(int exit_code, const std::string& why) {
    const std::lock_guard lock(mutex);
    if (before_exit) before_exit(why);
    std::_Exit(exit_code);
  }

  std::mutex mutex;
  std::function<void(const std::string&)> before_exit;
  boost::asio::io_context context;
  boost::asio::signal_set signals{context, SIGINT, SIGTERM};
  std::stop_source stop;
  std::atomic<int> first = 0;
  WallClock::time_point first_time;
  std::thread thread;
};

StopSignals::StopSignals() : impl_(std::make_unique<Impl>()) {
  // Asio's handler does not restart system calls, so a write that a signal cuts short would fail.
  for (const int number : {SIGINT, SIGTERM}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    action.sa_flags |= SA_RESTART;
    sigaction(number, &action, nullptr);
  }
  impl_->AwaitNext();
  impl_->thread = std::thread([this] { impl_->context.run(); });
}

StopSignals::~StopSignals() {
  impl_->context.stop();
  impl_->thread.join();
}

std::stop_token StopSignals::token() const { return impl_->stop.get_token(); }

int StopSignals::signal() const { return impl_->first; }

void StopSignals::AnnounceAndWait(const std::string& address, const std::string& more) const {
  std::printf("listening on %s\n%s", address.c_str(), more.c_str());
  std::fflush(stdout);
  impl_->first.wait(0);
}

void StopSignals::Run(const std::function<void()>& work, const StopGrace& grace) const {
  impl_->SetBeforeExit(grace.before_exit);
  const std::future<void> done = std::async(std::launch::async, work);
  while (signal() == 0 && done.wait_for(kCancelPoll) == std::future_status::timeout) continue;
  if (done.wait_for(WallDuration(grace.seconds)) == std::future_status::timeout) {
    grace.log("a call is still running; leaving without it");
    impl_->Exit(grace.exit_code,
                absl::StrCat("the deadline of ", grace.seconds, " s ended the process"));
  }
  impl_->SetBeforeExit(nullptr);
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
