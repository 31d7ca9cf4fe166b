#include "tools/rig/measurements/table.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/table/cell.h"
#include "io/table/csv_reader.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

struct RawColumn {
  size_t index = 0;
  std::string name;  // As written.
  ColumnHeader type;
};

struct RawTable {
  CsvRecord header;
  std::vector<RawColumn> columns;
  std::vector<CsvRecord> rows;
};

std::vector<RawColumn> ColumnsOf(const CsvRecord& row, std::span<const Measure> wanted) {
  std::vector<RawColumn> columns;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::optional<ColumnHeader> type = ParseColumnHeader(row.cells[i]);
    if (type && std::ranges::count(wanted, type->measure) > 0) {
      columns.push_back({i, row.cells[i], *type});
    }
  }
  return columns;
}

std::optional<RawTable> FindTable(const std::string& text, std::span<const Measure> readings,
                                  std::span<const Measure> conditions) {
  std::vector<Measure> wanted = {Measure::kSlip};
  wanted.insert(wanted.end(), readings.begin(), readings.end());
  wanted.insert(wanted.end(), conditions.begin(), conditions.end());
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    const std::vector<CsvRecord> rows = ParseCsv(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const std::vector<RawColumn> columns = ColumnsOf(*row, wanted);
      const auto has = [&](Measure measure) {
        return std::ranges::any_of(columns,
                                   [&](auto& each) { return each.type.measure == measure; });
      };
      if (has(Measure::kSlip) && std::ranges::any_of(readings, has))
        return RawTable{*row, columns, {row + 1, rows.end()}};
    }
  }
  return std::nullopt;
}

std::string CellOf(const CsvRecord& row, const RawColumn& column) {
  return column.index < row.cells.size() ? row.cells[column.index] : "";
}

class TableReader {
 public:
  TableReader(RawTable table, const std::string& file) : table_(std::move(table)), file_(file) {}

  absl::StatusOr<MeasuredTable> Read() {
    TakeUnitsRow();
    RODASOLO_RETURN_IF_ERROR(CheckColumns());
    std::erase_if(table_.rows, [this](const CsvRecord& row) { return !IsData(row); });
    FindDecimalMark();
    FindPercent();
    for (const CsvRecord& row : table_.rows) {
      RODASOLO_RETURN_IF_ERROR(Prefixed(ReadRow(row), Location(row.line)));
    }
    out_.location = Location(table_.header.line);
    for (const RawColumn& column : table_.columns) {
      out_.over_load[static_cast<int>(column.type.measure)] = column.type.over_load;
    }
    return std::move(out_);
  }

 private:
  std::string Location(int line) const { return absl::StrCat(file_, ":", line, ": "); }

  RawColumn& Slips() {
    return *std::ranges::find(table_.columns, Measure::kSlip,
                              [](const RawColumn& column) { return column.type.measure; });
  }

  static bool HasNumber(const std::string& cell) {
    return ParseQuantity(cell, '.') || ParseQuantity(cell, ',');
  }

  void TakeUnitsRow() {
    if (table_.rows.empty()) return;
    const CsvRecord& row = table_.rows.front();
    const auto is_unit = [&](const RawColumn& column) {
      return !HasNumber(CellOf(row, column)) && UnitFactor(column.type, CellOf(row, column));
    };
    if (!std::ranges::all_of(table_.columns, is_unit)) return;
    for (RawColumn& column : table_.columns) {
      if (column.type.unit.empty() && !IsMissing(CellOf(row, column))) {
        column.type.unit = CellOf(row, column);
      }
    }
    table_.rows.erase(table_.rows.begin());
  }

  absl::Status CheckColumns() {
    // If a force is given both absolutely and over the load, keep the absolute column.
    const std::vector<RawColumn> all = table_.columns;
    std::erase_if(table_.columns, [&](const RawColumn& column) {
      return column.type.over_load && std::ranges::any_of(all, [&](const RawColumn& other) {
               return other.type.measure == column.type.measure && !other.type.over_load;
             });
    });
    const std::string location = Location(table_.header.line);
    std::array<const RawColumn*, kMeasures> seen = {};
    for (const RawColumn& column : table_.columns) {
      const ColumnHeader& type = column.type;
      if (const RawColumn* other = std::exchange(seen[static_cast<int>(type.measure)], &column)) {
        return Invalid(location, "columns ", Quoted(other->name), " and ", Quoted(column.name),
                       " both give ", NameOf(type.measure), "; rename or remove one");
      }
      if (!UnitFactor(type, type.unit)) {
        return Invalid(location, "column ", Quoted(column.name),
                       " has a unit that is not known; convert it to SI, and name it ",
                       NameOf(type.measure));
      }
      if (type.measure == Measure::kSlipAngle && type.unit.empty()) {
        return Invalid(location, "column ", Quoted(column.name),
                       " has no unit; name it slip_angle_deg or slip_angle_rad");
      }
    }
    return absl::OkStatus();
  }

  // Comments, repeated headers, totals and footnotes are not data.
  bool IsData(const CsvRecord& row) {
    if (row.cells[0].starts_with('#') && !IsMissing(row.cells[0])) return false;
    if (row.cells == table_.header.cells) return false;
    const std::string slip = CellOf(row, Slips());
    // A slip that starts like a number is a mistyped one.
    if (HasNumber(slip) || slip.find_first_of("0123456789") < 2) return true;
    out_.warnings.push_back(absl::StrCat(Location(row.line), "left out, since its slip is ",
                                         slip.empty() ? "empty" : Quoted(slip)));
    return false;
  }

  // If every number is ambiguous, as "1,234" is, the mark is taken to be decimal.
  void FindDecimalMark() {
    for (const CsvRecord& row : table_.rows) {
      for (const RawColumn& column : table_.columns) {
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
    RawColumn& slips = Slips();
    if (!slips.type.unit.empty()) return;
    int within = 0;
    int beyond = 0;
    for (const CsvRecord& row : table_.rows) {
      const std::optional<CellValue> slip = ParseQuantity(CellOf(row, slips), decimal_mark_);
      if (!slip || !slip->unit.empty() || slip->value == 0) continue;
      ++(std::abs(slip->value) > 1 + kSlipNoise ? beyond : within);
    }
    // One outlier among fractions is an error, and does not make the column percentages.
    if (beyond == 0 || beyond < within) return;
    slips.type.unit += '%';
    out_.warnings.push_back(Location(table_.header.line) +
                            "the slips pass 1, so they are read as percent");
  }

  absl::StatusOr<std::optional<double>> ValueOf(const CsvRecord& row,
                                                const RawColumn& column) const {
    const std::string cell = CellOf(row, column);
    if (IsMissing(cell)) return std::nullopt;
    const std::optional<CellValue> quantity = ParseQuantity(cell, decimal_mark_);
    const std::optional<double> factor =
        quantity
            ? UnitFactor(column.type, quantity->unit.empty() ? column.type.unit : quantity->unit)
            : std::nullopt;
    if (factor) return quantity->value * *factor;
    return Invalid(column.name, " is ", Quoted(cell), "; it must be a number, with \"",
                   std::string(1, decimal_mark_), "\" as its decimal mark, or empty");
  }

  absl::Status ReadRow(const CsvRecord& row) {
    const std::span<const std::string> cells = row.cells;
    const size_t named = table_.header.cells.size();
    if (cells.size() > named && std::ranges::any_of(cells.subspan(named), HasNumber)) {
      return Invalid("the row has ", cells.size(), " cells, and the header ", named,
                     "; if commas are decimal marks, save the file with semicolons between cells");
    }
    MeasuredRow& out = out_.rows.emplace_back(MeasuredRow{Location(row.line)});
    for (const RawColumn& column : table_.columns) {
      RODASOLO_ASSIGN_OR_RETURN(out.values[static_cast<int>(column.type.measure)],
                                ValueOf(row, column));
    }
    return absl::OkStatus();
  }

  RawTable table_;
  const std::string& file_;
  char decimal_mark_ = '.';
  MeasuredTable out_;
};

}  // namespace

absl::StatusOr<MeasuredTable> ReadMeasuredTable(const std::string& bytes, const std::string& file,
                                                std::span<const Measure> readings,
                                                std::span<const Measure> conditions) {
  const absl::StatusOr<std::string> text = DecodeText(bytes);
  if (!text.ok()) return Prefixed(text.status(), file, ": ");
  std::optional<RawTable> table = FindTable(*text, readings, conditions);
  if (table) return TableReader(*std::move(table), file).Read();
  std::vector<std::string> names;
  for (const Measure reading : readings) names.emplace_back(NameOf(reading));
  return Invalid(file, ": no row names the columns; the header needs slip, and ",
                 names.size() > 1 ? "one or more of " : "", absl::StrJoin(names, ", "));
}

}  // namespace rodasolo
