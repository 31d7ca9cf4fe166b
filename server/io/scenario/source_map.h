// From an error about a field to the line of the file that set it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/error.h"

namespace rodasolo {

// Where each key of a file stands.
struct SourceMap {
  std::string file;                  // As the user named it; empty for a message.
  std::map<std::string, int> lines;  // From a path, such as "rovers[0].wheels[2]", to its line.
  std::set<std::string> removed;     // The paths that the file sets to none, null or [].
  // From a path of the loaded message to the user's name for it, where a base made them differ.
  std::map<std::string, std::string> written_as;

  // Puts "file:line: " before an error that starts with a path, or "file: " before any other. The
  // path becomes the one that the user wrote.
  absl::Status Locate(const absl::Status& error) const;

  // "file:line: ", or as much of it as is known; `line` counts from 1, and 0 is none.
  std::string Place(int line) const;
};

}  // namespace rodasolo
