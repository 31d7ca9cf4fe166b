#pragma once

#include <string>

namespace rodasolo::cli {

// False for a cell that a spreadsheet would run as a formula, or convert to a number, a truth value
// or a date. The Python package's _spreadsheet.py follows the same rule.
bool SpreadsheetKeepsAsText(const std::string& cell);

}  // namespace rodasolo::cli
