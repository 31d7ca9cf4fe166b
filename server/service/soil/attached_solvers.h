#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "service/soil/solver_connection.h"

namespace rodasolo {

// The error continues a sentence such as "the name ...".
absl::Status CheckSolverName(const std::string& name);

// The solvers that have dialled in, by name. Thread-safe.
class AttachedSolvers {
 public:
  // `log` gets a line whenever a solver attaches or leaves.
  explicit AttachedSolvers(std::function<void(const std::string& line)> log = {})
      : log_(std::move(log)) {}

  // AttachSolver's handler. It returns when the stream ends.
  absl::Status Attach(const SolverStream& stream);

  // Returns null on a timeout or a stop request.
  std::shared_ptr<SolverConnection> Await(const std::string& name, double seconds,
                                          const std::stop_token& stop = {});

  std::vector<std::string> Names();

 private:
  const std::function<void(const std::string&)> log_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<std::string, std::shared_ptr<SolverConnection>> solvers_;
};

}  // namespace rodasolo
