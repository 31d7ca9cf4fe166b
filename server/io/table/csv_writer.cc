#include "io/table/csv_writer.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"

namespace rodasolo {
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
bool IsBooleanOrDate(const std::string& cell) {
  const std::string lower = absl::AsciiStrToLower(absl::StripTrailingAsciiWhitespace(cell));
  if (lower == "true" || lower == "false") return true;
  const size_t word = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  const size_t number = lower.find_first_not_of(" \t./-", word);
  return number != std::string::npos && absl::ascii_isdigit(lower[number]) &&
         lower.find_first_not_of("0123456789 \t.,:/-", number) == std::string::npos &&
         IsMonth(std::string_view(lower).substr(0, word));
}

// False for a cell that a spreadsheet would run as a formula, or convert to a number, a boolean or
// a date. The Python package's _spreadsheet.py follows the same rule.
bool SpreadsheetKeepsAsText(const std::string& cell) {
  if (cell.empty()) return true;
  // East Asian spreadsheets read the full-width signs and digits, U+FF00 to U+FF3F, as ASCII's.
  if (!absl::ascii_isascii(cell[0])) return !cell.starts_with("\xEF\xBC");
  if (absl::ascii_isalpha(cell[0])) return !IsBooleanOrDate(cell);
  return cell[0] == '_' || cell[0] == '[' || cell[0] == '{';
}

}  // namespace

std::string ShortestDecimal(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

absl::StatusOr<CsvWriter> CsvWriter::Create(const std::string& path, uint64_t kept_bytes) {
  CsvWriter writer;
  if (path == "-") return writer;
  RODASOLO_ASSIGN_OR_RETURN(writer.file_, GrowingFile::Create(path, kept_bytes));
  return writer;
}

void CsvWriter::Number(double value) { absl::StrAppend(&row_, ShortestDecimal(value), ","); }

void CsvWriter::Integer(uint64_t value) { absl::StrAppend(&row_, value, ","); }

void CsvWriter::Text(const std::string& text) {
  const char* quote = text.find_first_of(",\"\r\n") == std::string::npos ? "" : "\"";
  absl::StrAppend(&row_, quote, SpreadsheetKeepsAsText(text) ? "" : "'",
                  absl::StrReplaceAll(text, {{"\"", "\"\""}}), quote, ",");
}

absl::Status CsvWriter::EndRow() {
  if (!row_.empty()) row_.pop_back();
  absl::StrAppend(&buffer_, row_, "\n");
  row_.clear();
  return buffer_.size() < BUFSIZ ? absl::OkStatus() : Flush();
}

absl::Status CsvWriter::Flush() {
  const std::string bytes = std::exchange(buffer_, {});
  if (file_) return file_->Write(bytes);
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() &&
      std::fflush(stdout) == 0) {
    return absl::OkStatus();
  }
  const std::string why = std::generic_category().message(errno);
  return absl::UnavailableError("cannot write to stdout: " + why);
}

absl::Status CsvWriter::Sync() {
  RODASOLO_RETURN_IF_ERROR(Flush());
  return file_ ? file_->Sync() : absl::OkStatus();
}

absl::Status CsvWriter::Close() {
  RODASOLO_RETURN_IF_ERROR(Flush());
  return file_ ? file_->Close() : absl::OkStatus();
}

}  // namespace rodasolo
