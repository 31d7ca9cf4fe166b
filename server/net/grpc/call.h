// What handlers and their transports share. Handlers know nothing of gRPC, so that any transport
// can carry the same messages to them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <optional>
#include <string>

#include "absl/status/status.h"

namespace rodasolo {

using WallClock = std::chrono::steady_clock;

// How often a call that waits looks to see whether its caller is still there.
inline constexpr std::chrono::milliseconds kCancelPoll{50};

// A stream whose messages come closer together than this is in lock-step. Its thread is then left
// to do its own waiting, and is relieved if one message takes it longer.
inline constexpr std::chrono::milliseconds kLockStep{2};

// The trailer that carries Call::steps_done.
inline constexpr const char* kStepsDoneTrailer = "rodasolo-steps-done";

// The header that carries the token.
inline constexpr const char* kAuthorizationKey = "authorization";

// The header in which the gateway passes on Call::peer_port.
inline constexpr const char* kPeerPortKey = "rodasolo-peer";

// The header with which a caller lets the server send its token to solvers: "host:port,host:port".
inline constexpr const char* kSendTokenToKey = "rodasolo-send-token-to";

// Bytes; the most that --max-message-mb can be. Only a server has a lower limit, so that its flag
// decides for every link.
inline constexpr int kMaxMessageBytes = 2047 << 20;

// Stops at three years, so that adding it to a time cannot overflow.
inline WallClock::duration WallDuration(double seconds) {
  return std::chrono::duration_cast<WallClock::duration>(
      std::chrono::duration<double>(std::min(seconds, 1e8)));
}

inline double SecondsSince(WallClock::time_point start) {
  return std::chrono::duration<double>(WallClock::now() - start).count();
}

struct Call {
  std::function<bool()> cancelled = [] { return false; };  // It may cost a system call.
  std::optional<uint32_t> steps_done;                      // Set by Step, whatever its outcome.
  // Its thread serves others too. A handler that is not sure to be quick gives WouldWait().
  bool hurried = false;
  uint16_t peer_port = 0;  // Tells its connection from others, as peers.h says; 0 if unknown.
};

// A hurried call has changed nothing, and must be made again without hurry.
inline absl::Status WouldWait() { return absl::UnknownError("the call would wait"); }

// s that a hurried call may take, going by the last one like it.
inline constexpr double kQuickCall = 1e-3;

// What a call gets while its server may yet restore what the call names.
inline absl::Status Starting() { return absl::UnavailableError("the server is starting"); }

// What a call gets once its server has begun to stop.
inline absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

// Gives the next message of a stream, or false at its end.
template <typename Message>
using Receiver = std::function<bool(Message*)>;

// Sends one message of a stream; false if the caller has gone. It may block.
template <typename Message>
using Sender = std::function<bool(const Message&)>;

// The end of a handler that has sent its stream, or found the caller gone.
inline absl::Status Sent(bool all) {
  return all ? absl::OkStatus() : absl::CancelledError("the caller went away");
}

// 64 random bits in hex, after the prefix; no two servers or runs give the same.
std::string RandomId(const std::string& prefix);

// The message as valid UTF-8, cut short enough for a trailer.
std::string SendableMessage(const absl::Status& status);

// An exception, such as one from a user's soil, fails the call and not the process.
template <typename Function>
absl::Status Guarded(const Function& function) {
  try {
    return function();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(std::string("an exception was thrown: ") + error.what());
  }
}

}  // namespace rodasolo
