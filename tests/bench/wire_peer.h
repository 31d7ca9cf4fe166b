// The far end of the remote/* rows. It is a process of its own, as a user's solver is: two ends in
// one process would share gRPC's poller, and wake each other's threads.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "boundary/soil.h"

namespace rodasolo {

// This program again, running until this is destroyed.
class WirePeer {
 public:
  //   stream           serves dry sand
  //   unary            the same, and offers no stream
  //   dial_in ADDRESS  the same, as "sand"
  //   echo BYTES       answers each message of a stream with that many bytes
  static absl::StatusOr<std::unique_ptr<WirePeer>> Start(std::string role, std::string detail = "");
  ~WirePeer();

  // Where it listens.
  const std::string& address() const { return address_; }

 private:
  WirePeer() = default;

  pid_t pid_ = 0;
  int socket_ = -1;  // Its stdin. It sends its address there, and ends when that closes.
  std::string address_;
};

// If a WirePeer started this program, plays its role, and returns the exit code. main begins with
// it.
std::optional<int> RunAsWirePeer(int argc, char** argv);

absl::StatusOr<std::unique_ptr<Soil>> DrySand();

// A message of that size which costs only a copy to read: its bytes lie in a field unknown to it.
template <typename Message>
Message Ballast(size_t bytes) {
  Message message;
  message.GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(
      15, std::string(bytes, 'x'));
  return message;
}

}  // namespace rodasolo
