#include "tools/cli/spreadsheet.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/strings/ascii.h"

namespace rodasolo::cli {
namespace {

bool IsMonth(std::string_view word) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"january", "february", "march", "april", "may", "june", "july", "august", "september",
       "october", "november", "december"});
  return word == "sept" || std::ranges::any_of(kMonths, [word](std::string_view month) {
           return word == month || word == month.substr(0, 3);
         });
}

// Such as "True", "MAR1" or "May 5, 2020".
bool IsTruthValueOrDate(const std::string& cell) {
  const std::string lower = absl::AsciiStrToLower(absl::StripTrailingAsciiWhitespace(cell));
  if (lower == "true" || lower == "false") return true;
  const size_t word = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  const size_t number = lower.find_first_not_of(" \t./-", word);
  return number != std::string::npos && absl::ascii_isdigit(lower[number]) &&
         lower.find_first_not_of("0123456789 \t.,:/-", number) == std::string::npos &&
         IsMonth(std::string_view(lower).substr(0, word));
}

}  // namespace

bool SpreadsheetKeepsAsText(const std::string& cell) {
  if (cell.empty()) return true;
  // East Asian spreadsheets read the full-width signs and digits, U+FF00 to U+FF3F, as ASCII's.
  if (!absl::ascii_isascii(cell[0])) return !cell.starts_with("\xEF\xBC");
  if (absl::ascii_isalpha(cell[0])) return !IsTruthValueOrDate(cell);
  return cell[0] == '_' || cell[0] == '[' || cell[0] == '{';
}

}  // namespace rodasolo::cli
