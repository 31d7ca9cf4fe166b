// Maps an error's field path to the line of the file that set the field.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/error.h"

namespace rodasolo {

struct SourceMap {
  std::string file;                   // As the user named it; empty for a message.
  std::map<std::string, int> lines;   // From a path, such as "rovers[0].wheels[2]", to its line.
  std::set<std::string> removed;      // The paths that the file sets to none, null or [].
  std::set<std::string> set_to_none;  // Those of them that it sets to the word none.
  // From a path in the loaded message to its path in the file, where a rover's base changed it.
  std::map<std::string, std::string> written_as;

  // Prepends "file:line: ", or "file: " if the error has no field path. The result has none.
  absl::Status Locate(const absl::Status& error) const;

  // "file:line: ", or as much of it as is known; `line` counts from 1, and 0 is unknown.
  std::string Place(int line) const;
};

}  // namespace rodasolo
