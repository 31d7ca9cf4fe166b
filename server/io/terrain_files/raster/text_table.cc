#include "io/terrain_files/raster/text_table.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "base/error.h"
#include "io/terrain_files/raster/text_cells.h"

namespace rodasolo {
namespace {

using Cells = std::vector<std::string_view>;
using PointColumns = std::array<size_t, 3>;  // Of x, y and z.

struct NumberTable {
  size_t width = 0;
  std::vector<double> values;  // Row by row.
  std::vector<int64_t> lines;  // Of each row.
  bool has_named_points = false;
  bool is_in_degrees = false;

  size_t height() const { return lines.size(); }
  double At(size_t column, size_t row) const { return values[row * width + column]; }

  // Keeps `columns` columns from `first_column`, and the rows from `first_row`.
  void Crop(size_t first_column, size_t columns, size_t first_row) {
    size_t kept = 0;
    for (size_t row = first_row; row < height(); ++row) {
      for (size_t i = 0; i < columns; ++i) values[kept++] = At(first_column + i, row);
    }
    values.resize(kept);
    lines.erase(lines.begin(), lines.begin() + static_cast<ptrdiff_t>(first_row));
    width = columns;
  }
};

bool IsComment(const std::string& line) {
  // A spreadsheet's errors, such as #N/A and #DIV/0!, are cells.
  const std::string_view first = std::string_view(line).substr(0, line.find_first_of(",;| \t"));
  const bool is_error = first == "#N/A" || first.ends_with('!') || first.ends_with('?');
  return (line.starts_with('#') && !is_error) || line.starts_with("//");
}

// Of the first lines, the one with the most digits is a row of data.
absl::StatusOr<std::string> SampleRow(const std::string& path, const ResourceLimits& limits) {
  constexpr int kSampledLines = 40;
  RODASOLO_ASSIGN_OR_RETURN(GridLines lines, GridLines::Open(path, limits));
  const auto score = [](const std::string& text) {
    return std::ranges::count_if(text, absl::ascii_isdigit) -
           std::ranges::count_if(text, absl::ascii_isalpha);
  };
  std::string sample;
  std::string line;
  for (int i = 0; i < kSampledLines; i += IsComment(line) ? 0 : 1) {
    RODASOLO_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more) break;
    if (!IsComment(line) && (sample.empty() || score(line) > score(sample))) sample = line;
  }
  return sample;
}

char SeparatorOf(const std::string& row) {
  const auto has = [&](char c) { return row.find(c) != std::string::npos; };
  if (has(';')) return ';';
  if (has('|')) return '|';
  if (has('\t') && !has(' ')) return '\t';
  Cells words;
  SplitCells(row, ' ', words);
  const bool commas_are_decimal =
      words.size() > 1 && std::ranges::all_of(words, [](std::string_view word) {
        return !word.starts_with(',') && !word.ends_with(',') && NumberInCell(word);
      });
  return has(',') && !commas_are_decimal ? ',' : ' ';
}

// The column whose name, without a unit such as "(m)" or "_m", is one of these.
std::optional<size_t> FindColumn(const Cells& names,
                                 std::initializer_list<std::string_view> words) {
  for (size_t i = 0; i < names.size(); ++i) {
    std::string name = absl::AsciiStrToLower(std::string(names[i]));
    if (name.starts_with("point_")) name.erase(0, std::string_view("point_").size());
    name.erase(std::ranges::find_if_not(name, absl::ascii_isalpha), name.end());
    if (std::ranges::count(words, name) > 0) return i;
  }
  return std::nullopt;
}

// Takes the lines of a table in order.
class NumberTableBuilder {
 public:
  explicit NumberTableBuilder(size_t sample_width) : sample_width_(sample_width) {}

  absl::Status Add(const Cells& cells, int64_t line) {
    if (std::ranges::all_of(cells, &std::string_view::empty)) return absl::OkStatus();
    if (table_.lines.empty()) {
      if (ReadHeading(cells)) return absl::OkStatus();
      row_size_ = cells.size();
      table_.width = points_ ? points_->size() : row_size_;
      is_used_.resize(row_size_);
      starts_blank_ = cells[0].empty();
    }
    size_t size = cells.size();
    while (size > row_size_ && cells[size - 1].empty()) --size;
    const size_t needed = points_ ? std::ranges::max(*points_) + 1 : row_size_;
    if (size != row_size_ || size < needed) {
      return Invalid(" has ", size, " values on line ", line, ", but ",
                     size == row_size_ ? absl::StrCat("its heading has ", needed)
                                       : absl::StrCat(row_size_, " on line ", table_.lines[0]),
                     "; each row needs the same number");
    }
    for (size_t i = 0; i < table_.width; ++i) {
      const size_t column = points_ ? (*points_)[i] : i;
      RODASOLO_ASSIGN_OR_RETURN(table_.values.emplace_back(), reader_.Read(cells[column], line));
      if (!cells[column].empty()) is_used_[column] = true;
    }
    table_.lines.push_back(line);
    return absl::OkStatus();
  }

  // Spreadsheets write the empty columns on either side, and R writes the names of the rows.
  absl::StatusOr<NumberTable> Finish() {
    RODASOLO_RETURN_IF_ERROR(reader_.Finish());
    if (table_.lines.empty()) return Invalid(" has no row of numbers");
    if (points_) return std::move(table_);
    if (lacks_heights_) return Invalid(" has columns for x and y, but none named z or height");
    if (has_row_names_ && row_size_ > 1) is_used_[0] = false;
    size_t first = 0;
    size_t end = row_size_;
    while (first < end && !is_used_[first]) ++first;
    while (end > first && !is_used_[end - 1]) --end;
    table_.Crop(first, end - first, 0);
    return std::move(table_);
  }

  size_t bytes() const { return sizeof(double) * (table_.values.size() + table_.lines.size()); }
  bool starts_blank() const { return starts_blank_; }

 private:
  // A row of data with a stray word must not pass for a title.
  bool ReadHeading(const Cells& cells) {
    size_t words = 0;
    size_t numbers = 0;
    for (const std::string_view cell : cells) {
      if (!cell.empty()) ++(NumberInCell(cell) ? numbers : words);
    }
    const bool is_title = !points_ && words >= numbers && words + numbers != sample_width_;
    if (words == 0 || (numbers > 0 && !is_title)) return false;
    has_row_names_ = cells[0].empty() && words + 1 == sample_width_;
    const std::optional<size_t> longitude = FindColumn(cells, {"lon", "long", "lng", "longitude"});
    std::optional<size_t> x = FindColumn(cells, {"x", "e", "east", "easting"});
    std::optional<size_t> y = FindColumn(cells, {"y", "n", "north", "northing"});
    const bool is_in_degrees = !x || !y;
    if (is_in_degrees) {
      x = longitude;
      y = FindColumn(cells, {"lat", "latitude"});
    }
    const std::optional<size_t> z = FindColumn(
        cells, {"z", "h", "height", "elev", "elevation", "alt", "altitude", "value", "class"});
    lacks_heights_ = x && y && !z && sample_width_ != 3 && cells.size() == sample_width_;
    // Names with spaces do not line up with columns that spaces separate.
    if (x && y && z && cells.size() <= sample_width_) {
      points_ = {*x, *y, *z};
      table_.has_named_points = true;
      table_.is_in_degrees = is_in_degrees;
    }
    return true;
  }

  const size_t sample_width_;
  NumberTable table_;
  CellReader reader_;
  std::optional<PointColumns> points_;
  size_t row_size_ = 0;
  std::vector<bool> is_used_;
  bool has_row_names_ = false;
  bool lacks_heights_ = false;
  bool starts_blank_ = false;
};

struct GridAxis {
  double first = 0;
  double step = 0;
  int64_t count = 0;

  int64_t IndexOf(double coordinate) const { return std::llround((coordinate - first) / step); }
};

// Evenly spaced nodes that hold all the coordinates, which may have been rounded.
std::optional<GridAxis> FitAxis(std::vector<double> coordinates) {
  constexpr double kTolerance = 0.1;  // Of a step.
  if (coordinates.empty() ||
      !std::ranges::all_of(coordinates, [](double x) { return std::isfinite(x); })) {
    return std::nullopt;
  }
  std::ranges::sort(coordinates);
  const double range = coordinates.back() - coordinates.front();
  const auto is_same = [&](double a, double b) { return b - a <= 1e-7 * range; };
  coordinates.erase(std::unique(coordinates.begin(), coordinates.end(), is_same),
                    coordinates.end());
  if (coordinates.size() < 2) return std::nullopt;
  double least = range;
  for (size_t i = 1; i < coordinates.size(); ++i) {
    least = std::min(least, coordinates[i] - coordinates[i - 1]);
  }
  int64_t steps = 0;
  for (size_t i = 1; i < coordinates.size(); ++i) {
    steps += std::llround((coordinates[i] - coordinates[i - 1]) / least);
  }
  const GridAxis axis{coordinates.front(), range / static_cast<double>(steps), steps + 1};
  const bool is_even = std::ranges::all_of(coordinates, [&](double x) {
    return std::abs(std::remainder(x - axis.first, axis.step)) <= kTolerance * axis.step;
  });
  return is_even ? std::optional(axis) : std::nullopt;
}

std::vector<double> ColumnOf(const NumberTable& table, size_t column, size_t first_row = 0) {
  std::vector<double> values;
  for (size_t row = first_row; row < table.height(); ++row) values.push_back(table.At(column, row));
  return values;
}

// The first three columns are x, y and z. Returns nothing unless they fill that share of a grid.
std::optional<Raster> RasterOfPoints(const std::shared_ptr<const NumberTable>& table,
                                     double min_share) {
  const std::optional<GridAxis> x = FitAxis(ColumnOf(*table, 0));
  const std::optional<GridAxis> y = FitAxis(ColumnOf(*table, 1));
  if (!x || !y || static_cast<double>(table->height()) < min_share * x->count * y->count) {
    return std::nullopt;
  }
  const auto read = [table, x = *x,
                     y = *y](const PixelWindow& window) -> absl::StatusOr<HeightGrid> {
    HeightGrid pixels = BlankPixels(window);
    std::ranges::fill(pixels.heights, NAN);
    for (size_t i = 0; i < table->height(); ++i) {
      const int64_t column = x.IndexOf(table->At(0, i)) - window.column;
      const int64_t row = y.count - 1 - y.IndexOf(table->At(1, i)) - window.row;
      if (column < 0 || column >= window.columns || row < 0 || row >= window.rows) continue;
      double& height = pixels.heights[row * window.columns + column];
      if (!std::isnan(height) && height != table->At(2, i)) {
        return Invalid(" gives a second height for one point, on line ", table->lines[i]);
      }
      height = table->At(2, i);
    }
    return pixels;
  };
  const double north = y->first + (static_cast<double>(y->count) - 0.5) * y->step;
  return Raster{.format = "Table of points",
                .columns = x->count,
                .rows = y->count,
                .transform = GeoTransform{x->first - x->step / 2, x->step, 0, north, 0, -y->step},
                .is_in_degrees = table->is_in_degrees,
                .read = read};
}

// Under a blank corner, the first row and column may be coordinates or indices, as pandas writes.
void TakeAxes(NumberTable& table, Raster& raster, std::vector<std::string>& warnings) {
  if (table.width < 3 || table.height() < 3 || !std::isnan(table.At(0, 0))) return;
  const auto first_row = std::span(table.values).subspan(1, table.width - 1);
  const std::optional<GridAxis> x = FitAxis({first_row.begin(), first_row.end()});
  const std::optional<GridAxis> y = FitAxis(ColumnOf(table, 0, 1));
  if (!x || !y || x->count != std::ssize(first_row) || y->count + 1 != std::ssize(table.lines)) {
    return;
  }
  const double dx = std::copysign(x->step, table.At(2, 0) - table.At(1, 0));
  const double dy = std::copysign(y->step, table.At(0, 2) - table.At(0, 1));
  const bool is_plane = std::abs(table.At(1, 1) - table.At(0, 1) - dx) < 1e-6 * x->step &&
                        std::abs(table.At(1, 1) - table.At(1, 0) - dy) < 1e-6 * y->step;
  if (is_plane) return;
  const bool are_indices = dx == 1 && dy == 1 && x->first == y->first && x->first <= 1;
  if (!are_indices) {
    if (std::min(x->count, y->count) < 3) return;  // Any two numbers are evenly spaced.
    raster.transform = {table.At(1, 0) - dx / 2, dx, 0, table.At(0, 1) - dy / 2, 0, dy};
  }
  warnings.push_back(absl::StrCat(" has a blank corner, so its first row and column were taken as ",
                                  are_indices ? "labels" : "x and y"));
  table.Crop(1, table.width - 1, 1);
}

// pandas names the columns of an array 0, 1, 2 and so on.
void DropColumnNumbers(NumberTable& table, std::vector<std::string>& warnings) {
  if (table.width < 3 || table.height() < 3) return;
  bool next_row_is_alike = true;
  for (size_t i = 0; i < table.width; ++i) {
    if (table.At(i, 0) != static_cast<double>(i)) return;
    const double rise = table.At(i, 1) - table.At(i, 0);
    next_row_is_alike = next_row_is_alike && std::abs(rise - table.At(0, 1)) < 1e-6;
  }
  if (next_row_is_alike) return;
  warnings.push_back(absl::StrCat(" counts 0, 1, 2 on line ", table.lines[0],
                                  ", which was taken as the numbers of its columns"));
  table.Crop(0, table.width, 1);
}

}  // namespace

absl::StatusOr<Raster> OpenTextTable(const std::string& path, const ResourceLimits& limits,
                                     std::vector<std::string>& warnings) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string sample, SampleRow(path, limits));
  const char separator = SeparatorOf(sample);
  Cells cells;
  SplitCells(sample, separator, cells);
  NumberTableBuilder builder(cells.size());
  RODASOLO_ASSIGN_OR_RETURN(GridLines lines, GridLines::Open(path, limits));
  size_t checked_bytes = 1 << 20;
  for (std::string line;;) {
    RODASOLO_ASSIGN_OR_RETURN(const bool more, lines.Next(line));
    if (!more) break;
    if (IsComment(line)) continue;
    SplitCells(line, separator, cells);
    RODASOLO_RETURN_IF_ERROR(builder.Add(cells, lines.number()));
    if (builder.bytes() < checked_bytes) continue;
    checked_bytes = 2 * builder.bytes();
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckMemory(checked_bytes), " "));
  }
  RODASOLO_ASSIGN_OR_RETURN(NumberTable numbers, builder.Finish());
  const auto table = std::make_shared<NumberTable>(std::move(numbers));

  // A few rows of three numbers may be a matrix. Many such rows are points.
  constexpr size_t kMaxRowsOfThree = 8;
  constexpr double kMinShareOfGrid = 0.1;
  const bool must_be_points = table->has_named_points ||
                              (table->width >= 3 && RasterExtension(path) == ".xyz") ||
                              (table->width == 3 && table->height() > kMaxRowsOfThree);
  if (must_be_points || table->width == 3) {
    std::optional<Raster> raster = RasterOfPoints(table, must_be_points ? kMinShareOfGrid : 1);
    if (raster) return *std::move(raster);
  }
  if (must_be_points) {
    for (size_t i = 0; i < table->height(); ++i) {
      if (std::isfinite(table->At(0, i) + table->At(1, i))) continue;
      return Invalid(" has a point with no x or y on line ", table->lines[i]);
    }
    return Invalid(" has ", table->height(),
                   " points whose x and y are not on an evenly spaced grid; gdal_grid "
                   "interpolates scattered points to one");
  }
  Raster raster{.format = "Matrix of numbers"};
  if (builder.starts_blank()) TakeAxes(*table, raster, warnings);
  DropColumnNumbers(*table, warnings);
  raster.columns = static_cast<int64_t>(table->width);
  raster.rows = std::ssize(table->lines);
  raster.read = [table](const PixelWindow& window) {
    HeightGrid pixels = BlankPixels(window);
    for (int64_t i = 0; i < std::ssize(pixels.heights); ++i) {
      pixels.heights[i] =
          table->At(window.column + i % window.columns, window.row + i / window.columns);
    }
    return pixels;
  };
  return raster;
}

}  // namespace rodasolo
