// Tables and numbers, as spreadsheets and data loggers save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rodasolo {

struct TableRow {
  int line = 0;                    // Of the file, from 1.
  std::vector<std::string> cells;  // Without their quotes, or the spaces round them.
};

// What may stand between cells. A space stands for any run of blanks.
inline constexpr std::string_view kSeparators = ",;\t| ";

// `text` has \n line ends. Rows with nothing in them are left out.
std::vector<TableRow> SplitTable(const std::string& text, char separator);

// The decimal mark that a number shows beyond doubt: '.', ',' or, as in "12" and "1,234", none.
std::optional<char> DecimalMarkOf(const std::string& cell);

struct Quantity {
  double value = 0;
  std::string unit;  // What followed the number, such as "%" or "mm".
};

// The other mark, spaces and apostrophes may group thousands.
std::optional<Quantity> ReadQuantity(const std::string& cell, char decimal_mark);

// Whether a cell says that there is no value: empty, "-", "NA", "NaN", "#N/A" and their like.
bool IsMissing(const std::string& cell);

}  // namespace rodasolo
