// What a client may make the server read and dial. All of it is thread-safe.
#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/resource_limits.h"
#include "rodasolo/v1/scenario.pb.h"
#include "service/access/uploads.h"
#include "service/call/limits.h"

namespace rodasolo {

// The default allows no file and no solver.
struct AccessRules {
  std::filesystem::path data_folder;  // With its links resolved.
  std::vector<std::string> solvers;   // Each is "host:port" or "host:*", in lower case.
  bool loopback_solvers = false;

  // Builds the rules from the flags. For a flag that is not given, a `local` (loopback-only) server
  // allows its working folder and any loopback port.
  static absl::StatusOr<AccessRules> Make(const std::string& data_folder,
                                          const std::vector<std::string>& solvers, bool local);
};

class ClientAccess {
 public:
  ClientAccess(AccessRules rules, Limits& limits)
      : rules_(std::move(rules)), limits_(limits), uploads_(limits) {}

  // Runs a client's work under the access rules and the limits, adding the files of `upload` if it
  // is not empty. Cancelling the call requests a stop on the work's ResourceLimits.
  absl::Status WithLimits(const Call& call, const std::string& upload,
                          const std::function<absl::Status(const ResourceLimits&)>& work);

  // The same for a scenario, whose own text may be one of the upload's files.
  absl::Status WithScenario(
      const Call& call, const v1::ScenarioSource& source,
      const std::function<absl::Status(const v1::ScenarioSource&, const ResourceLimits&)>& work);

  // Cancels all such work.
  void ShutDown() { stopping_.request_stop(); }

  Uploads& uploads() { return uploads_; }

 private:
  absl::Status CheckFile(const std::filesystem::path& path) const;
  absl::Status CheckSolver(const std::string& address) const;

  const AccessRules rules_;
  Limits& limits_;
  Uploads uploads_;
  std::stop_source stopping_;
};

}  // namespace rodasolo
