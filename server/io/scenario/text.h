// Text as people save and type it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"

namespace rodasolo {

// A file's bytes. An error gives the cause, and leaves it to the caller to name the file.
absl::StatusOr<std::string> ReadFileBytes(const std::filesystem::path& path,
                                          const ResourceLimits& limits);

// UTF-8 with \n line ends and plain spaces, from UTF-8, UTF-16 or Windows-1252, with or without a
// byte-order mark. Fails on a binary file.
absl::StatusOr<std::string> DecodeText(const std::string& bytes);

bool IsUtf8(const std::string& text);

// The text in quotes, cut short if it is long.
std::string Quoted(const std::string& text);

// The name that takes the fewest edits to reach; empty if there are none.
std::string NearestName(const std::string& word, const std::vector<std::string>& names);

// For a word that is not among the names: the nearest, and all of them if none is close.
std::string Suggest(const std::string& word, const std::vector<std::string>& names);

}  // namespace rodasolo
