#include "io/terrain_files/raster/text_cells.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr std::string_view kBlanks = " \t\v\f\x1a";  // DOS ends a text file with the last one.

std::string_view Trimmed(std::string_view text, std::string_view padding) {
  const size_t first = text.find_first_not_of(padding);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(padding) + 1 - first);
}

std::optional<double> PlainNumber(std::string_view text) {
  double value = 0;
  const char* const begin = text.data();
  const char* const end = begin + text.size();
  const std::from_chars_result result = std::from_chars(begin, end, value);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

void Normalize(std::string& line) {
  if (std::ranges::all_of(line, [](char c) { return absl::ascii_isascii(c); })) return;
  if (!IsUtf8(line)) line = DecodeText(line).value_or(line);
  absl::StrReplaceAll({{"\ufeff", ""}, {"\u2212", "-"}, {"\u2013", "-"}, {"\u00a0", " "}}, &line);
}

}  // namespace

absl::StatusOr<GridLines> GridLines::Open(const std::string& path, const ResourceLimits& limits) {
  auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
  const bool is_utf16 = file->peek() >= 0xfe;
  if (!is_utf16) return GridLines(std::move(file), limits);
  absl::StatusOr<std::string> text = ReadFileBytes(path, limits);
  if (text.ok()) text = DecodeText(*text);
  RODASOLO_RETURN_IF_ERROR(Prefixed(text.status(), ": "));
  return GridLines(std::make_unique<std::istringstream>(*text), limits);
}

absl::StatusOr<bool> GridLines::Next(std::string& line) {
  constexpr size_t kLongLine = 1 << 20;
  constexpr size_t kBytesPerCharacter = 16;  // With the list of its cells.
  constexpr int kEnd = std::char_traits<char>::eof();
  std::streambuf& bytes = *in_->rdbuf();
  while (bytes.sgetc() != kEnd) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits_->CheckCancelled(), " "));
    line.clear();
    ++number_;
    int c = bytes.sbumpc();
    for (; c != kEnd && c != '\n' && c != '\r'; c = bytes.sbumpc()) {
      line.push_back(static_cast<char>(c));
      if (line.size() % kLongLine != 0) continue;
      RODASOLO_RETURN_IF_ERROR(
          Prefixed(limits_->CheckMemory(kBytesPerCharacter * line.size()), " "));
    }
    if (c == '\r' && bytes.sgetc() == '\n') bytes.sbumpc();
    Normalize(line);
    if (!Trimmed(line, kBlanks).empty()) return true;
  }
  return false;
}

void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  size_t start = 0;
  bool quoted = false;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i < line.size()) {
      const char c = line[i];
      quoted = quoted != (c == '"');
      if (quoted || !(c == separator || (separator == ' ' && c == '\t'))) continue;
    }
    const std::string_view cell = Trimmed(line.substr(start, i - start), kBlanks);
    if (separator != ' ' || !cell.empty()) cells.push_back(Trimmed(cell, "\" "));
    start = i + 1;
  }
}

std::optional<double> NumberInCell(std::string_view cell) {
  if (const std::optional<double> number = PlainNumber(cell)) return number;
  std::string text = absl::AsciiStrToLower(std::string(cell));
  static constexpr auto kMissing = std::to_array<std::string_view>(
      {"", "*", "na", "n/a", "#n/a", "null", "none", "1.#qnan", "-1.#qnan", "-1.#ind"});
  if (std::ranges::count(kMissing, text) > 0) return NAN;
  if (text.starts_with('+')) text.erase(0, 1);
  if (text.ends_with(',')) text.pop_back();
  std::ranges::replace(text, ',', '.');
  std::ranges::replace(text, 'd', 'e');  // Fortran's exponent.
  return PlainNumber(text);
}

absl::StatusOr<double> CellReader::Read(std::string_view cell, int64_t line) {
  const std::optional<double> number = NumberInCell(cell);
  if (!number) {
    return Invalid(" has ", Quoted(std::string(cell)), " on line ", line,
                   ", which is not a number; write one number for each cell, with no unit or "
                   "thousands separator, or NaN for no data");
  }
  const size_t comma = cell.find(',');
  if (comma == std::string_view::npos || comma + 1 == cell.size()) {
    has_point_or_hundreds_ = has_point_or_hundreds_ || cell.find('.') != std::string_view::npos ||
                             (*number >= 100 && *number < 1000);
  } else if (cell.size() - comma != 4 || std::abs(*number) < 1 || std::abs(*number) >= 1000) {
    has_decimal_comma_ = true;
  } else if (first_grouped_.empty()) {
    first_grouped_ = absl::StrCat(Quoted(std::string(cell)), " on line ", line);
  }
  return *number;
}

absl::Status CellReader::Finish() const {
  if (first_grouped_.empty() || has_decimal_comma_ || !has_point_or_hundreds_) {
    return absl::OkStatus();
  }
  return Invalid(" has ", first_grouped_,
                 ", whose comma may mark decimals or thousands; write decimal points, and no "
                 "thousands separators");
}

}  // namespace rodasolo
