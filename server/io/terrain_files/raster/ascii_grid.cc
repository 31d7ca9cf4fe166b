#include "io/terrain_files/raster/ascii_grid.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/terrain_files/raster/text_cells.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

bool IsHeaderLine(const std::vector<std::string_view>& cells) {
  constexpr size_t kMaxWords = 2;
  return cells.size() <= kMaxWords && !cells[0].empty() && absl::ascii_isalpha(cells[0][0]) &&
         !NumberInCell(cells[0]);
}

// GDAL ignores the multiplier of a GRASS grid, and takes its `null: *` for a no-data value of 0.
void ReadGrassKey(const std::string& line, std::optional<double>& nodata, double& multiplier) {
  std::pair<std::string, std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 1));
  auto& [key, text] = parts;
  absl::StripAsciiWhitespace(&key);
  absl::StripAsciiWhitespace(&text);
  if (absl::EqualsIgnoreCase(key, "null")) nodata = NumberInCell(text);
  if (absl::EqualsIgnoreCase(key, "multiplier")) multiplier = NumberInCell(text).value_or(NAN);
}

// Rows may be wrapped over lines in any way. But if there is a line for each row, each must be
// whole.
class RowLengths {
 public:
  explicit RowLengths(const GridBody& body) : body_(body) {}

  void Add(int64_t line, int64_t count) {
    ++lines_;
    values_ += count;
    if (count == body_.columns || odd_line_ != 0) return;
    odd_line_ = line;
    odd_count_ = count;
  }

  absl::Status Check() const {
    const int64_t cells = body_.columns * body_.rows;
    const bool is_ragged = lines_ == body_.rows && odd_line_ != 0;
    const bool is_transposed = lines_ == body_.columns && odd_line_ != 0 &&
                               odd_count_ == body_.rows && body_.columns % body_.rows != 0;
    if (values_ == cells && !is_ragged && !is_transposed) return absl::OkStatus();
    return Invalid(
        " has ", values_, " values for ", cells, " cells (", body_.columns, " columns × ",
        body_.rows, " rows)",
        odd_line_ == 0 ? "" : absl::StrCat(", with ", odd_count_, " on line ", odd_line_),
        "; fix its header or its rows");
  }

  int64_t values() const { return values_; }

 private:
  const GridBody& body_;
  int64_t lines_ = 0;
  int64_t values_ = 0;
  int64_t odd_line_ = 0;
  int64_t odd_count_ = 0;
};

absl::StatusOr<std::map<std::string, double>> ReadEsriHeader(const std::string& path,
                                                             const ResourceLimits& limits) {
  constexpr size_t kMaxKeys = 100;
  RODASOLO_ASSIGN_OR_RETURN(GridLines lines, GridLines::Open(path, limits));
  std::map<std::string, double> header;
  std::vector<std::string_view> cells;
  for (std::string line; header.size() < kMaxKeys;) {
    RODASOLO_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    SplitCells(line, ' ', cells);
    if (!more || !IsHeaderLine(cells)) break;
    const std::string key = absl::AsciiStrToLower(std::string(cells[0]));
    const std::optional<double> value = cells.size() == 2 ? NumberInCell(cells[1]) : std::nullopt;
    if (!value && key != "byteorder") {
      return Invalid(" has ", Quoted(line), " on line ", lines.number(),
                     "; a line of its header is a key and a number");
    }
    header[key] = value.value_or(0);
  }
  return header;
}

}  // namespace

absl::StatusOr<HeightGrid> ReadGridBody(const std::string& path, const GridBody& body,
                                        const PixelWindow& window, const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(GridLines lines, GridLines::Open(path, limits));
  HeightGrid pixels = BlankPixels(window);
  RowLengths lengths(body);
  CellReader reader;
  std::optional<double> nodata = body.nodata;
  double multiplier = 1;
  std::vector<std::string_view> cells;
  for (std::string line;;) {
    RODASOLO_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more) break;
    SplitCells(line, ' ', cells);
    if (body.header_lines ? lines.number() <= *body.header_lines
                          : lengths.values() == 0 && IsHeaderLine(cells)) {
      ReadGrassKey(line, nodata, multiplier);
      continue;
    }
    int64_t index = lengths.values();
    for (const std::string_view cell : cells) {
      RODASOLO_ASSIGN_OR_RETURN(const double value, reader.Read(cell, lines.number()));
      const int64_t stored_row = index / body.columns;
      const int64_t column = index++ % body.columns - window.column;
      const int64_t row =
          (body.starts_in_south ? body.rows - 1 - stored_row : stored_row) - window.row;
      if (column < 0 || column >= window.columns || row < 0 || row >= window.rows) continue;
      pixels.heights[row * window.columns + column] = value == nodata ? NAN : value * multiplier;
    }
    lengths.Add(lines.number(), std::ssize(cells));
  }
  RODASOLO_RETURN_IF_ERROR(lengths.Check());
  RODASOLO_RETURN_IF_ERROR(reader.Finish());
  return pixels;
}

bool IsEsriGrid(const std::string& path) {
  std::string start(64, ' ');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  // This also drops a byte-order mark, and the zeros of UTF-16.
  std::erase_if(start, [](char c) { return !absl::ascii_isgraph(c); });
  return std::ranges::any_of(
      std::array{"ncols", "nrows", "xllc", "yllc", "cellsize", "nodata_value"},
      [&](const char* key) { return absl::StartsWithIgnoreCase(start, key); });
}

absl::StatusOr<Raster> OpenEsriGrid(const std::string& path, const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(auto header, ReadEsriHeader(path, limits));
  for (const char* key : {"ncols", "nrows"}) {
    const double count = header[key];
    if (!(count >= 1 && count <= INT32_MAX && count == std::floor(count))) {
      return Invalid(" needs a whole number above 0 for ", key, " in its header");
    }
  }
  if (header.contains("cellsize")) header["dx"] = header["dy"] = header["cellsize"];
  if (!header.contains("dx") || !header.contains("dy")) {
    return Invalid(" needs a cellsize in its header");
  }
  GridBody body{.columns = static_cast<int64_t>(header["ncols"]),
                .rows = static_cast<int64_t>(header["nrows"])};
  if (header.contains("nodata_value")) body.nodata = header["nodata_value"];
  const double dx = header["dx"];
  const double dy = header["dy"];
  const double west =
      header.contains("xllcenter") ? header["xllcenter"] - dx / 2 : header["xllcorner"];
  const double south =
      header.contains("yllcenter") ? header["yllcenter"] - dy / 2 : header["yllcorner"];
  return Raster{.format = "Arc/Info ASCII Grid",
                .columns = body.columns,
                .rows = body.rows,
                .transform = GeoTransform{west, dx, 0, south + header["nrows"] * dy, 0, -dy},
                .read = [path, body, &limits](const PixelWindow& window) {
                  return ReadGridBody(path, body, window, limits);
                }};
}

}  // namespace rodasolo
