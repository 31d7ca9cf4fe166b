#include "net/grpc/health.h"

#include <cstdlib>
#include <memory>

#include "base/error.h"
#include "tools/cli/command.h"

namespace rodasolo::cli {
namespace {

struct HealthOptions {
  std::string address;
  double timeout = 3;
};

absl::StatusOr<int> QueryHealth(const HealthOptions& options) {
  const char* listen = std::getenv("RODASOLO_LISTEN");
  const std::string own = listen != nullptr && *listen != '\0' ? listen : kDefaultServerAddress;
  absl::StatusOr<Address> address = ParseAddress(options.address.empty() ? own : options.address);
  RODASOLO_RETURN_IF_ERROR(Prefixed(address.status(), "the address "));
  if (!(options.timeout > 0)) return Invalid("--timeout must be above 0 (seconds)");
  if (address->host == "0.0.0.0" || address->host == "::") address->host = "127.0.0.1";
  RODASOLO_RETURN_IF_ERROR(CheckHealth(*address, ProgramSecurity(), options.timeout));
  std::puts("ready");
  return 0;
}

}  // namespace

Command HealthCommand() {
  const auto options = std::make_shared<HealthOptions>();
  return {
      .name = "health",
      .summary = "Ask whether a server or a solver is ready",
      .details =
          R"(It exits with 0 if so, and otherwise with 1. It needs no token. In a container it takes the
server's own variables, so `rodasolo health` is a whole health check.)",
      .options = {{"ADDRESS", "HOST:PORT (default: RODASOLO_LISTEN, or the server's default)",
                   &options->address},
                  {"--timeout", "Seconds to wait for the answer", &options->timeout, "S"}},
      .run = [options] { return QueryHealth(*options); },
      .is_networked = true,
      .computes = false,
  };
}

}  // namespace rodasolo::cli
