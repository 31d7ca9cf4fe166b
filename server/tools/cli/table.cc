#include "tools/cli/table.h"

#include <cstdio>

#include "base/error.h"
#include "tools/cli/outputs.h"

namespace rodasolo::cli {

absl::Status ResultTable::Open() {
  open_ = true;
  if (!path_.empty()) {
    RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
    RODASOLO_ASSIGN_OR_RETURN(file_, CsvWriter::Create(path_));
    for (const std::string& column : columns_) file_->Text(column);
    RODASOLO_RETURN_IF_ERROR(file_->EndRow());
  }
  if (path_ == "-") return absl::OkStatus();
  for (const std::string& column : columns_) std::printf(" %11s", column.c_str());
  std::puts("");
  return absl::OkStatus();
}

absl::Status ResultTable::Add(const std::vector<double>& row) {
  if (!open_) RODASOLO_RETURN_IF_ERROR(Open());
  if (path_ != "-") {
    for (const double value : row) std::printf(" %11.4g", value + 0.0);
    std::puts("");
    RODASOLO_RETURN_IF_ERROR(FlushStdout());
  }
  if (!file_) return absl::OkStatus();
  for (const double value : row) file_->Number(value + 0.0);  // Never -0.
  return file_->EndRow();
}

absl::Status ResultTable::Close() { return file_ ? file_->Close() : absl::OkStatus(); }

}  // namespace rodasolo::cli
