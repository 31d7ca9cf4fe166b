// Reads text files, and quotes and suggests names in error messages.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"

namespace rodasolo {

// An error gives the cause; the caller adds the file's name.
absl::StatusOr<std::string> ReadFileBytes(const std::filesystem::path& path,
                                          const ResourceLimits& limits);

// Converts UTF-8, Windows-1252, or UTF-16 or UTF-32 with a byte-order mark, to UTF-8 with \n line
// ends and plain spaces. Fails on anything else, such as a binary file.
absl::StatusOr<std::string> DecodeText(const std::string& bytes);

bool IsUtf8(const std::string& text);

// The text in quotes, truncated if it is long. The result is valid UTF-8.
std::string Quoted(const std::string& text);

// The nearest name to an unknown word, and all the names if none is close.
std::string Suggest(const std::string& word, const std::vector<std::string>& names);

// If a path is not UTF-8, which protobuf requires, writes each non-ASCII byte as %XX. In a saved
// file a path is only a label, so this is never undone.
void EscapeNonUtf8(std::string& path);

}  // namespace rodasolo
