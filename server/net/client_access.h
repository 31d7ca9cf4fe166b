// What a client may make the server read and dial.
#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/resource_limits.h"
#include "net/grpc/limits.h"
#include "net/uploads.h"
#include "rodasolo/v1/scenario.pb.h"

namespace rodasolo {

// The default allows no file and no solver.
struct AccessRules {
  std::filesystem::path data_folder;  // With its links resolved.
  std::vector<std::string> solvers;   // Each is "host:port" or "host:*", in lower case.
  bool loopback_solvers = false;

  // From the flags. Where one is not given, a server that is `local`, on loopback alone, allows its
  // working folder and loopback's ports.
  static absl::StatusOr<AccessRules> Make(const std::string& data_folder,
                                          const std::vector<std::string>& solvers, bool local);
};

// Any thread may call it.
class ClientAccess {
 public:
  ClientAccess(AccessRules rules, Limits& limits);

  // Does work that a client has described, under the rules and the limits, with the files of that
  // upload if one is named. Once the call is cancelled, the work gives up at its next chance.
  absl::Status Confine(const Call& call, const std::string& upload,
                       const std::function<absl::Status(const ResourceLimits&)>& work);

  // The same for a scenario, whose own text may be one of the upload's files.
  absl::Status WithScenario(
      const Call& call, const v1::ScenarioSource& source,
      const std::function<absl::Status(const v1::ScenarioSource&, const ResourceLimits&)>& work);

  // Makes all such work give up.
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
