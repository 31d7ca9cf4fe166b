#include "io/terrain_files/raster/binary_array.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <fstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "base/math.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

struct ArrayLayout {
  int64_t start = 0;  // Bytes.
  int64_t columns = 0;
  int64_t rows = 0;
  char kind = 'u';  // NumPy's letter: u, i, f or b.
  int bytes = 2;    // Of a value.
  bool is_big_endian = false;
  bool is_by_column = false;
};

double DecodeValue(const char* bytes, const ArrayLayout& layout) {
  uint64_t bits = 0;
  for (int i = 0; i < layout.bytes; ++i) {
    bits = bits << 8 | static_cast<uint8_t>(bytes[layout.is_big_endian ? i : layout.bytes - 1 - i]);
  }
  if (layout.kind == 'i') {
    const int spare = 64 - 8 * layout.bytes;
    return static_cast<double>(static_cast<int64_t>(bits << spare) >> spare);
  }
  if (layout.kind != 'f') return static_cast<double>(bits);
  if (layout.bytes == 2)
    return static_cast<float>(std::bit_cast<Eigen::half>(static_cast<uint16_t>(bits)));
  if (layout.bytes == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

absl::StatusOr<HeightGrid> ReadArray(const std::string& path, const ArrayLayout& layout,
                                     const PixelWindow& window, const ResourceLimits& limits) {
  HeightGrid pixels = BlankPixels(window);
  // The file is a series of runs, each of which is a row or a column.
  const bool by_column = layout.is_by_column;
  const int64_t runs = by_column ? window.columns : window.rows;
  const int64_t length = by_column ? window.rows : window.columns;
  std::ifstream file(path, std::ios::binary);
  std::string bytes(length * layout.bytes, '\0');
  for (int64_t run = 0; run < runs; ++run) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckCancelled(), " "));
    const int64_t first = by_column ? (window.column + run) * layout.rows + window.row
                                    : (window.row + run) * layout.columns + window.column;
    if (!file.seekg(layout.start + first * layout.bytes).read(bytes.data(), std::ssize(bytes))) {
      return Invalid(" is cut short");
    }
    for (int64_t i = 0; i < length; ++i) {
      pixels.heights[by_column ? i * window.columns + run : run * window.columns + i] =
          DecodeValue(&bytes[i * layout.bytes], layout);
    }
  }
  return pixels;
}

Raster RasterOfArray(const std::string& path, std::string format, const ArrayLayout& layout,
                     const ResourceLimits& limits) {
  return {.format = std::move(format),
          .columns = layout.columns,
          .rows = layout.rows,
          .is_float32 = layout.kind == 'f' && layout.bytes == 4,
          .is_unsigned = layout.kind == 'u',
          .read = [path, layout, &limits](const PixelWindow& window) {
            return ReadArray(path, layout, window, limits);
          }};
}

int64_t BytesInFile(const std::string& path) {
  std::error_code error;
  return static_cast<int64_t>(std::filesystem::file_size(path, error));
}

// The text between `before` and the next `end`, or "".
std::string TextAfter(const std::string& header, const std::string& before, char end) {
  const size_t found = header.find(before);
  if (found == std::string::npos) return "";
  const size_t start = found + before.size();
  return header.substr(start, header.find(end, start) - start);
}

// The header is a Python dictionary, as numpy.lib.format describes.
absl::StatusOr<ArrayLayout> ParseNumpyHeader(std::string header) {
  std::erase(header, ' ');
  std::ranges::replace(header, '"', '\'');
  ArrayLayout layout{.is_by_column = header.find("'fortran_order':True") != std::string::npos};
  const std::string type = TextAfter(header, "'descr':'", '\'');
  static constexpr auto kTypes = std::to_array<std::string_view>(
      {"b1", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"});
  if (type.empty() || std::ranges::count(kTypes, type.substr(1)) == 0) {
    return Invalid(" holds ", type.empty() ? "records" : "the type " + Quoted(type),
                   "; save an array of integers or floats, such as a.astype(float)");
  }
  layout.is_big_endian = type[0] == '>';
  layout.kind = type[1];
  layout.bytes = type[2] - '0';

  std::string shape = TextAfter(header, "'shape':(", ')');
  std::erase(shape, 'L');  // Python 2 marks long integers.
  std::vector<int32_t> sides;
  for (const auto side : absl::StrSplit(shape, ',', absl::SkipEmpty())) {
    if (!absl::SimpleAtoi(side, &sides.emplace_back())) sides.back() = 0;
  }
  // A single band may have an axis of its own.
  if (sides.size() == 3 && sides.back() == 1) sides.pop_back();
  if (sides.size() == 3 && sides.front() == 1) sides.erase(sides.begin());
  if (sides.size() != 2 || sides[0] < 1 || sides[1] < 1) {
    return Invalid(" has the shape ", Quoted(shape), "; save an array of rows × columns");
  }
  layout.rows = sides[0];
  layout.columns = sides[1];
  return layout;
}

// Ground is smooth, so in the wrong byte order its values jump. The high bytes must vary, or else
// they may be the empty low bytes of an 8-bit picture.
bool LooksBigEndian(const std::string& path, int64_t size) {
  std::vector<uint8_t> bytes(std::min<int64_t>(size, 1 << 16));
  std::ifstream(path, std::ios::binary)
      .seekg((size - std::ssize(bytes)) / 4 * 2)
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  int64_t little = 0;
  int64_t big = 0;
  bool first_varies = false;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const int first = bytes[i] - bytes[i - 2];
    const int second = bytes[i + 1] - bytes[i - 1];
    little += std::abs(first + 256 * second);
    big += std::abs(256 * first + second);
    first_varies = first_varies || first != 0;
  }
  return first_varies && little > 8 * big;
}

std::optional<int64_t> SideOfSquare(int64_t bytes, int bytes_per_value) {
  const int64_t side = std::llround(std::sqrt(static_cast<double>(bytes) / bytes_per_value));
  return side * side * bytes_per_value == bytes ? std::optional(side) : std::nullopt;
}

}  // namespace

absl::StatusOr<Raster> OpenNumpyArray(const std::string& path, const ResourceLimits& limits) {
  std::string start(1 << 12, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (!start.starts_with("\x93NUMPY")) {
    return Invalid(" is not a NumPy array; write it with numpy.save");
  }
  // The major version is followed by the minor one, and by the header's length.
  const int length_bytes = start[6] == 1 ? 2 : 4;
  const auto length = static_cast<int64_t>(DecodeValue(&start[8], {.bytes = length_bytes}));
  RODASOLO_ASSIGN_OR_RETURN(ArrayLayout layout,
                            ParseNumpyHeader(start.substr(8 + length_bytes, length)));
  layout.start = 8 + length_bytes + length;
  const int64_t values = std::max<int64_t>(BytesInFile(path) - layout.start, 0) / layout.bytes;
  if (values != layout.columns * layout.rows) {
    return Invalid(" has ", values, " values for ", layout.columns * layout.rows,
                   " cells; save it again");
  }
  return RasterOfArray(path, "NumPy array", layout, limits);
}

absl::StatusOr<Raster> OpenRawArray(const std::string& path, std::optional<int64_t> columns,
                                    const ResourceLimits& limits,
                                    std::vector<std::string>& warnings) {
  const int64_t size = BytesInFile(path);
  const std::string extension = RasterExtension(path);
  ArrayLayout layout;
  if (extension == ".r32") layout = {.kind = 'f', .bytes = 4};
  // Twice a square is never a square, so a file of 16 bits cannot pass for one of 8.
  if (extension == ".raw" && !columns && SideOfSquare(size, 1)) {
    layout.bytes = 1;
    warnings.emplace_back(
        " was read as a square of 8-bit values; name it .r32 if it holds floats, or give its "
        "columns if it holds 16-bit values");
  }
  if (!columns) columns = SideOfSquare(size, layout.bytes);
  if (!columns || size % (*columns * layout.bytes) != 0) {
    return Invalid(" has ", size, " bytes, which are not ",
                   columns ? absl::StrCat("whole rows of ", *columns) : "a square of", " ",
                   8 * layout.bytes, "-bit values; give its columns, the values in one row");
  }
  layout.columns = *columns;
  layout.rows = size / layout.bytes / layout.columns;
  if (layout.bytes == 2 && LooksBigEndian(path, size)) {
    layout.is_big_endian = true;
    warnings.emplace_back(" was read as big-endian, since only that makes its heights smooth");
  }
  return RasterOfArray(path, absl::StrCat("Raw ", 8 * layout.bytes, "-bit"), layout, limits);
}

}  // namespace rodasolo
