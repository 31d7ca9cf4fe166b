// The header for a client of `rodasolo serve`; link rodasolo::client. docs/cpp.md lists the public
// names. The headers outside rodasolo/ may move.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/error.h"
#include "boundary/surface.h"
#include "net/grpc/security.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

struct ClientSettings {
  double connect_timeout = 5;     // Seconds to wait for the server, at first and before each retry.
  std::optional<double> timeout;  // Seconds per attempt, except for Watch and Record.
  int retries = 5;                // For an idempotent call whose reply is lost.
  // By default it comes from RODASOLO_TOKEN, RODASOLO_TOKEN_FILE and RODASOLO_TLS_CA.
  std::optional<SecurityOptions> security;
};

class Connection;

// A recording that a background thread writes to a file. Destroying it stops it.
class Recording {
 public:
  Recording(Recording&& other) noexcept;
  Recording& operator=(Recording&&) = delete;
  ~Recording();

  // Blocks until every step so far is in the file, or returns the error that prevented it.
  absl::Status Stop();

 private:
  friend class RemoteSimulation;
  struct Impl;
  explicit Recording(std::unique_ptr<Impl> impl);
  static absl::StatusOr<Recording> Start(const std::shared_ptr<Connection>& connection,
                                         const std::string& simulation,
                                         const std::filesystem::path& path);

  std::unique_ptr<Impl> impl_;
};

// A handle on a simulation, which stays on the server until Delete. A handle is not thread-safe;
// give each thread its own copy.
class RemoteSimulation {
 public:
  const std::string& id() const { return info_.simulation(); }

  // The values that this handle last received. Refresh reads both again.
  const v1::SimulationState& state() const { return state_; }
  const v1::SimulationInfo& info() const { return info_; }

  // Empty unless the handle came from Create.
  const v1::Scenario& scenario() const { return scenario_; }
  // The warnings from Create, or from the last Restore.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Advances from state(), exactly once even if replies are lost. The commands apply from the first
  // step. ABORTED means that another caller moved the simulation: call Refresh, then decide again.
  // After a soil fails, state() is that of the last complete step.
  absl::Status Step(uint32_t steps = 1, const std::vector<v1::RoverCommand>& commands = {});
  absl::Status Step(uint32_t steps, const v1::Command& every_rover);

  absl::Status Refresh();
  absl::Status SendCommands(const std::vector<v1::RoverCommand>& commands);
  absl::Status SendCommands(const v1::Command& every_rover);
  absl::Status SetState(const std::vector<v1::RoverChange>& changes);
  absl::Status Reset();
  absl::Status SetSoil(const v1::Soil& soil);
  absl::Status SetSoil(const std::string& text);  // YAML or JSON with a `soil` key.
  absl::Status SetPacing(const std::optional<v1::Pacing>& pacing);  // Absent: lock-step.
  absl::Status Delete();

  // The snapshot stays in the server's memory until Client::DeleteSnapshot.
  absl::StatusOr<v1::SnapshotInfo> TakeSnapshot(const std::string& name = "") const;
  // `snapshot` is an id. `solver` overrides the remote soil stored in the snapshot.
  absl::Status Restore(const std::string& snapshot,
                       const std::optional<v1::RemoteSoil>& solver = std::nullopt);
  // Records every later step to a local file, for `rodasolo replay`. If the recording fails, so
  // does the Step in progress, or else the next Step, Refresh or SendCommands.
  absl::StatusOr<Recording> Record(const std::filesystem::path& path) const;

  absl::StatusOr<Surface> GetTerrain() const;

  // Calls `on_state` until it returns false, a stop is requested or the simulation is deleted.
  // `max_rate` is in states per second. It does not update state().
  absl::Status Watch(const std::function<bool(const v1::WatchResponse&)>& on_state,
                     double max_rate = 60, const std::stop_token& stop = {}) const;

 private:
  friend class Client;
  explicit RemoteSimulation(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  template <typename Request>
  Request NewRequest() const;
  absl::Status ChangeSoil(const v1::SetSoilRequest& request);
  absl::Status ReadState();
  void Take(v1::SimulationState* state);

  std::shared_ptr<Connection> connection_;
  v1::SimulationInfo info_;
  v1::SimulationState state_;
  v1::Scenario scenario_;
  std::vector<std::string> warnings_;
};

// Thread-safe. Copies, and the handles that it returns, share one connection.
class Client {
 public:
  // `address` is "host:port". It waits for a server that is still starting.
  static absl::StatusOr<Client> Connect(const std::string& address,
                                        const ClientSettings& settings = {});

  absl::StatusOr<RemoteSimulation> Create(const v1::CreateSimulationRequest& request) const;
  absl::StatusOr<RemoteSimulation> Create(const v1::Scenario& scenario) const;
  absl::StatusOr<RemoteSimulation> CreateFromText(const std::string& yaml_or_json) const;
  // The file is read here. The files that it names must be in the server's data folder.
  absl::StatusOr<RemoteSimulation> CreateFromFile(const std::filesystem::path& path) const;

  // Uploads the named files of a folder, and returns the id for ScenarioSource's `upload`. They
  // keep their relative names on the server.
  absl::StatusOr<std::string> Upload(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) const;
  absl::Status DeleteUpload(const std::string& upload) const;

  // `snapshot` is an id. `solver` overrides the remote soil stored in the snapshot.
  absl::StatusOr<RemoteSimulation> CreateFromSnapshot(
      const std::string& snapshot,
      const std::optional<v1::RemoteSoil>& solver = std::nullopt) const;

  // A handle on a simulation that exists.
  absl::StatusOr<RemoteSimulation> Attach(const std::string& id) const;
  absl::StatusOr<std::vector<v1::SimulationInfo>> List() const;

  absl::StatusOr<std::vector<v1::SnapshotInfo>> ListSnapshots() const;
  absl::Status DeleteSnapshot(const std::string& snapshot) const;
  // The paths are local. A download replaces its file atomically.
  absl::Status DownloadSnapshot(const std::string& snapshot,
                                const std::filesystem::path& path) const;
  absl::StatusOr<v1::SnapshotInfo> UploadSnapshot(const std::filesystem::path& path) const;

  // For a client that owns the body. wheel_contact_service.proto describes these.
  absl::StatusOr<v1::OpenBodyResponse> OpenBody(const v1::OpenBodyRequest& request) const;
  absl::StatusOr<v1::QueryWheelContactResponse> QueryWheelContact(
      const v1::QueryWheelContactRequest& request) const;
  absl::StatusOr<v1::QueryChassisForcesResponse> QueryChassisForces(
      const v1::QueryChassisForcesRequest& request) const;
  absl::Status TearDown(const std::string& simulation) const;

 private:
  explicit Client(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}

  std::shared_ptr<Connection> connection_;
};

}  // namespace rodasolo
