#include "tools/rig/lab_sheet.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/scenario/text.h"
#include "io/table/cell.h"
#include "io/table/csv_reader.h"

namespace rodasolo {
namespace {

struct LabColumn {
  size_t index = 0;
  std::string name;  // As written.
  Heading heading;
};

struct LabSheet {
  CsvRecord header;
  std::vector<LabColumn> columns;
  std::vector<CsvRecord> rows;
};

std::vector<LabColumn> ColumnsOf(const CsvRecord& row, std::span<const Measure> wanted) {
  std::vector<LabColumn> columns;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::optional<Heading> heading = ReadHeading(row.cells[i]);
    if (heading && std::ranges::count(wanted, heading->measure) > 0) {
      columns.push_back({i, row.cells[i], *heading});
    }
  }
  return columns;
}

// The header is the first row that names the slip and a reading, under any separator.
std::optional<LabSheet> FindSheet(const std::string& text, std::span<const Measure> readings,
                                  std::span<const Measure> conditions) {
  std::vector<Measure> wanted = {Measure::kSlip};
  wanted.insert(wanted.end(), readings.begin(), readings.end());
  wanted.insert(wanted.end(), conditions.begin(), conditions.end());
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    const std::vector<CsvRecord> rows = ParseCsv(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const std::vector<LabColumn> columns = ColumnsOf(*row, wanted);
      bool has_slip = false;
      bool has_reading = false;
      for (const LabColumn& column : columns) {
        has_slip |= column.heading.measure == Measure::kSlip;
        has_reading |= std::ranges::count(readings, column.heading.measure) > 0;
      }
      if (has_slip && has_reading) return LabSheet{*row, columns, {row + 1, rows.end()}};
    }
  }
  return std::nullopt;
}

std::string CellOf(const CsvRecord& row, const LabColumn& column) {
  return column.index < row.cells.size() ? row.cells[column.index] : "";
}

class SheetReader {
 public:
  SheetReader(LabSheet sheet, const std::string& file) : sheet_(std::move(sheet)), file_(file) {}

  absl::StatusOr<SheetValues> Read() {
    TakeUnitsRow();
    RODASOLO_RETURN_IF_ERROR(CheckColumns());
    std::erase_if(sheet_.rows, [this](const CsvRecord& row) { return !IsData(row); });
    FindDecimalMark();
    FindPercent();
    for (const CsvRecord& row : sheet_.rows) {
      RODASOLO_RETURN_IF_ERROR(Prefixed(ReadRow(row), Place(row.line)));
    }
    out_.place = Place(sheet_.header.line);
    for (const LabColumn& column : sheet_.columns) {
      out_.over_load[static_cast<int>(column.heading.measure)] = column.heading.over_load;
    }
    return std::move(out_);
  }

 private:
  std::string Place(int line) const { return absl::StrCat(file_, ":", line, ": "); }

  LabColumn& Slips() {
    return *std::ranges::find(sheet_.columns, Measure::kSlip,
                              [](const LabColumn& column) { return column.heading.measure; });
  }

  static bool HasNumber(const std::string& cell) {
    return ParseQuantity(cell, '.') || ParseQuantity(cell, ',');
  }

  void TakeUnitsRow() {
    if (sheet_.rows.empty()) return;
    const CsvRecord& row = sheet_.rows.front();
    const auto is_unit = [&](const LabColumn& column) {
      return !HasNumber(CellOf(row, column)) && UnitFactor(column.heading, CellOf(row, column));
    };
    if (!std::ranges::all_of(sheet_.columns, is_unit)) return;
    for (LabColumn& column : sheet_.columns) {
      if (column.heading.unit.empty() && !IsMissing(CellOf(row, column))) {
        column.heading.unit = CellOf(row, column);
      }
    }
    sheet_.rows.erase(sheet_.rows.begin());
  }

  absl::Status CheckColumns() {
    // A force is the same reading as its share of the load.
    const std::vector<LabColumn> all = sheet_.columns;
    std::erase_if(sheet_.columns, [&](const LabColumn& column) {
      return column.heading.over_load && std::ranges::any_of(all, [&](const LabColumn& other) {
               return other.heading.measure == column.heading.measure && !other.heading.over_load;
             });
    });
    const std::string place = Place(sheet_.header.line);
    std::array<const LabColumn*, kMeasures> seen = {};
    for (const LabColumn& column : sheet_.columns) {
      const Heading& heading = column.heading;
      if (const LabColumn* other =
              std::exchange(seen[static_cast<int>(heading.measure)], &column)) {
        return Invalid(place, "columns ", Quoted(other->name), " and ", Quoted(column.name),
                       " both give ", NameOf(heading.measure), "; rename or remove one");
      }
      if (!UnitFactor(heading, heading.unit)) {
        return Invalid(place, "column ", Quoted(column.name),
                       " has a unit that is not known; convert it to SI, and name it ",
                       NameOf(heading.measure));
      }
      if (heading.measure == Measure::kSlipAngle && heading.unit.empty()) {
        return Invalid(place, "column ", Quoted(column.name),
                       " has no unit; name it slip_angle_deg or slip_angle_rad");
      }
    }
    return absl::OkStatus();
  }

  // Comments, repeated headers, totals and footnotes are not data.
  bool IsData(const CsvRecord& row) {
    if (row.cells[0].starts_with('#') && !IsMissing(row.cells[0])) return false;
    if (row.cells == sheet_.header.cells) return false;
    const std::string slip = CellOf(row, Slips());
    // A slip that starts like a number is a mistyped one.
    if (HasNumber(slip) || slip.find_first_of("0123456789") < 2) return true;
    out_.warnings.push_back(absl::StrCat(Place(row.line), "left out, since its slip is ",
                                         slip.empty() ? "empty" : Quoted(slip)));
    return false;
  }

  // Where no number settles it, as with "1,234" alone, a mark is taken to be decimal.
  void FindDecimalMark() {
    for (const CsvRecord& row : sheet_.rows) {
      for (const LabColumn& column : sheet_.columns) {
        const std::string cell = CellOf(row, column);
        if (const std::optional<char> mark = DecimalMarkOf(cell)) {
          decimal_mark_ = *mark;
          return;
        }
        if (cell.find(',') != std::string::npos) decimal_mark_ = ',';
      }
    }
  }

  void FindPercent() {
    LabColumn& slips = Slips();
    if (!slips.heading.unit.empty()) return;
    int within = 0;
    int beyond = 0;
    for (const CsvRecord& row : sheet_.rows) {
      const std::optional<Quantity> slip = ParseQuantity(CellOf(row, slips), decimal_mark_);
      if (!slip || !slip->unit.empty() || slip->value == 0) continue;
      ++(std::abs(slip->value) > 1 + kSlipNoise ? beyond : within);
    }
    // One stray value among fractions is an error, and no reason to shrink all the others.
    if (beyond == 0 || beyond < within) return;
    slips.heading.unit += '%';
    out_.warnings.push_back(Place(sheet_.header.line) +
                            "the slips pass 1, so they are read as percent");
  }

  absl::StatusOr<std::optional<double>> ValueOf(const CsvRecord& row,
                                                const LabColumn& column) const {
    const std::string cell = CellOf(row, column);
    if (IsMissing(cell)) return std::nullopt;
    const std::optional<Quantity> quantity = ParseQuantity(cell, decimal_mark_);
    const std::optional<double> factor =
        quantity ? UnitFactor(column.heading,
                              quantity->unit.empty() ? column.heading.unit : quantity->unit)
                 : std::nullopt;
    if (factor) return quantity->value * *factor;
    return Invalid(column.name, " is ", Quoted(cell), "; it must be a number, with \"",
                   std::string(1, decimal_mark_), "\" as its decimal mark, or empty");
  }

  absl::Status ReadRow(const CsvRecord& row) {
    const std::span<const std::string> cells = row.cells;
    const size_t named = sheet_.header.cells.size();
    if (cells.size() > named && std::ranges::any_of(cells.subspan(named), HasNumber)) {
      return Invalid("the row has ", cells.size(), " cells, and the header ", named,
                     "; if commas are decimal marks, save the file with semicolons between cells");
    }
    std::array<std::optional<double>, kMeasures> values;
    for (const LabColumn& column : sheet_.columns) {
      RODASOLO_ASSIGN_OR_RETURN(values[static_cast<int>(column.heading.measure)],
                                ValueOf(row, column));
    }
    out_.rows.push_back({Place(row.line), values});
    return absl::OkStatus();
  }

  LabSheet sheet_;
  const std::string& file_;
  char decimal_mark_ = '.';
  SheetValues out_;
};

}  // namespace

absl::StatusOr<SheetValues> ReadSheet(const std::string& bytes, const std::string& file,
                                      std::span<const Measure> readings,
                                      std::span<const Measure> conditions) {
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) return Prefixed(text.status(), file, ": ");
  std::optional<LabSheet> sheet = FindSheet(*text, readings, conditions);
  if (sheet) return SheetReader(*std::move(sheet), file).Read();
  std::vector<std::string> names;
  for (const Measure reading : readings) names.emplace_back(NameOf(reading));
  return Invalid(file, ": no row names the columns; the header needs slip, and ",
                 names.size() > 1 ? "one or more of " : "", absl::StrJoin(names, ", "));
}

}  // namespace rodasolo
