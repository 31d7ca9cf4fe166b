// All that a client of `rodasolo serve` includes. It links rodasolo::client.
// docs/cpp.md lists the names that are public. The headers outside rodasolo/ may move.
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
  double connect_timeout = 5;     // s to wait for the server, at first and before each retry.
  std::optional<double> timeout;  // s for each try, but of Watch and Record. Absent: no limit.
  int retries = 5;                // Of a call that is safe to repeat, when its reply is lost.
  // Absent: as RODASOLO_TOKEN, RODASOLO_TOKEN_FILE and RODASOLO_TLS_CA say.
  std::optional<SecurityOptions> security;
};

class Connection;

// A recording that a thread of its own writes to a file. Destroying it stops it.
class Recording {
 public:
  Recording(Recording&& other) noexcept;
  Recording& operator=(Recording&&) = delete;
  ~Recording();

  // Returns once all the steps so far are in the file, or says why they are not.
  absl::Status Stop();

 private:
  friend class RemoteSimulation;
  struct Parts;
  explicit Recording(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

// A simulation on the server, which outlives this handle until Delete. One thread at a time may
// use a handle; a copy is another caller.
class RemoteSimulation {
 public:
  const std::string& id() const { return info_.simulation(); }

  // As this handle last saw them; Refresh reads both anew.
  const v1::SimulationState& state() const { return state_; }
  const v1::SimulationInfo& info() const { return info_; }

  // Only on a handle that Create gave.
  const v1::Scenario& scenario() const { return scenario_; }
  // Those of Create, or of the last Restore.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // Steps on from state(), exactly once even if replies are lost. The commands act in the first
  // step. ABORTED means that another caller moved the simulation: Refresh, then decide again.
  // After a soil's failure, state() is that of the last whole step.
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
  // `snapshot` is an id. A `solver` says where the snapshot's is now.
  absl::Status Restore(const std::string& snapshot,
                       const std::optional<v1::RemoteSoil>& solver = std::nullopt);
  // Every step after it returns goes into the file, on this machine, for `rodasolo replay`.
  // If the recording fails, the Step under way or the next Step, Refresh or SendCommands says so.
  absl::StatusOr<Recording> Record(const std::filesystem::path& path) const;

  absl::StatusOr<Surface> GetTerrain() const;

  // Calls `on_state` until it returns false, a stop is requested or the simulation is deleted.
  // `max_rate` is in states a second. It leaves state() as it is.
  absl::Status Watch(const std::function<bool(const v1::WatchResponse&)>& on_state,
                     double max_rate = 60, const std::stop_token& stop = {}) const;

 private:
  friend class Client;
  explicit RemoteSimulation(std::shared_ptr<Connection> connection)
      : connection_(std::move(connection)) {}

  template <typename Request>
  Request Naming() const;
  absl::Status ChangeSoil(const v1::SetSoilRequest& request);
  absl::Status ReadState();
  void Take(v1::SimulationState* state);

  std::shared_ptr<Connection> connection_;
  v1::SimulationInfo info_;
  v1::SimulationState state_;
  v1::Scenario scenario_;
  std::vector<std::string> warnings_;
};

// Any thread may use it. Copies, and the handles that it gives, share one connection.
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

  // Sends those files of a folder, and gives the id for ScenarioSource's `upload`. On the server
  // they have the same relative names.
  absl::StatusOr<std::string> Upload(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) const;
  absl::Status DeleteUpload(const std::string& upload) const;

  // It goes on from the snapshot with that id. A `solver` says where the snapshot's is now.
  absl::StatusOr<RemoteSimulation> CreateFromSnapshot(
      const std::string& snapshot,
      const std::optional<v1::RemoteSoil>& solver = std::nullopt) const;

  // A handle on a simulation that exists.
  absl::StatusOr<RemoteSimulation> Attach(const std::string& id) const;
  absl::StatusOr<std::vector<v1::SimulationInfo>> List() const;

  absl::StatusOr<std::vector<v1::SnapshotInfo>> ListSnapshots() const;
  absl::Status DeleteSnapshot(const std::string& snapshot) const;
  // The files are on this machine. One is replaced in one go, or not at all.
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
