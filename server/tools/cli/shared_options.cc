#include "base/error.h"
#include "base/machine.h"
#include "io/builtin_soils/hybrid.h"
#include "tools/cli/command.h"

namespace rodasolo::cli {
namespace {

struct SharedSettings {
  int threads = 0;
  std::string simd;
  SecurityOptions security_flags;
  Security security;
};

SharedSettings& Shared() {
  static SharedSettings settings;
  return settings;
}

}  // namespace

std::vector<Option> SharedOptions(const Command& command) {
  if (!command.is_networked) return {};
  SecurityOptions& security = Shared().security_flags;
  std::vector<Option> options = {
      {"--token", "Require it on every port, and send it to the addresses given here",
       &security.token, "TOKEN"},
      {"--token-file", "The same, from a file", &security.token_file, "FILE"},
      {"--no-token", "Let anyone in with no token: other users, and other machines",
       &security.no_token},
      {"--tls-cert", "Use TLS on every port, with this certificate", &security.tls_cert, "FILE"},
      {"--tls-key", "Its private key", &security.tls_key, "FILE"},
      {"--tls-ca", "Dial by TLS, and trust these certificates, or `system`", &security.tls_ca,
       "FILE"}};
  if (!command.computes) return options;
  options.push_back({"--send-token-to",
                     "A solver that scenarios name, and that may have the token; repeatable",
                     &security.send_token_to, "HOST:PORT"});
  options.push_back({"--threads",
                     "Threads that may compute at once; 0 is as many as the cgroup has processors",
                     &Shared().threads, "N"});
  options.push_back({"--simd",
                     "The hybrid soil's SIMD target, such as avx2 or scalar; default: the best",
                     &Shared().simd, "TARGET"});
  return options;
}

absl::Status ApplySharedOptions() {
  SharedSettings& settings = Shared();
  constexpr int kMaxThreads = 1024;
  if (settings.threads < 0 || settings.threads > kMaxThreads) {
    return Invalid("--threads must be from 0 to ", kMaxThreads);
  }
  SetComputeThreads(settings.threads);
  if (!settings.simd.empty()) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(PinSimdTarget(settings.simd), "--simd: "));
  }
  RODASOLO_ASSIGN_OR_RETURN(settings.security, Security::Load(settings.security_flags));
  return absl::OkStatus();
}

const Security& ProgramSecurity() { return Shared().security; }

void SendTokenTo(const std::string& solver) {
  Shared().security.token_recipients.push_back(solver);
}

}  // namespace rodasolo::cli
