// A solver that listens or dials in, so that one test serves both links.
#pragma once

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "net/remote_soil/remote_soil.h"
#include "net/remote_soil/solver.h"
#include "service/call/call.h"
#include "support/process.h"
#include "support/status.h"

namespace rodasolo::test {

inline constexpr const char* kAnyPort = "127.0.0.1:0";

template <typename Message>
Message Proto(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument(text);
  }
  return message;
}

// Retries a call until it does not time out. A deadline that is short to test a fault also applies
// to healthy calls, which a busy machine may delay. A call that timed out has changed nothing.
template <typename Work>
auto InTime(const Work& call) {
  constexpr double kShortestDeadline = 0.2;  // Seconds. What fails sooner has some other cause.
  std::optional<decltype(call())> result;
  Eventually([&] {
    const WallClock::time_point start = WallClock::now();
    const absl::Status status = StatusOf(result.emplace(call()));
    const bool late =
        absl::IsDeadlineExceeded(status) ||
        (absl::IsUnavailable(status) && absl::StrContains(status.message(), "within"));
    return !late || SecondsSince(start) < kShortestDeadline;
  });
  return *std::move(result);
}

enum class Link : uint8_t { kListens, kDialsIn };

inline void PrintTo(Link link, std::ostream* out) {
  *out << (link == Link::kListens ? "Listens" : "DialsIn");
}

#define ON_BOTH_LINKS(suite) \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(Link::kListens, Link::kDialsIn))

class LinkedSolver {
 public:
  // `address` is where it listens, or the server that it dials. With kAnyPort, one that dials in
  // gets a port of its own, which serves Remote.
  LinkedSolver(Link link, SoilMaker make_soil, std::string address = kAnyPort)
      : link_(link), make_soil_(std::move(make_soil)), address_(std::move(address)) {
    if (link == Link::kDialsIn && address_ == kAnyPort) {
      port_ = Must(SolverPort::Start(kAnyPort));
      address_ = port_->address();
    }
    if (address_ == kAnyPort) address_ = reserved_.address();
    Start();
  }

  // At the same address or name each time, and with no memory of the last.
  void Start() {
    if (link_ == Link::kListens) {
      server_ = Must(SoilServer::Start(address_, make_soil_));
      return;
    }
    attached_ = false;
    dialler_ = std::jthread([this](const std::stop_token& stop) {
      EXPECT_EQ(DialIn({address_, name_, [this] { attached_ = true; }}, make_soil_, stop),
                absl::OkStatus());
    });
    EXPECT_TRUE(Eventually([this] { return attached_.load(); }));
  }

  void Stop() {
    server_.reset();
    dialler_ = {};
  }

  const std::string& address() const { return address_; }

  // As messages show it after the word "soil".
  std::string Name() const {
    return link_ == Link::kListens ? "at " + address_ : "\"" + name_ + "\"";
  }

  // A scenario's line that names it. `more` has further keys of `remote`, each after a comma.
  std::string Yaml(double timeout = 1000, const std::string& more = "") const {
    return absl::StrCat("soil: {remote: {", Key(), ", timeout: ", timeout, more, "}}\n");
  }

  // `more` has further fields of RemoteSoil, in protobuf's text format.
  std::unique_ptr<Soil> Remote(const std::string& more = "") const {
    return Must(MakeRemoteSoil(Proto<v1::RemoteSoil>(Key() + " " + more), kNoLimits, {},
                               port_ ? port_->solvers() : nullptr));
  }

 private:
  std::string Key() const {
    return link_ == Link::kListens ? "address: '" + address_ + "'" : "name: '" + name_ + "'";
  }

  const Link link_;
  const SoilMaker make_soil_;
  const std::string name_ = RandomId("solver-");
  const ReservedPort reserved_;
  std::string address_;
  std::unique_ptr<SolverPort> port_;
  std::unique_ptr<SoilServer> server_;
  std::atomic<bool> attached_ = false;
  std::jthread dialler_;
};

}  // namespace rodasolo::test
