// No raster reaches the network or leaves its folder. Every file and port here is the test's own.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "absl/strings/substitute.h"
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
  for (const auto& [name, header] : kPointingHeaders) {
    SCOPED_TRACE(name);
    // MRF takes a name with a folder to start at the working folder.
    const std::string start = name == std::string("c.mrf") ? folder.string() + "/" : "";
    EXPECT_THAT(
        Must(ReadInside(name, absl::Substitute(header, start + "sub/pixels.bin"))).grid.heights,
        testing::ElementsAre(3, 4, 1, 2));
    for (const char* path : {"../outside/pixels.bin", "link.bin", "door/pixels.bin"}) {
      const absl::Status status = ReadInside(name, absl::Substitute(header, start + path)).status();
      EXPECT_TRUE(absl::IsPermissionDenied(status)) << path << ": " << status;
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

}  // namespace
}  // namespace rodasolo::test
