#include "tools/cli/console/result_table.h"

#include <cstdio>

#include "base/error.h"
#include "tools/cli/outputs.h"

namespace rodasolo::cli {

absl::Status ResultTable::Add(const std::vector<double>& row) {
  if (!file_ && !path_.empty()) {
    RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
    RODASOLO_ASSIGN_OR_RETURN(file_, CsvWriter::Create(path_));
    for (const std::string& column : columns_) file_->Text(column);
    RODASOLO_RETURN_IF_ERROR(file_->EndRow());
  }
  if (path_ != "-") {
    if (!std::exchange(has_header_, true)) {
      for (const std::string& column : columns_) std::printf(" %11s", column.c_str());
      std::puts("");
    }
    for (const double value : row) std::printf(" %11.4g", value + 0.0);
    std::puts("");
    RODASOLO_RETURN_IF_ERROR(FlushStdout());
  }
  if (!file_) return absl::OkStatus();
  for (const double value : row) file_->Number(value + 0.0);  // Never -0.
  return file_->EndRow();
}

absl::StatusOr<int> ResultTable::Finish(const absl::Status& status, const StopSignals& signals) {
  if (file_) RODASOLO_RETURN_IF_ERROR(file_->Close());
  if (signals.signal() != 0) return 128 + signals.signal();
  RODASOLO_RETURN_IF_ERROR(status);
  return 0;
}

}  // namespace rodasolo::cli
