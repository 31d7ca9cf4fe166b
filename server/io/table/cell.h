// Parses numbers as spreadsheets and data loggers write them, in any locale.
#pragma once

#include <optional>
#include <string>

namespace rodasolo {

// The cell's decimal mark, '.' or ','. There is none if it is ambiguous, as in "12" and "1,234".
std::optional<char> DecimalMarkOf(const std::string& cell);

struct CellValue {
  double value = 0;
  std::string unit;  // What followed the number, such as "%" or "mm".
};

// The other mark, spaces and apostrophes may group thousands.
std::optional<CellValue> ParseQuantity(const std::string& cell, char decimal_mark);

// Replaces the full-width forms that East Asian keyboards type, such as "１２" and "（", by ASCII.
std::string HalfWidth(std::string cell);

// A number in either notation, with or without a unit.
bool IsQuantity(const std::string& cell);

// A spreadsheet's error value in any language, such as "#DIV/0!" or "#NAME?".
bool IsFormulaError(const std::string& cell);

// Empty, "-", "NA", "NaN", "#N/A" and so on.
bool IsMissing(const std::string& cell);

}  // namespace rodasolo
