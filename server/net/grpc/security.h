// Token and TLS settings, for both the ports that a program opens and the links that it dials.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/call/address.h"

namespace rodasolo {

// The settings as a user gives them. Each is a flag; see docs/security.md.
struct SecurityOptions {
  std::string token;
  std::string token_file;
  bool no_token = false;  // Lets anyone call, even from beyond loopback.
  std::string tls_cert;   // Files.
  std::string tls_key;
  std::string tls_ca;                      // A file, or "system".
  std::vector<std::string> send_token_to;  // Solvers, as "host:port".
};

// The loaded and validated settings. The default is no TLS and no token, on loopback only, for this
// user only.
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
  // A program that listens with TLS never sends its token over a network unencrypted.
  bool DialsWithTls(const Address& peer) const {
    return authorities || (ListensWithTls() && !peer.IsLoopback());
  }

  // The error continues "cannot listen on ...: ".
  absl::Status CheckMayListen(const Address& address) const;

  std::string Authorization() const { return "Bearer " + token; }

  // Checks a caller, given its `authorization` header and whether it is this user's own process.
  // A token is demanded of everyone, since a tunnel or a proxy runs as its own user.
  absl::Status CheckCaller(absl::string_view header, bool is_owner) const;

  // The settings for dialling a solver. Anyone can write an address into a scenario or a snapshot,
  // so the token is kept only if the solver is among `token_recipients` or the call's `recipients`.
  Security ForSolver(const Address& solver, std::vector<std::string> recipients) const;

  // A troubleshooting hint to append when a connection fails. It starts with a semicolon.
  std::string DialHint(const Address& peer) const;
};

}  // namespace rodasolo
