// GDAL holds a whole sheet in memory, with its empty cells, so a small file can ask for gigabytes.
// It therefore runs in a child process with limits. The child sends the length of its output, which
// is an error's message, empty on success, and then each sheet's name and text, between null bytes.

#include "io/workbook/workbook.h"

#include <unistd.h>

#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/child_process/child_process.h"
#include "io/workbook/gdal_sheets.h"

namespace rodasolo {
namespace {

constexpr const char* kWorkbookRole = "workbook";
constexpr ChildBudget kWorkbookBudget{.bytes = uint64_t{512} << 20, .seconds = 10};

bool IsCompoundFile(const std::string& bytes) { return bytes.starts_with("\xD0\xCF\x11\xE0"); }

[[gnu::constructor]] void ReadWorkbookIfChild() {
  if (!BecomeChild(kWorkbookRole)) return;
  const absl::StatusOr<std::vector<Sheet>> sheets = ReadSheetsWithGdal(ReceiveTextFromParent());
  std::string output(sheets.status().message());
  for (size_t i = 0; sheets.ok() && i < sheets->size(); ++i) {
    output.append(1, '\0').append((*sheets)[i].name).append(1, '\0').append((*sheets)[i].text);
  }
  const uint64_t size = output.size();
  SendToParent(&size, sizeof size);
  SendToParent(output.data(), output.size());
  _exit(0);
}

absl::StatusOr<std::string> OutputOfReader(const std::string& bytes) {
  const absl::StatusOr<std::unique_ptr<ChildProcess>> child = ChildProcess::Start(kWorkbookRole);
  RODASOLO_RETURN_IF_ERROR(Prefixed(child.status(), "it "));
  (*child)->SendText(bytes);
  const auto receive = [&](void* out, size_t size) {
    return (*child)->Receive(out, size, kWorkbookBudget, ResourceLimits::Unlimited()).ok();
  };
  if (uint64_t size = 0; receive(&size, sizeof size) && size <= kWorkbookBudget.bytes) {
    if (std::string output(size, '\0'); receive(output.data(), size)) return output;
  }
  return Invalid("it is damaged, or needs more than ", kWorkbookBudget.bytes >> 20, " MiB or ",
                 kWorkbookBudget.seconds,
                 " s to read; copy the table to a workbook of its own, or save it as CSV");
}

}  // namespace

bool LooksLikeWorkbook(const std::string& bytes) {
  return bytes.starts_with("PK\x03\x04") || IsCompoundFile(bytes);
}

absl::StatusOr<std::vector<Sheet>> ReadWorkbook(const std::string& bytes) {
  if (IsCompoundFile(bytes)) {
    return Invalid(
        "it is an .xls workbook, or one with a password; save it as .xlsx, .ods or CSV, without a "
        "password");
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::string output, OutputOfReader(bytes));
  std::vector<std::string> parts = absl::StrSplit(output, '\0');
  if (!parts[0].empty()) return Invalid(parts[0]);
  std::vector<Sheet> sheets;
  for (size_t i = 1; i + 1 < parts.size(); i += 2) {
    sheets.push_back({std::move(parts[i]), std::move(parts[i + 1])});
  }
  return sheets;
}

}  // namespace rodasolo
