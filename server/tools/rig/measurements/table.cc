#include "tools/rig/measurements/table.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/table/cell.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

// No ratio that is fitted exceeds this, which is the slip of a rover that slides backward.
constexpr double kMaxFraction = 2;

// By Measure. The report gives them where neither a flag nor its column's header has a known unit.
constexpr std::array<const char*, kMeasures> kDefaultUnits = {
    " in m", " in N", " in N·m", " in N", "", "", " in N", " in degrees", " in degrees"};

// A script may write formulas without their values.
constexpr const char* kUncomputedHint =
    "; if the cells hold formulas, save the workbook from a spreadsheet program, which computes "
    "them";

class TableReader {
 public:
  TableReader(const TableText& text, const TableSchema& schema, TableLayout layout,
              ColumnSelection selection)
      : text_(text), schema_(schema), layout_(std::move(layout)), ignored_(selection.ignored) {
    out_ = {.location = text.Location(layout_.line),
            .header = layout_.header,
            .columns = selection.columns,
            .warnings = std::move(selection.warnings)};
    for (const Measure measure : schema.All()) {
      if (auto& column = out_.columns[static_cast<int>(measure)]) columns_.push_back(&*column);
    }
  }
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  absl::StatusOr<MeasuredTable> Read() {
    for (const CsvRecord& row : layout_.rows) RODASOLO_RETURN_IF_ERROR(CheckIsNoOtherHeader(row));
    std::erase_if(layout_.rows, [this](const CsvRecord& row) { return !IsData(row); });
    FindDecimalMark();
    FindPercent();
    for (SelectedColumn* column : columns_) FindPercentFormat(*column);
    for (const CsvRecord& row : layout_.rows) {
      RODASOLO_RETURN_IF_ERROR(Prefixed(ReadRow(row), text_.Location(row.line)));
    }
    ReportColumns();
    return std::move(out_);
  }

 private:
  SelectedColumn& Slips() const { return *columns_[0]; }
  std::string Label(const SelectedColumn& column) const {
    return ColumnLabel(layout_.header, column.index);
  }

  static std::string CellOf(const CsvRecord& row, const SelectedColumn& column) {
    return CellAt(row.cells, column.index);
  }

  bool RepeatsHeader(const CsvRecord& row) const {
    return std::ranges::all_of(columns_,
                               [&](const SelectedColumn* column) {
                                 return CellOf(row, *column) == layout_.header[column->index];
                               }) &&
           !CellOf(row, Slips()).empty();
  }

  // The rows of a second table would be read in the columns and units of the first.
  absl::Status CheckIsNoOtherHeader(const CsvRecord& row) const {
    if (IsQuantity(CellOf(row, Slips())) || RepeatsHeader(row) || IsComment(row))
      return absl::OkStatus();
    const auto differs = [&](const SelectedColumn* column) {
      const std::optional<ColumnHeader> type = ParseColumnHeader(CellOf(row, *column));
      return !type || type->measure != column->type.measure ||
             type->over_load != column->type.over_load ||
             UnitFactor(*type, type->unit) != UnitFactor(column->type, column->type.unit);
    };
    if (!NamingOfRow(row.cells, schema_, {}) || std::ranges::none_of(columns_, differs) ||
        std::ranges::any_of(row.cells, IsQuantity)) {
      return absl::OkStatus();
    }
    return Invalid(text_.Location(row.line),
                   "a second table starts here, with other columns; give both the same columns, or "
                   "move it to another file or sheet");
  }

  static bool IsComment(const CsvRecord& row) {
    const std::string& first = row.cells[0];
    return first.starts_with('#') && !IsMissing(first) && !IsFormulaError(first);
  }

  // Comments, repeated headers, totals and footnotes are not data.
  bool IsData(const CsvRecord& row) {
    if (IsComment(row) || RepeatsHeader(row) || row.cells == layout_.units) return false;
    const std::string slip = CellOf(row, Slips());
    // A slip that starts like a number is a mistyped one.
    if (IsQuantity(slip) || slip.find_first_of("0123456789") < 2) return true;
    out_.warnings.push_back(absl::StrCat(text_.Location(row.line), "left out, since its slip is ",
                                         slip.empty() ? "empty" : Quoted(slip)));
    return false;
  }

  // If every number is ambiguous, as "1,234" is, the mark is taken to be decimal.
  void FindDecimalMark() {
    std::optional<char> first;
    for (const CsvRecord& row : layout_.rows) {
      for (const SelectedColumn* column : columns_) {
        const std::string cell = CellOf(row, *column);
        const std::optional<char> mark = DecimalMarkOf(cell);
        if (!first) first = mark;
        if (mark == ',') has_decimal_comma_[static_cast<int>(column->type.measure)] = true;
        if (cell.find(',') != std::string::npos) decimal_mark_ = ',';
      }
    }
    decimal_mark_ = first.value_or(decimal_mark_);
  }

  // A sheet's numbers have a point, but those that were entered as text may have a comma. There is
  // no mark for a sheet's cell that could be either.
  std::optional<char> MarkOf(const std::string& cell, const SelectedColumn& column) const {
    if (!text_.is_sheet) return decimal_mark_;
    if (const std::optional<char> mark = DecimalMarkOf(cell)) return mark;
    const bool has_commas = has_decimal_comma_[static_cast<int>(column.type.measure)];
    if (cell.find(',') != std::string::npos) {
      return has_commas || decimal_mark_ == ',' ? std::optional(',') : std::nullopt;
    }
    return has_commas && cell.find('.') != std::string::npos ? std::nullopt : std::optional('.');
  }

  // The column's numbers that are not zero, and have no unit of their own.
  std::vector<double> BareMagnitudes(const SelectedColumn& column) const {
    std::vector<double> values;
    for (const CsvRecord& row : layout_.rows) {
      const std::string cell = CellOf(row, column);
      const std::optional<CellValue> number =
          ParseQuantity(cell, MarkOf(cell, column).value_or('.'));
      if (number && number->unit.empty() && number->value != 0)
        values.push_back(std::abs(number->value));
    }
    return values;
  }

  void FindPercent() {
    if (!Slips().type.unit.empty()) return;
    const std::vector<double> slips = BareMagnitudes(Slips());
    const size_t beyond =
        std::ranges::count_if(slips, [](double slip) { return slip > 1 + kSlipNoise; });
    // One outlier among fractions is an error, and does not make the column percentages.
    if (beyond == 0 || 2 * beyond < slips.size()) return;
    Slips().type.unit += '%';
    out_.warnings.push_back(out_.location + "the slips pass 1, so they are read as percent");
  }

  // A sheet stores the cell "20%" as 0.2, and GDAL does not report a cell's format. Under a header
  // in percent, only the size of the values tells such cells from plain numbers.
  void FindPercentFormat(SelectedColumn& column) {
    const bool is_ratio = column.type.over_load || column.type.measure == Measure::kSlip;
    if (!is_ratio || column.has_flag_unit || UnitFactor(column.type, column.type.unit) == 1.0)
      return;
    const std::vector<double> values = BareMagnitudes(column);
    if (values.empty() || std::ranges::max(values) > (text_.is_sheet ? kMaxFraction : 1)) return;
    if (!text_.is_sheet) {
      out_.warnings.push_back(absl::StrCat(out_.location, Label(column),
                                           " never exceeds 1%; if it holds fractions, add ",
                                           out_.Flag(column.type.measure, "fraction")));
      return;
    }
    column.type.unit.clear();
    out_.warnings.push_back(absl::StrCat(
        out_.location, "the cells of ", Label(column),
        " are taken to be formatted as percentages, so that 0.2 is 20%; if it is 0.2%, add ",
        out_.Flag(column.type.measure, "pct")));
  }

  absl::StatusOr<std::optional<double>> ValueOf(const CsvRecord& row,
                                                const SelectedColumn& column) const {
    const std::string cell = CellOf(row, column);
    if (IsMissing(cell)) return std::nullopt;
    const std::optional<char> mark = MarkOf(cell, column);
    const std::optional<CellValue> quantity = ParseQuantity(cell, mark.value_or('.'));
    const std::optional<double> factor =
        quantity
            ? UnitFactor(column.type, quantity->unit.empty() ? column.type.unit : quantity->unit)
            : std::nullopt;
    if (factor && mark)
      return (column.is_flipped ? 0 - quantity->value : quantity->value) * *factor;
    const std::string& header = layout_.header[column.index];
    const std::string problem =
        absl::StrCat(header.empty() || absl::StrContains(header, '\n') ? Label(column) : header,
                     " is ", Quoted(cell));
    if (factor) {
      return Invalid(
          problem,
          ", whose mark may be decimal or group thousands; convert the column's text to numbers");
    }
    if (text_.is_sheet || IsFormulaError(cell))
      return Invalid(problem, "; it must be a number, or empty");
    return Invalid(problem, "; it must be a number, with \"", std::string(1, decimal_mark_),
                   "\" as its decimal mark, or empty");
  }

  absl::Status ReadRow(const CsvRecord& row) {
    const std::span<const std::string> cells = row.cells;
    const size_t named = layout_.header.size();
    if (cells.size() > named && std::ranges::any_of(cells.subspan(named), IsQuantity)) {
      return Invalid("the row has ", cells.size(), " cells, and the header ", named,
                     "; if commas are decimal marks, save the file with semicolons between cells");
    }
    MeasuredRow& out = out_.rows.emplace_back(MeasuredRow{text_.Location(row.line)});
    for (const SelectedColumn* column : columns_) {
      RODASOLO_ASSIGN_OR_RETURN(out.values[static_cast<int>(column->type.measure)],
                                ValueOf(row, *column));
    }
    return absl::OkStatus();
  }

  // Those with a header or a value.
  std::vector<size_t> UnusedColumns() const {
    std::vector<bool> is_unused;
    is_unused.reserve(layout_.header.size());
    for (const std::string& cell : layout_.header) is_unused.push_back(!cell.empty());
    for (const CsvRecord& row : layout_.rows) {
      for (size_t i = 0; i < std::min(row.cells.size(), is_unused.size()); ++i) {
        if (!row.cells[i].empty()) is_unused[i] = true;
      }
    }
    for (const SelectedColumn* column : columns_) is_unused[column->index] = false;
    std::vector<size_t> unused;
    for (size_t i = 0; i < is_unused.size(); ++i) {
      if (is_unused[i]) unused.push_back(i);
    }
    return unused;
  }

  void ReportColumns() {
    std::vector<std::string> used;
    for (const SelectedColumn* column : columns_) {
      const Measure measure = column->type.measure;
      const size_t values = std::ranges::count_if(
          out_.rows, [&](const MeasuredRow& row) { return row[measure].has_value(); });
      if (values > 0) {
        used.push_back(absl::StrCat(Label(*column), " as ", column->is_flipped ? "-" : "",
                                    FlagName(column->type, "")));
        if (column->type.unit.empty() && column->type.naming == Naming::kFlag &&
            !column->type.over_load) {
          used.back() += kDefaultUnits[static_cast<int>(measure)];
        }
        if (values < out_.rows.size())
          absl::StrAppend(&used.back(), " (empty in ", out_.rows.size() - values, ")");
        continue;
      }
      out_.warnings.push_back(absl::StrCat(out_.location, Label(*column),
                                           " is not used, since it has no values",
                                           text_.is_sheet ? kUncomputedHint : ""));
    }
    out_.summary = absl::StrCat("Read ", out_.rows.size(), " rows from ", text_.Name(), ": ",
                                absl::StrJoin(used, ", "), ".\n");
    std::vector<size_t> unused = UnusedColumns();
    if (unused.empty()) return;
    absl::StrAppend(&out_.summary, "Not used: ", ColumnLabels(layout_.header, unused), ".\n");
    std::erase_if(unused, [&](size_t index) { return std::ranges::count(ignored_, index) > 0; });
    if (unused.empty()) return;
    std::vector<Measure> missing = schema_.All();
    std::erase_if(missing,
                  [&](Measure each) { return out_.columns[static_cast<int>(each)].has_value(); });
    const auto use = LikeliestUse(layout_, unused, missing);
    out_.warnings.push_back(absl::StrCat(
        out_.location, "these columns are not used: ", ColumnLabels(layout_.header, unused),
        "; to use one, add a flag such as ",
        ColumnFlagText(use ? PlainNameOf(use->first) : "NAME", layout_.header,
                       use ? use->second : unused[0])));
  }

  const TableText& text_;
  const TableSchema& schema_;
  TableLayout layout_;
  std::vector<size_t> ignored_;
  MeasuredTable out_;
  std::vector<SelectedColumn*> columns_;  // Those of `out_`, with the slip first.
  char decimal_mark_ = '.';
  std::array<bool, kMeasures> has_decimal_comma_ = {};
};

// The status is NotFound if the text holds no such table.
absl::StatusOr<MeasuredTable> ReadTableIn(const TableText& text, const TableSchema& schema,
                                          const std::vector<ColumnFlag>& flags) {
  std::optional<TableLayout> layout = FindLayout(text, schema, flags);
  if (!layout) {
    std::vector<std::string> names;
    names.reserve(schema.readings.size());
    for (const Measure reading : schema.readings) names.emplace_back(NameOf(reading));
    return absl::NotFoundError(
        absl::StrCat(text.Name(), ": it holds no table; the columns must give slip, and ",
                     names.size() > 1 ? "one or more of " : "", absl::StrJoin(names, ", ")));
  }
  RODASOLO_ASSIGN_OR_RETURN(ColumnSelection selection, SelectColumns(text, *layout, schema, flags));
  RODASOLO_ASSIGN_OR_RETURN(
      MeasuredTable table,
      TableReader(text, schema, *std::move(layout), std::move(selection)).Read());
  const auto has_reading = [&](const MeasuredRow& row) {
    return std::ranges::any_of(schema.readings,
                               [&](Measure each) { return row[each].has_value(); });
  };
  if (std::ranges::any_of(table.rows, has_reading)) return table;
  return absl::NotFoundError(absl::StrCat(table.location, "no measurements follow the header",
                                          text.is_sheet ? kUncomputedHint : ""));
}

}  // namespace

std::string MeasuredTable::Flag(Measure measure, const std::string& unit) const {
  const SelectedColumn& column = *columns[static_cast<int>(measure)];
  return ColumnFlagText(FlagName(column.type, unit), header, column.index, column.is_flipped);
}

std::string MeasuredTable::FlippingFlag(Measure measure) const {
  const SelectedColumn& column = *columns[static_cast<int>(measure)];
  return ColumnFlagText(
      ShellWord(FlagName(column.type, column.has_flag_unit ? column.type.unit : "")), header,
      column.index, !column.is_flipped);
}

absl::StatusOr<MeasuredTable> ReadMeasuredTable(const TableSource& source,
                                                const TableSchema& schema) {
  if (source.texts.size() == 1) return ReadTableIn(source.texts[0], schema, source.flags);
  absl::StatusOr<MeasuredTable> table;
  std::vector<std::string> choices;
  std::vector<std::string> others;
  for (const TableText& text : source.texts) {
    absl::StatusOr<MeasuredTable> read = ReadTableIn(text, schema, source.flags);
    if (absl::IsNotFound(read.status())) {
      others.push_back(ShellWord(text.sheet));
    } else {
      choices.push_back(ShellWord(text.sheet));
      table = std::move(read);
    }
  }
  if (choices.empty()) {
    return absl::NotFoundError(absl::StrCat(
        source.file,
        ": no sheet has the columns that are needed; to see what one lacks, add --sheet ",
        absl::StrJoin(others, " or --sheet ")));
  }
  if (choices.size() > 1) {
    return Invalid(source.file, ": several sheets hold measurements; choose with --sheet ",
                   absl::StrJoin(choices, " or --sheet "));
  }
  if (table.ok())
    absl::StrAppend(&table->summary, "Sheets not used: ", absl::StrJoin(others, ", "), ".\n");
  return table;
}

}  // namespace rodasolo
