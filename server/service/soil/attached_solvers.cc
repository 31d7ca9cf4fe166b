#include "service/soil/attached_solvers.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxNameBytes = 100;

// A solver that reconnects immediately may arrive before its old stream is seen to end.
constexpr std::chrono::milliseconds kNameReleaseWait{500};

}  // namespace

absl::Status CheckSolverName(const std::string& name) {
  if (name.empty()) return Invalid("is empty; give one, such as my_soil");
  if (name.size() > kMaxNameBytes || std::ranges::any_of(name, absl::ascii_iscntrl)) {
    return Invalid("must be one line of at most ", kMaxNameBytes, " bytes");
  }
  return absl::OkStatus();
}

absl::Status AttachedSolvers::Attach(const SolverStream& stream) {
  FromSolver first;
  if (!stream.next(&first) || !first.has_hello()) {
    return Invalid("AttachSolver's first message must be `hello`");
  }
  const std::string& name = first.hello().name();
  RODASOLO_RETURN_IF_ERROR(AtField(CheckSolverName(name), "hello.name", " "));

  const auto connection = std::make_shared<SolverConnection>();
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, kNameReleaseWait, [&] { return !solvers_.contains(name); })) {
    return absl::AlreadyExistsError(absl::StrCat("another solver is attached as \"", name,
                                                 "\"; stop it, or choose another name"));
  }
  solvers_.emplace(name, connection);
  changed_.notify_all();
  lock.unlock();

  absl::Status status = CatchExceptions([&] {
    if (log_) log_(absl::StrCat("solver \"", name, "\" has dialled in"));
    connection->Run(stream);
    if (log_) log_(absl::StrCat("solver \"", name, "\" has left"));
    return absl::OkStatus();
  });

  lock.lock();
  solvers_.erase(name);
  changed_.notify_all();
  return status;
}

std::shared_ptr<SolverConnection> AttachedSolvers::Await(const std::string& name, double seconds,
                                                         const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const bool attached = changed_.wait_for(lock, stop, WallDuration(seconds), [&] {
    const auto found = solvers_.find(name);
    return found != solvers_.end() && !found->second->ended();
  });
  return attached ? solvers_.at(name) : nullptr;
}

std::vector<std::string> AttachedSolvers::Names() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (const auto& [name, connection] : solvers_) {
    if (!connection->ended()) names.push_back(name);
  }
  return names;
}

}  // namespace rodasolo
