// The token and the TLS of a program's links: those of the ports that it opens, and those it dials.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/address.h"

namespace rodasolo {

// As a user gives them; each is a flag of the program, and docs/security.md describes them.
struct SecurityOptions {
  std::string token;
  std::string token_file;
  bool no_token =
      false;             // Anyone may call a port that has no token, and it may be beyond loopback.
  std::string tls_cert;  // Files.
  std::string tls_key;
  std::string tls_ca;                      // A file, or "system".
  std::vector<std::string> send_token_to;  // Solvers, as "host:port".
};

// The same, read and checked. The default is plain links with no token, on loopback alone, for
// this user alone.
struct Security {
  std::string token;
  bool no_token = false;
  std::string certificate;  // PEM; a chain.
  std::string key;          // PEM.
  // PEM of the authorities that dialled links trust; empty for the system's.
  std::optional<std::string> authorities;
  // The solvers that the user or the operator has named, as "host:port".
  std::vector<std::string> token_recipients;

  static absl::StatusOr<Security> Load(const SecurityOptions& options);
  // From RODASOLO_TOKEN, and the other flags' variables.
  static absl::StatusOr<Security> FromEnvironment();

  bool ListensWithTls() const { return !certificate.empty(); }
  // A program that protects its own ports does not send its token over a network in the clear.
  bool DialsWithTls(const Address& peer) const {
    return authorities || (ListensWithTls() && !peer.IsLoopback());
  }

  // The error continues "cannot listen on ...: ".
  absl::Status CheckMayListen(const Address& address) const;

  // The value of the `authorization` header to send.
  std::string Authorization() const { return "Bearer " + token; }

  // Checks a caller, given its `authorization` header and whether it is this user's own process.
  // A token is demanded of everyone, since a tunnel or a proxy runs as its own user.
  absl::Status CheckCaller(absl::string_view header, bool is_owner) const;

  // The settings for dialling a solver. Anyone can write an address into a scenario or a snapshot,
  // so they have the token only if the solver is among this program's recipients, or the call's.
  Security ForSolver(const Address& solver) const;

  // What else to check when no connection comes about, after a semicolon.
  std::string DialHint(const Address& peer) const;
};

// The solvers to which the client whose call this thread serves lets the token go. That client has
// shown the token, so it could send it there itself. It holds for as long as it lives.
class CallTokenRecipients {
 public:
  // `addresses` are separated by commas, and must outlive this.
  explicit CallTokenRecipients(absl::string_view addresses);
  CallTokenRecipients(const CallTokenRecipients&) = delete;
  CallTokenRecipients& operator=(const CallTokenRecipients&) = delete;
  ~CallTokenRecipients();
};

}  // namespace rodasolo
