#include "net/grpc/security.h"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/pem.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "base/disk.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxSecretFile = 4 << 20;  // Bytes; a system's list of authorities fits.
constexpr size_t kMaxToken = 1024;

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

absl::StatusOr<std::string> ReadSecretFile(const char* flag, const std::string& path) {
  NoteFileRead(path);
  std::ifstream file(path, std::ios::binary);
  std::string bytes(kMaxSecretFile, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad()) {
    return Invalid(flag, " ", path, " cannot be read: ", std::generic_category().message(errno));
  }
  return bytes.substr(0, file.gcount());
}

absl::StatusOr<std::string> ReadToken(const SecurityOptions& options) {
  std::string token = options.token;
  if (!options.token_file.empty()) {
    if (!token.empty()) return Invalid("--token and --token-file are both set; keep one");
    RODASOLO_ASSIGN_OR_RETURN(token, ReadSecretFile("--token-file", options.token_file));
    absl::StripAsciiWhitespace(&token);
    if (!std::ranges::all_of(token, absl::ascii_isascii)) {
      return Invalid("--token-file ", options.token_file,
                     " must be ASCII; save it with no byte-order mark");
    }
    if (token.empty()) return Invalid("--token-file ", options.token_file, " is empty");
  }
  if (token.size() > kMaxToken || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return Invalid("the token must be printable ASCII with no spaces, at most ", kMaxToken,
                   " characters; `openssl rand -hex 32` makes one");
  }
  return token;
}

// The first object of its kind in the text, or null. It never asks for a password.
template <auto Read, auto Free>
auto FromPem(const std::string& text) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  auto* object = Read(source.get(), nullptr, [](char*, int, int, void*) { return 0; }, nullptr);
  ERR_clear_error();
  return std::unique_ptr<std::remove_pointer_t<decltype(object)>, decltype(Free)>(object, Free);
}

absl::StatusOr<std::string> ReadCertificates(const char* flag, const std::string& path) {
  RODASOLO_ASSIGN_OR_RETURN(std::string text, ReadSecretFile(flag, path));
  if (FromPem<PEM_read_bio_X509, X509_free>(text) == nullptr) {
    return Invalid(flag, " ", path, " holds no certificate; it must be a PEM file");
  }
  return text;
}

// Validates the certificate and key here, since gRPC would report only that it cannot listen.
absl::Status ReadIdentity(const SecurityOptions& options, Security& out) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return Invalid("--tls-cert and --tls-key go together; give both");
  }
  if (options.tls_cert.empty()) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(out.certificate, ReadCertificates("--tls-cert", options.tls_cert));
  RODASOLO_ASSIGN_OR_RETURN(out.key, ReadSecretFile("--tls-key", options.tls_key));
  const auto key = FromPem<PEM_read_bio_PrivateKey, EVP_PKEY_free>(out.key);
  if (key == nullptr) {
    return Invalid("--tls-key ", options.tls_key,
                   " holds no private key; it must be a PEM file with no password");
  }
  const auto certificate = FromPem<PEM_read_bio_X509, X509_free>(out.certificate);
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    ERR_clear_error();
    return Invalid("--tls-key ", options.tls_key, " is not the key of --tls-cert ",
                   options.tls_cert);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Security> Security::FromEnvironment() {
  bool no_token = false;
  return Load({.token = Variable("RODASOLO_TOKEN"),
               .token_file = Variable("RODASOLO_TOKEN_FILE"),
               .no_token = absl::SimpleAtob(Variable("RODASOLO_NO_TOKEN"), &no_token) && no_token,
               .tls_cert = Variable("RODASOLO_TLS_CERT"),
               .tls_key = Variable("RODASOLO_TLS_KEY"),
               .tls_ca = Variable("RODASOLO_TLS_CA")});
}

absl::StatusOr<Security> Security::Load(const SecurityOptions& options) {
  Security security{.no_token = options.no_token};
  RODASOLO_ASSIGN_OR_RETURN(security.token, ReadToken(options));
  RODASOLO_RETURN_IF_ERROR(ReadIdentity(options, security));
  for (const std::string& solver : options.send_token_to) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(ParseAddress(solver).status(), "--send-token-to "));
  }
  security.token_recipients = options.send_token_to;
  if (options.tls_ca == "system") {
    security.authorities = "";
  } else if (!options.tls_ca.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(security.authorities, ReadCertificates("--tls-ca", options.tls_ca));
  }
  return security;
}

absl::Status Security::CheckMayListen(const Address& address) const {
  if (address.IsLoopback() || !token.empty() || no_token) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "other machines could reach it, so it needs a token; give --token or --token-file (or "
      "RODASOLO_TOKEN), or --no-token to let anyone in");
}

absl::Status Security::CheckCaller(absl::string_view header, bool is_owner) const {
  if (token.empty()) {
    if (is_owner || no_token) return absl::OkStatus();
    // The reason for closing a WebSocket has at most 123 bytes.
    return absl::PermissionDeniedError(
        "only the user who started this program may call it; to let others in, restart it with "
        "--token-file and share the token");
  }
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(header, kScheme)) {
    return absl::UnauthenticatedError(
        "a token is needed; set RODASOLO_TOKEN, or send \"authorization: Bearer TOKEN\"");
  }
  const absl::string_view given = header.substr(kScheme.size());
  if (given.size() != token.size() || CRYPTO_memcmp(given.data(), token.data(), token.size())) {
    return absl::UnauthenticatedError(
        "the token is wrong; use the one that the other side was started with");
  }
  return absl::OkStatus();
}

Security Security::ForSolver(const Address& solver, std::vector<std::string> recipients) const {
  recipients.insert(recipients.end(), token_recipients.begin(), token_recipients.end());
  const auto names_it = [&](const std::string& recipient) {
    const absl::StatusOr<Address> named = ParseAddress(recipient);
    return named.ok() && absl::EqualsIgnoreCase(named->ToString(), solver.ToString());
  };
  Security settings = *this;
  if (std::ranges::none_of(recipients, names_it)) settings.token.clear();
  return settings;
}

std::string Security::DialHint(const Address& peer) const {
  if (!DialsWithTls(peer)) return "; if it speaks TLS, give --tls-ca";
  return "; it must speak TLS, with a certificate for " + peer.host + " that --tls-ca trusts";
}

}  // namespace rodasolo
