#include "io/table/cell.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"

namespace rodasolo {
namespace {

// Whether `digits` is like "1,234,567".
bool IsGrouped(const std::string& digits, char mark) {
  const size_t first = digits.find(mark);
  if (first == 0 || first > 3 || digits[0] == '0' || (digits.size() - first) % 4 != 0) return false;
  for (size_t i = first; i < digits.size(); ++i) {
    if ((digits[i] == mark) != ((i - first) % 4 == 0)) return false;
  }
  return true;
}

// Splits a number into its sign, its digits with their marks, and the rest.
std::array<std::string, 3> SplitNumber(const std::string& cell) {
  std::string text = absl::StrReplaceAll(cell, {{"−", "-"}, {"–", "-"}, {"’", "'"}});
  if (text.starts_with('\'')) text.erase(0, 1);  // A spreadsheet's mark for text.
  const size_t start = std::min(text.find_first_not_of("+- "), text.size());
  const size_t end = std::min(text.find_first_not_of("0123456789.,' ", start), text.size());
  std::string digits(absl::StripAsciiWhitespace(text.substr(start, end - start)));
  for (const char mark : {' ', '\''}) {
    const std::string whole = digits.substr(0, digits.find_first_of(".,"));
    if (IsGrouped(whole, mark)) std::erase(digits, mark);
  }
  return {absl::StrReplaceAll(text.substr(0, start), {{" ", ""}}), digits, text.substr(end)};
}

}  // namespace

std::optional<char> DecimalMarkOf(const std::string& cell) {
  const std::string digits = SplitNumber(cell)[1];
  const size_t last = digits.find_last_of(".,");
  if (last == std::string::npos) return std::nullopt;
  const bool has_both = digits[digits.find_first_of(".,")] != digits[last];
  if (!has_both && IsGrouped(digits, digits[last])) return std::nullopt;
  return digits[last];
}

std::optional<CellValue> ParseQuantity(const std::string& cell, char decimal_mark) {
  auto [sign, digits, rest] = SplitNumber(cell);
  const char grouping = decimal_mark == '.' ? ',' : '.';
  const size_t mark = std::min(digits.find(decimal_mark), digits.size());
  if (IsGrouped(digits.substr(0, mark), grouping) &&
      digits.find(grouping, mark) == std::string::npos) {
    std::erase(digits, grouping);
  }
  if (digits.find(grouping) != std::string::npos) return std::nullopt;
  std::ranges::replace(digits, ',', '.');

  // Some programs put the sign last.
  if (sign.empty() && rest == "-") std::swap(sign, rest);
  size_t exponent = 0;
  if (rest.size() > 1 && (rest[0] == 'e' || rest[0] == 'E')) {
    exponent = std::min(rest.find_first_not_of("+-0123456789", 1), rest.size());
  }
  CellValue quantity{.unit = std::string(absl::StripAsciiWhitespace(rest.substr(exponent)))};
  if (!absl::SimpleAtod(sign + digits + rest.substr(0, exponent), &quantity.value) ||
      !std::isfinite(quantity.value) ||
      (!quantity.unit.empty() && quantity.unit[0] != '%' &&
       absl::ascii_ispunct(quantity.unit[0]))) {
    return std::nullopt;
  }
  return quantity;
}

std::string HalfWidth(std::string cell) {
  if (cell.find('\xEF') == std::string::npos) return cell;
  // U+FF01 to U+FF5E mirror "!" to "~". In UTF-8 they are EF BC 81 to EF BD 9E.
  std::string out;
  for (size_t i = 0; i < cell.size(); ++i) {
    const bool may_be_wide = cell[i] == '\xEF' && i + 2 < cell.size();
    const int ascii =
        may_be_wide ? ((cell[i + 1] & 0x3F) - 0x3C) * 64 + (cell[i + 2] & 0x3F) + ' ' : 0;
    const bool is_wide = ascii >= '!' && ascii <= '~';
    out += is_wide ? static_cast<char>(ascii) : cell[i];
    if (is_wide) i += 2;
  }
  return out;
}

bool IsQuantity(const std::string& cell) {
  return ParseQuantity(cell, '.') || ParseQuantity(cell, ',');
}

bool IsFormulaError(const std::string& cell) {
  const auto is_prose = [](char c) { return c == ' ' || absl::ascii_islower(c); };
  return cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
         std::ranges::none_of(cell, is_prose);
}

bool IsMissing(const std::string& cell) {
  constexpr auto kPlaceholders = std::to_array<std::string_view>(
      {"", "-", "--", "–", "—", "?", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a"});
  return std::ranges::find(kPlaceholders, absl::AsciiStrToLower(cell)) != kPlaceholders.end();
}

}  // namespace rodasolo
