#include "tools/cli/csv_file.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "tools/cli/outputs.h"
#include "tools/cli/spreadsheet.h"

namespace rodasolo::cli {
namespace {

template <typename Value>
void AppendCell(Value value, std::string& row) {
  std::array<char, 32> text{};
  row.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
  row += ',';
}

}  // namespace

std::string CsvNumber(double value) {
  std::string cell;
  AppendCell(value, cell);
  cell.pop_back();
  return cell;
}

absl::StatusOr<CsvFile> CsvFile::Create(const std::string& path, uint64_t kept_bytes) {
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  if (kept_bytes > 0 && truncate(path.c_str(), static_cast<off_t>(kept_bytes)) != 0) {
    return CannotWrite(path);
  }
  const char* mode = kept_bytes > 0 ? "ae" : "we";
  File file =
      path == "-" ? File(stdout, std::fflush) : File(std::fopen(path.c_str(), mode), std::fclose);
  if (file == nullptr) return CannotWrite(path);
  return CsvFile(path, std::move(file));
}

void CsvFile::Number(double value) { AppendCell(value, row_); }

void CsvFile::Integer(uint64_t value) { AppendCell(value, row_); }

void CsvFile::Text(const std::string& text) {
  const char* mark = SpreadsheetKeepsAsText(text) ? "" : "'";
  if (text.find_first_of(",\"\r\n") == std::string::npos) {
    absl::StrAppend(&row_, mark, text, ",");
  } else {
    absl::StrAppend(&row_, "\"", mark, absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\",");
  }
}

absl::Status CsvFile::EndRow() {
  if (!row_.empty()) row_.pop_back();
  row_ += '\n';
  const bool written = std::fwrite(row_.data(), 1, row_.size(), file_.get()) == row_.size();
  row_.clear();
  return written ? absl::OkStatus() : CannotWrite(path_);
}

absl::Status CsvFile::Sync() {
  // A pipe or a terminal has no disk to wait for.
  const bool synced =
      std::fflush(file_.get()) == 0 && (fsync(fileno(file_.get())) == 0 || errno == EINVAL);
  return synced ? absl::OkStatus() : CannotWrite(path_);
}

absl::Status CsvFile::Close() {
  return file_.get_deleter()(file_.release()) == 0 ? absl::OkStatus() : CannotWrite(path_);
}

}  // namespace rodasolo::cli
