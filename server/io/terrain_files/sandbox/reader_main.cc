#include "io/terrain_files/sandbox/reader_main.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "io/child_process/child_process.h"
#include "io/terrain_files/gdal_session.h"
#include "io/terrain_files/raster/read_raster.h"
#include "io/terrain_files/sandbox/filter.h"

namespace rodasolo::sandbox {
namespace {

// The parent enforces its limits when it is asked, by ending this process.
ResourceLimits LimitsOfParent(bool is_confined) {
  ResourceLimits limits = ResourceLimits::Unlimited();
  limits.terrain_node_policy = [](uint64_t count) {
    AskParent(Message::kCheckNodes, &count, sizeof count);
    return absl::OkStatus();
  };
  if (is_confined) return limits;
  limits.file_policy = [](const std::filesystem::path& path) {
    const int file = AskParent(Message::kOpen, path.c_str(), path.native().size());
    if (file < 0) return Invalid(" needs a file that cannot be read");
    close(file);
    return absl::OkStatus();
  };
  return limits;
}

// Gives up each piece once it is sent, so that the two processes never both hold a large grid.
void SendHeights(std::vector<double> heights) {
  constexpr size_t kPiece = 1 << 22;
  char* const bytes = reinterpret_cast<char*>(heights.data());
  const size_t size = heights.size() * sizeof(double);
  for (size_t done = 0; done < size;) {
    const size_t aligned = kPiece - reinterpret_cast<uintptr_t>(bytes + done) % kPiece;
    const size_t count = std::min(aligned, size - done);
    SendToParent(bytes + done, count);
    if (count == kPiece) madvise(bytes + done, count, MADV_DONTNEED);
    done += count;
  }
}

void DoJob(const Job& job, const ResourceLimits& limits) {
  absl::StatusOr<Elevation> read = ReadRaster(job.path, job.options, /*with_gdal=*/true, limits);
  Result result{static_cast<int>(read.status().code()), std::string(read.status().message())};
  if (read.ok()) result.elevation = *std::move(read);
  const std::string bytes = Archive::Write(result);
  const Header header{Message::kResult, bytes.size()};
  SendToParent(&header, sizeof header);
  SendToParent(bytes.data(), bytes.size());
  SendHeights(std::move(result.elevation.grid.heights));
}

// Returns whether the process is confined. If it is not, it keeps only drivers that open no
// connection, and that list the files that they read.
bool RegisterDrivers() {
  const GdalSession session;
  // A driver may be a plug-in, which cannot be loaded later.
  GDALAllRegister();
  const bool is_confined = ConfineThisProcess();
  static constexpr auto kTrusted =
      std::to_array<std::string_view>({"GTiff", "AAIGrid", "ISIS3", "PDS", "PDS4", "PNG", "MEM"});
  for (int i = GDALGetDriverCount() - 1; i >= 0; --i) {
    GDALDriverH driver = GDALGetDriver(i);
    const std::string_view name = GDALGetDriverShortName(driver);
    // A VRT is a program over other files, which neither a client nor a snapshot would bring.
    if (is_confined ? name == "VRT" : std::ranges::count(kTrusted, name) == 0) {
      GDALDeregisterDriver(driver);
    }
  }
  return is_confined;
}

}  // namespace

void RunReader() {
  // Libraries look for settings in the working folder. In this one, they find none.
  if (chdir("/proc") != 0) _exit(1);
  const ResourceLimits limits = LimitsOfParent(RegisterDrivers());
  for (;;) DoJob(Archive::Read<Job>(ReceiveTextFromParent()), limits);
}

}  // namespace rodasolo::sandbox
