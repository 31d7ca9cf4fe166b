// The text of a robot description, and the files that it names.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/urdf/notes.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

class UrdfSource {
  struct Contents;

 public:
  // While one exists, this thread's calls of Read share their results, so that a fleet expands its
  // file and searches for its packages once. Those calls must have the same limits.
  class Cache {
   public:
    Cache();
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;
    ~Cache();

   private:
    friend UrdfSource;
    Cache* outer_;
    std::map<std::vector<std::string>, std::shared_ptr<Contents>> known_;
  };

  // Reads the file that `rover.urdf` names, and expands it if it is xacro. An error leaves the
  // file's name to the caller. The result refers to `limits`.
  static absl::StatusOr<UrdfSource> Read(const v1::Rover& rover, ImportNotes& notes,
                                         const ResourceLimits& limits);

  const std::string& bytes() const;

  // The path of a file that the description names, such as package://NAME/PATH. One that may not be
  // read counts as absent, so that a client learns nothing about it.
  std::optional<std::string> Find(const std::string& name) const;

 private:
  std::shared_ptr<Contents> contents_;
};

}  // namespace rodasolo
