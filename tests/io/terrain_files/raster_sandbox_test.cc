// No raster reaches the network or leaves its folder. Every file and port here is the test's own.
#include <netinet/in.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "absl/strings/substitute.h"
#include "io/child_process/child_process.h"
#include "io/terrain_files/raster_files.h"

namespace rodasolo::test {
namespace {

absl::StatusOr<Elevation> ReadInside(const std::string& name, const std::string& text) {
  return ReadElevation(WriteTempFile("inside/" + name, text), {}, kNoLimits);
}

// Headers of 2 × 2 bytes, whose pixels are in the file $0.
constexpr auto kPointingHeaders = std::to_array<std::pair<const char*, const char*>>({
    {"a.lbl",
     "PDS_VERSION_ID = PDS3\nRECORD_TYPE = FIXED_LENGTH\nRECORD_BYTES = 2\n^IMAGE = \"$0\"\n"
     "OBJECT = IMAGE\nLINES = 2\nLINE_SAMPLES = 2\nSAMPLE_TYPE = UNSIGNED_INTEGER\n"
     "SAMPLE_BITS = 8\nEND_OBJECT = IMAGE\nEND\n"},
    {"b.ers",
     "DatasetHeader Begin\nVersion = \"6.0\"\nDataSetType = ERStorage\nDataType = Raster\n"
     "DataFile = \"$0\"\nRasterInfo Begin\nCellType = Unsigned8BitInteger\nNrOfLines = 2\n"
     "NrOfCellsPerLine = 2\nNrOfBands = 1\nRasterInfo End\nDatasetHeader End\n"},
    {"c.mrf",
     "<MRF_META><Raster><Size x='2' y='2' c='1'/><PageSize x='2' y='2' c='1'/><Compression>NONE"
     "</Compression><DataFile>$0</DataFile></Raster></MRF_META>"},
});

TEST(RasterSandbox, AHeaderReadsPixelsOnlyFromItsOwnFolder) {
  const std::filesystem::path inside = WriteTempFile("inside/sub/pixels.bin", "\1\2\3\4");
  const std::filesystem::path outside = WriteTempFile("outside/pixels.bin", "\1\2\3\4");
  const std::filesystem::path folder = inside.parent_path().parent_path();
  std::filesystem::create_symlink(outside, folder / "link.bin");
  std::filesystem::create_directory_symlink(outside.parent_path(), folder / "door");
  WriteTempFile("inside/c.idx", std::string(15, '\0') + '\4');
  ResourceLimits only_inside = kNoLimits;
  only_inside.file_policy = nullptr;
  only_inside.AllowFolder(folder);
  for (const auto& pointing : kPointingHeaders) {
    const char* name = pointing.first;
    const char* header = pointing.second;
    SCOPED_TRACE(name);
    // MRF takes a name with a folder to start at the working folder.
    const std::string start = name == std::string("c.mrf") ? folder.string() + "/" : "";
    EXPECT_THAT(
        Must(ReadInside(name, absl::Substitute(header, start + "sub/pixels.bin"))).grid.heights,
        testing::ElementsAre(3, 4, 1, 2));
    const auto read = [&](const std::string& path, const ResourceLimits& limits) {
      const std::string text = absl::Substitute(header, start + path);
      return ReadElevation(WriteTempFile(absl::StrCat("inside/", name), text), {}, limits).status();
    };
    EXPECT_TRUE(absl::IsPermissionDenied(read("../outside/pixels.bin", kNoLimits)));
    for (const char* link : {"link.bin", "door/pixels.bin"}) {
      EXPECT_EQ(read(link, kNoLimits), absl::OkStatus());
      EXPECT_TRUE(absl::IsPermissionDenied(read(link, only_inside))) << link;
    }
  }
}

TEST(RasterSandbox, AFolderOfLinksIsReadAsFarAsTheLimitsAllow) {
  const std::filesystem::path image = WriteRaster("store/a.img", {.driver = "ENVI"});
  const std::filesystem::path header = std::filesystem::path(image).replace_extension("hdr");
  const std::filesystem::path links = WriteTempFile("links/notes", "").parent_path();
  std::filesystem::create_symlink(image, links / "a.img");
  std::filesystem::create_symlink(header, links / "a.hdr");
  ExpectTheUsualGrid(Must(Load(links / "a.img")));
  ResourceLimits limits = kNoLimits;
  limits.file_policy = [](const std::filesystem::path& path) {
    return path.extension() == ".hdr" ? absl::PermissionDeniedError("is secret") : absl::OkStatus();
  };
  EXPECT_THAT(ReadElevation(links / "a.img", {}, limits),
              FailsWith("a.hdr, a file that is secret"));
}

TEST(RasterSandbox, ACoordinateSystemCannotReadAFileOfDefinitions) {
  const auto cell_with = [](const std::string& folder) {
    const std::string init =
        WriteTempFile(folder + "/init", "<1> +proj=utm +zone=12 +ellps=WGS84 +units=km <>\n");
    WriteTempFile("inside/p.png.aux.xml",
                  "<PAMDataset><SRS>+init=" + init +
                      ":1</SRS><GeoTransform>500, 1, 0, 9, 0, -1</GeoTransform></PAMDataset>");
    return Must(ReadElevation(WriteTempFile("inside/notes", "").replace_filename("p.png"), {},
                              kNoLimits))
        .grid.cell.x();
  };
  WriteRaster("inside/p.png", {.driver = "PNG", .type = GDT_Byte, .map = {}});
  EXPECT_EQ(cell_with("inside"), 1000);
  EXPECT_EQ(cell_with("outside"), 1);
}

TEST(RasterSandbox, NoFileOpensAConnection) {
  const int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(listen(listener, 16), 0);
  getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size);
  const std::string url = absl::StrCat("http://127.0.0.1:", ntohs(address.sin_port), "/a");

  // This service would give zeros for the tiles that it cannot fetch.
  EXPECT_THAT(
      ReadInside("tiles.xml", "<GDAL_WMS><Service name='TMS'><ServerUrl>" + url +
                                  "/${z}/${x}/${y}.png</ServerUrl></Service><DataWindow>"
                                  "<UpperLeftX>0</UpperLeftX><UpperLeftY>9</UpperLeftY>"
                                  "<LowerRightX>9</LowerRightX><LowerRightY>0</LowerRightY>"
                                  "<TileLevel>0</TileLevel></DataWindow><BandsCount>1"
                                  "</BandsCount><Timeout>1</Timeout><ZeroBlockOnServerException>"
                                  "true</ZeroBlockOnServerException></GDAL_WMS>"),
      FailsWith("network"));
  EXPECT_THAT(ReadInside("wmts.xml", "<GDAL_WMTS><GetCapabilitiesUrl>" + url +
                                         "</GetCapabilitiesUrl><Timeout>1</Timeout></GDAL_WMTS>"),
              FailsWith("network"));
  EXPECT_FALSE(
      ReadInside("far.mrf", absl::Substitute(kPointingHeaders[2].second, "/vsicurl/" + url)).ok());
  EXPECT_LT(accept(listener, nullptr, nullptr), 0);
  close(listener);
}

TEST(RasterSandbox, ReadsThatRunTogetherOrAreCancelledLeaveTheNextOneWorking) {
  const std::string file = WriteRaster("shared.tif", {});
  std::stop_source stop;
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(
      ReadElevation(file, {}, ResourceLimits::Unlimited(stop.get_token())).status()));
  const auto read = [&] {
    for (int i = 0; i < 3; ++i) ExpectTheUsualGrid(Must(Load(file)));
  };
  std::jthread(read).join();
  const std::jthread other(read);
  read();
}

TEST(RasterSandbox, AnIdleReaderThatHasDiedIsReplaced) {
  const std::string file = WriteRaster("shared.tif", {});
  // A reader that fails is not kept, so the next one is this thread's only child.
  EXPECT_FALSE(ReadInside("damaged.tif", "II*").ok());
  ExpectTheUsualGrid(Must(Load(file)));
  pid_t reader = 0;
  if (!(std::ifstream("/proc/thread-self/children") >> reader))
    GTEST_SKIP() << "no list of children";
  kill(reader, SIGKILL);
  siginfo_t ended{};
  waitid(P_PID, reader, &ended, WEXITED | WNOWAIT);
  ExpectTheUsualGrid(Must(Load(file)));
}

TEST(RasterSandbox, ASidecarThatCannotBeOpenedIsAnError) {
  const std::string file = WriteRaster("busy/a.png", {.driver = "PNG", .type = GDT_Byte});
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  ResourceLimits limits = kNoLimits;
  limits.file_policy = [&](const std::filesystem::path& path) {
    const rlimit none{0, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, path.filename() == "a.png.aux.xml" ? &none : &usual);
    return absl::OkStatus();
  };
  const absl::StatusOr<Elevation> read = ReadElevation(file, {}, limits);
  setrlimit(RLIMIT_NOFILE, &usual);
  EXPECT_THAT(read, FailsWith("a.png.aux.xml, which cannot be opened"));
}

TEST(RasterSandbox, AMissingDatabaseOfProjectionsGetsAWarning) {
  const std::string file = WriteRaster("ease.tif", {.system = "EPSG:6933"});
  ExpectTheUsualGrid(Must(Load(WriteRaster("shared.tif", {}))));
  const char* usual = std::getenv("PROJ_DATA");
  if (usual != nullptr) GTEST_SKIP() << "PROJ_DATA is set";
  // Each failure ends the idle reader, which has the earlier variables.
  EXPECT_FALSE(ReadInside("damaged.tif", "II*").ok());
  setenv("PROJ_DATA", "/absent", 1);
  const absl::StatusOr<Elevation> read = ReadElevation(file, {}, kNoLimits);
  unsetenv("PROJ_DATA");
  EXPECT_FALSE(ReadInside("damaged.tif", "II*").ok());
  EXPECT_THAT(Must(read).warnings, testing::ElementsAre(testing::HasSubstr("proj.db")));
}

[[gnu::constructor]] void SpinIfChild() {
  if (!BecomeChild("spinning")) return;
  // ThreadSanitizer delivers a signal only at an atomic operation or a library's call.
  for (const std::atomic<bool> is_busy = true; is_busy;) continue;
}

TEST(ChildProcess, ABusyOneIsStoppedAtItsBudgetAndEndsWithItsParent) {
  const auto child = Must(ChildProcess::Start("spinning"));
  char byte = 0;
  EXPECT_THAT(child->Receive(&byte, 1, {.bytes = UINT64_MAX, .seconds = 0.05}, kNoLimits),
              FailsWith("takes far longer"));
  EXPECT_THAT(child->Receive(&byte, 1, {.bytes = 1, .seconds = 60}, kNoLimits),
              FailsWith("far more memory"));
  shutdown(child->socket(), SHUT_WR);
  EXPECT_EQ(child->Receive(&byte, 1, {.bytes = UINT64_MAX, .seconds = 60}, kNoLimits),
            ChildProcess::Crashed());
}

}  // namespace
}  // namespace rodasolo::test
