#include "tools/cli/outputs.h"

#include <sys/file.h>

#include <cerrno>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/disk.h"
#include "base/error.h"
#include "tools/cli/command.h"

namespace rodasolo::cli {
namespace {

// The first output that was also read as an input. Files are read on any thread.
struct InputConflict {
  std::mutex mutex;
  absl::Status status;
} input_conflict;

absl::Status CannotWrite(const std::string& path) {
  const std::string why = std::generic_category().message(errno);
  return absl::UnavailableError(absl::StrCat("cannot write ", path, ": ", why));
}

}  // namespace

absl::Status DeclareOutputs(std::vector<OutputFile> outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    for (size_t k = 0; k < i; ++k) {
      if (!IsSameFile(outputs[k].path, outputs[i].path)) continue;
      return Invalid(outputs[i].flag, " names the file of ", outputs[k].flag, ", ", outputs[i].path,
                     "; choose another file");
    }
  }
  ObserveFileReads([outputs = std::move(outputs)](const std::filesystem::path& input) {
    for (const auto& [flag, path] : outputs) {
      if (!IsSameFile(path, input)) continue;
      const std::lock_guard lock(input_conflict.mutex);
      input_conflict.status.Update(
          Invalid(flag, " names a file that this command reads, ", path, "; choose another file"));
    }
  });
  return absl::OkStatus();
}

absl::Status CheckNoOutputIsAnInput() {
  const std::lock_guard lock(input_conflict.mutex);
  return input_conflict.status;
}

bool IsSameFile(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  if (a.empty() || b.empty() || a == "-" || b == "-") return false;
  std::error_code error;
  if (fs::exists(a, error)) return fs::is_regular_file(a, error) && fs::equivalent(a, b, error);
  const auto resolved = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  return resolved(a) == resolved(b) && !error;
}

absl::Status CheckOutput(const std::string& flag, const std::string& path) {
  if (path == "-") return Invalid(flag, " cannot write to stdout; name a file");
  return path.empty() ? absl::OkStatus() : CheckReplaceable(path);
}

absl::Status WriteOutput(const std::string& path, const std::string& bytes) {
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  return ReplaceFile(path, [&bytes](const ByteSink& write) { return write(bytes); });
}

absl::StatusOr<OutputLock> OutputLock::Take(const std::string& path) {
  OutputLock lock;
  if (std::error_code error;
      path.empty() || path == "-" || std::filesystem::is_other(path, error)) {
    return lock;
  }
  std::FILE* file = std::fopen(path.c_str(), "ae");
  if (file == nullptr) return CannotWrite(path);
  lock.file_.reset(file, [](std::FILE* done) { std::fclose(done); });
  // Some network file systems have no locks, which is no reason to refuse them.
  if (flock(fileno(file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return absl::FailedPreconditionError(
        path + " is being written by another run; wait for its end, or choose another file");
  }
  return lock;
}

absl::Status FlushStdout() {
  if (std::fflush(stdout) == 0 || errno == EPIPE) return absl::OkStatus();
  return CannotWrite("to stdout");
}

void PrintWarnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    std::fprintf(stderr, "warning: %s\n", warning.c_str());
  }
}

}  // namespace rodasolo::cli
