// What a subcommand writes: nothing is lost by it, and a failure to write is an error.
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

// Fails if the program has read any of those files. Whatever opens one of them asks this first, so
// a subcommand need only read all its inputs before it writes.
absl::Status CheckNoOutputIsAnInput();

// Neither need exist yet.
bool IsSameFile(const std::string& a, const std::string& b);

// For a file that is written whole, at the end. The first finds out before the work whether the
// second could, and passes over an empty path.
absl::Status CheckOutput(const std::string& flag, const std::string& path);
absl::Status WriteOutput(const std::string& path, const std::string& bytes);

// Keeps other runs out of a file that is written bit by bit, for as long as it lives.
class OutputLock {
 public:
  // It also finds out whether the file can be written, and cuts nothing off it. It passes over an
  // empty path, "-", a pipe and a device.
  static absl::StatusOr<OutputLock> Take(const std::string& path);

 private:
  std::shared_ptr<std::FILE> file_;
};

// A reader that has gone, as `head` does, is no failure.
absl::Status FlushStdout();

}  // namespace rodasolo::cli
