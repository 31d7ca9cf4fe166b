// GDAL holds a whole sheet in memory, with its empty cells, so a small file can ask for gigabytes.
// It therefore runs in a child process with limits. The child writes to a pipe an error's message,
// which is empty on success, and then each sheet's name and text, each ended by a null byte.

#include "io/workbook/workbook.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/workbook/gdal_sheets.h"

namespace rodasolo {
namespace {

constexpr rlim_t kMaxReaderBytes = rlim_t{512} << 20;  // Beyond what the program has mapped.
constexpr rlim_t kMaxReaderSeconds = 10;               // Of CPU time.

bool IsCompoundFile(const std::string& bytes) { return bytes.starts_with("\xD0\xCF\x11\xE0"); }

void LimitThisProcess() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + kMaxReaderBytes;
  const rlimit memory{bytes, bytes};
  const rlimit time{kMaxReaderSeconds, kMaxReaderSeconds};
  const rlimit no_core{0, 0};
  if (pages > 0) setrlimit(RLIMIT_AS, &memory);
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &no_core);
}

// An exception ends the child, and must not unwind into the parent's code.
[[noreturn]] void RunReader(const std::string& bytes, int descriptor) noexcept {
  std::FILE* parent = fdopen(descriptor, "w");
  if (parent == nullptr || std::freopen("/dev/null", "w", stderr) == nullptr) _exit(1);
  LimitThisProcess();
  const auto send = [parent](const std::string& text) {
    if (std::fwrite(text.c_str(), text.size() + 1, 1, parent) != 1) _exit(1);
  };
  const absl::StatusOr<std::vector<Sheet>> sheets = ReadSheetsWithGdal(bytes);
  send(std::string(sheets.status().message()));
  for (size_t i = 0; sheets.ok() && i < sheets->size(); ++i) {
    send((*sheets)[i].name);
    send((*sheets)[i].text);
  }
  _exit(std::fflush(parent) == 0 ? 0 : 1);
}

absl::StatusOr<std::string> OutputOfReader(const std::string& bytes) {
  std::array<int, 2> ends = {-1, -1};
  const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
  const int error = errno;
  if (child == 0) {
    close(ends[0]);
    RunReader(bytes, ends[1]);
  }
  close(ends[1]);
  std::string output;
  std::array<char, 16384> block{};
  for (ssize_t count = 0; child > 0 && (count = read(ends[0], block.data(), block.size())) > 0;) {
    output.append(block.data(), count);
  }
  close(ends[0]);
  if (child < 0) {
    return absl::UnavailableError("no process could be started to read it: " +
                                  std::generic_category().message(error));
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0 && output.ends_with('\0')) return output;
  return Invalid("it is damaged, or needs more than ", kMaxReaderBytes >> 20, " MiB or ",
                 kMaxReaderSeconds,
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
