#pragma once

#include <string>
#include <vector>

namespace rodasolo {

struct CsvRecord {
  int line = 0;                    // Where it starts in the text, from 1.
  std::vector<std::string> cells;  // Unquoted and trimmed.
};

// Splits text with \n line ends, and leaves out empty rows. A space as the separator stands for any
// run of spaces and tabs.
std::vector<CsvRecord> ParseCsv(std::string text, char separator);

}  // namespace rodasolo
