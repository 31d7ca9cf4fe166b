// Reads .xlsx and .ods workbooks, through GDAL.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace rodasolo {

struct Sheet {
  std::string name;
  // UTF-8 CSV with tabs between cells, in which line N is row N. A number is given as it is stored,
  // whatever its format, so 20% is 0.2. A formula gives the value that was saved with it.
  std::string text;
};

// Whether the bytes start as a zip archive or an older Office file does.
bool LooksLikeWorkbook(const std::string& bytes);

// An error gives the cause; the caller adds the file's name.
absl::StatusOr<std::vector<Sheet>> ReadWorkbook(const std::string& bytes);

}  // namespace rodasolo
