#include "tools/rig/measurements/column_flags.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "io/table/cell.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr size_t kLetters = 26;
constexpr size_t kMaxTypedHeader = 60;  // Bytes. A longer header is referred to by its position.

std::string SingleSpaced(const std::string& text) {
  std::string out =
      absl::StrReplaceAll(HalfWidth(text), {{"\n", " "}, {"\t", " "}, {"\u00A0", " "}});
  absl::RemoveExtraAsciiWhitespace(&out);
  return out;
}

std::string ColumnLetter(size_t index) {
  std::string letters;
  for (size_t rest = index + 1; rest > 0; rest = (rest - 1) / kLetters) {
    letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % kLetters));
  }
  return letters;
}

bool IsDigits(const std::string& text) { return std::ranges::all_of(text, absl::ascii_isdigit); }

// The columns whose header is the text: exactly, or else without its brackets or in another case.
std::vector<size_t> HeadedBy(const std::string& text, const std::vector<std::string>& header) {
  if (IsDigits(text.substr(text.starts_with('-') ? 1 : 0))) return {};
  std::vector<size_t> exact;
  std::vector<size_t> loose;
  for (size_t i = 0; i < header.size(); ++i) {
    const std::string cell = SingleSpaced(header[i]);
    if (cell == text) exact.push_back(i);
    // One capital letter is more likely a position than a header in the wrong case.
    if (SingleSpaced(cell.substr(0, cell.find_first_of("(["))) == text ||
        (text.size() > 1 && absl::EqualsIgnoreCase(cell, text))) {
      loose.push_back(i);
    }
  }
  return exact.empty() ? loose : exact;
}

absl::StatusOr<ColumnFlag> ParseColumnFlag(const std::string& text) {
  const size_t equals = std::min(text.find('='), text.size());
  ColumnFlag flag{.name = text.substr(0, equals),
                  .column = SingleSpaced(text.substr(std::min(equals + 1, text.size())))};
  if (flag.column.empty()) {
    return Invalid("write NAME=COLUMN, such as drawbar=\"Fx [N]\" or sinkage_mm=C");
  }
  if (absl::EqualsIgnoreCase(flag.name, "ignore")) return flag;
  flag.type = ParseColumnHeader(flag.name);
  if (flag.type && UnitFactor(*flag.type, flag.type->unit)) return flag;
  std::string names;
  for (int i = 0; i < kMeasures; ++i) names += PlainNameOf(static_cast<Measure>(i)) + ", ";
  return Invalid(Quoted(flag.name), " is not a known quantity and unit; before the =, write ",
                 names, "or ignore. A unit may follow, as in sinkage_mm, drawbar_kN or slip_pct");
}

}  // namespace

absl::StatusOr<std::vector<ColumnFlag>> ParseColumnFlags(const std::vector<std::string>& texts) {
  std::vector<ColumnFlag> flags;
  for (const std::string& text : texts) {
    const absl::StatusOr<ColumnFlag> flag = ParseColumnFlag(text);
    RODASOLO_RETURN_IF_ERROR(Prefixed(flag.status(), "--column ", Quoted(text), ": "));
    for (const ColumnFlag& other : flags) {
      if (!flag->type || !other.type || flag->type->measure != other.type->measure) continue;
      return Invalid("--column gives ", PlainNameOf(other.type->measure), " twice; keep one");
    }
    flags.push_back(*flag);
  }
  return flags;
}

std::optional<size_t> ColumnPosition(const std::string& column) {
  const std::string text = column.substr(column.starts_with('-') ? 1 : 0);
  size_t number = 0;
  if (text.size() <= 3 && std::ranges::all_of(text, absl::ascii_isupper)) {
    for (const char letter : text) number = number * kLetters + (letter - 'A' + 1);
  } else if (!IsDigits(text) || !absl::SimpleAtoi(text, &number)) {
    return std::nullopt;
  }
  return number > 0 ? std::optional(number - 1) : std::nullopt;
}

ColumnMatch MatchColumn(const std::string& column, const std::vector<std::string>& header) {
  ColumnMatch match{.indices = HeadedBy(column, header), .by_header = true};
  if (!match.indices.empty()) return match;
  match.is_flipped = column.starts_with('-');
  if (match.is_flipped) match.indices = HeadedBy(column.substr(1), header);
  if (!match.indices.empty()) return match;
  match.by_header = false;
  const std::optional<size_t> index = ColumnPosition(column);
  if (index && *index < header.size()) match.indices = {*index};
  return match;
}

std::string ColumnLabel(const std::vector<std::string>& header, size_t index) {
  if (index >= header.size() || header[index].empty()) return "column " + ColumnLetter(index);
  std::string text = Quoted(SingleSpaced(header[index]));
  if (std::ranges::count(header, header[index]) == 1) return text;
  return absl::StrCat(text, " (column ", ColumnLetter(index), ")");
}

std::string ColumnFlagText(const std::string& name, const std::vector<std::string>& header,
                           size_t index, bool is_flipped) {
  const std::string sign = is_flipped ? "-" : "";
  std::string column = absl::StrCat(sign, index + 1);
  for (const std::string& text : {ColumnLetter(index), SingleSpaced(header[index])}) {
    const ColumnMatch match = MatchColumn(sign + text, header);
    if (match.indices == std::vector{index} && match.is_flipped == is_flipped &&
        text.size() <= kMaxTypedHeader) {
      column = sign + text;
    }
  }
  return absl::StrCat("--column ", name, "=", ShellWord(column));
}

std::string ShellWord(const std::string& text) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  if (text.find_first_of("\"$`\\!") == std::string::npos) return "\"" + text + "\"";
  return "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

}  // namespace rodasolo
