// The `--column NAME=COLUMN` flag, with which a user says which column is which.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/rig/measurements/columns.h"

namespace rodasolo {

struct ColumnFlag {
  std::string name;                  // As typed.
  std::optional<ColumnHeader> type;  // There is none for `ignore`.
  std::string column;                // A header, a letter or a number; "-" in front flips the sign.
};

absl::StatusOr<std::vector<ColumnFlag>> ParseColumnFlags(const std::vector<std::string>& texts);

struct ColumnMatch {
  std::vector<size_t> indices;  // Several if the header is repeated, and none if it is absent.
  bool is_flipped = false;
  bool by_header = false;  // Otherwise it is by letter or number.
};

// A header takes precedence over a letter. It may be given in another case, or without its
// brackets.
ColumnMatch MatchColumn(const std::string& column, const std::vector<std::string>& header);

// The index that a letter or a number stands for, such as 2 for "C" or "-3".
std::optional<size_t> ColumnPosition(const std::string& column);

// The column's header in quotes, or its letter, or both if the header is repeated.
std::string ColumnLabel(const std::vector<std::string>& header, size_t index);

// The flag that selects this column, as it is typed in a shell.
std::string ColumnFlagText(const std::string& name, const std::vector<std::string>& header,
                           size_t index, bool is_flipped = false);

// The text as one word of a POSIX shell.
std::string ShellWord(const std::string& text);

}  // namespace rodasolo
