// The interface between RPC handlers and transports. Handlers know nothing of gRPC, so any
// transport can carry their messages.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace rodasolo {

using WallClock = std::chrono::steady_clock;

// How often a waiting call checks whether it has been cancelled.
inline constexpr std::chrono::milliseconds kCancelPoll{50};

// A stream whose messages come closer together than this is in lock-step. Its thread then polls the
// socket itself, and another thread takes over if one message takes longer.
inline constexpr std::chrono::milliseconds kLockStepInterval{2};

inline constexpr const char* kStepsDoneTrailer = "rodasolo-steps-done";
inline constexpr const char* kAuthorizationKey = "authorization";

// The header in which the gateway passes on Call::peer_port.
inline constexpr const char* kPeerPortKey = "rodasolo-peer";

// The header with which a caller lets the server send its token to solvers: "host:port,host:port".
inline constexpr const char* kSendTokenToKey = "rodasolo-send-token-to";

// The upper bound of --max-message-mb, in bytes. Clients and solvers accept this much, so that the
// server's flag alone limits every link.
inline constexpr int kMaxMessageBytes = 2047 << 20;

// Clamped to three years, so that adding it to a time cannot overflow.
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
  // Set if its thread serves other calls too. A handler that might be slow returns WouldBlock().
  bool non_blocking = false;
  uint16_t peer_port = 0;  // Identifies the connection (see peers.h); 0 if unknown.
  // Solvers, as "host:port", to which the soils that this call makes may send the server's token.
  // The caller has presented that token, so it could send it to them itself.
  std::vector<std::string> token_recipients;
};

// Means that a non-blocking call changed nothing, and must be repeated as a blocking one.
inline absl::Status WouldBlock() { return absl::UnknownError("the call would wait"); }

// The longest that a non-blocking call may take, in seconds, judging by the previous one.
inline constexpr double kMaxInlineTime = 1e-3;

// For a call that names something that the server may still restore.
inline absl::Status Starting() { return absl::UnavailableError("the server is starting"); }

inline absl::Status ShuttingDown() { return absl::UnavailableError("the server is shutting down"); }

inline absl::Status CallCancelled() { return absl::CancelledError("the call was cancelled"); }

// Returns the next message of a stream, or false at its end.
template <typename Message>
using Receiver = std::function<bool(Message*)>;

// Sends one message of a stream, and may block. Returns false if the caller has gone.
template <typename Message>
using Sender = std::function<bool(const Message&)>;

// The three kinds of handler, as function types. A class declares a handler as its .proto file
// does: `Unary<v1::StepRequest, v1::StepResponse> Step;`.
template <typename Request, typename Response>
using Unary = absl::Status(Call&, const Request&, Response*);
template <typename Request, typename Response>
using ServerStreaming = absl::Status(Call&, const Request&, const Sender<Response>&);
template <typename Request, typename Response>
using ClientStreaming = absl::Status(Call&, const Receiver<Request>&, Response*);

// The status of a handler that sent either `all` of its stream, or lost its caller.
inline absl::Status Sent(bool all) {
  return all ? absl::OkStatus() : absl::CancelledError("the caller went away");
}

// The prefix followed by 64 random bits in hex.
std::string RandomId(const std::string& prefix);

// The message as valid UTF-8, cut short enough for a trailer.
std::string SendableMessage(const absl::Status& status);

template <typename Message>
void StatusToProto(const absl::Status& status, Message* out) {
  out->set_code(static_cast<uint32_t>(status.code()));
  out->set_message(SendableMessage(status));
}

// Turns an exception, such as one from a user's soil, into the function's Status or StatusOr.
template <typename Function>
auto CatchExceptions(const Function& function) -> decltype(function()) {
  try {
    return function();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory");
  } catch (const std::exception& error) {
    return absl::InternalError(std::string("an exception was thrown: ") + error.what());
  }
}

}  // namespace rodasolo
