// Keeps a subcommand's output files from overwriting its inputs or each other.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace rodasolo::cli {

struct OutputFile {
  std::string flag;
  std::string path;  // An empty one and "-" are skipped.
};

// Call it once, before the subcommand reads anything. It refuses two outputs in one file.
absl::Status DeclareOutputs(std::vector<OutputFile> outputs);

// Fails if a declared output was read. Call it between the last read and the first write.
absl::Status CheckNoOutputIsAnInput();

// Neither need exist yet.
bool IsSameFile(const std::string& a, const std::string& b);

// For a file that is written once, at the end. CheckOutput tests in advance, and ignores "".
absl::Status CheckOutput(const std::string& flag, const std::string& path);
absl::Status WriteOutput(const std::string& path, const std::string& bytes);

// An advisory lock that keeps other runs out of a file that is being appended to.
class OutputLock {
 public:
  // Also checks that the file is writable. It ignores an empty path, "-", a pipe and a device.
  static absl::StatusOr<OutputLock> Take(const std::string& path);

 private:
  std::shared_ptr<std::FILE> file_;
};

// A closed pipe, as `head` leaves, is not a failure.
absl::Status FlushStdout();

}  // namespace rodasolo::cli
