#include "tools/rig/measurements/layout.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "io/table/cell.h"

namespace rodasolo {
namespace {

// The lines that decide the separator of a text whose header does not.
constexpr int kSampledLines = 1000;

// Stricter than IsQuantity, which takes two numbers with a tab between them for one with a unit.
bool IsOneNumber(const std::string& cell) {
  return std::ranges::any_of(std::string_view(".,"), [&](char mark) {
    const std::optional<CellValue> number = ParseQuantity(cell, mark);
    return number && std::ranges::none_of(number->unit, absl::ascii_isdigit);
  });
}

bool HasSeveralNumbers(const CsvRecord& row) {
  return !row.cells[0].starts_with('#') && std::ranges::count_if(row.cells, IsOneNumber) >= 2;
}

// The separator that leaves the most whole numbers.
char SeparatorOfNumbers(const std::string& text) {
  size_t end = 0;
  for (int i = 0; i < kSampledLines && end != std::string::npos; ++i)
    end = text.find('\n', end + 1);
  const auto score = [sample = text.substr(0, end)](char separator) {
    int total = 0;
    for (const CsvRecord& row : ParseCsv(sample, separator)) {
      if (!HasSeveralNumbers(row)) continue;
      for (const std::string& cell : row.cells) {
        if (IsOneNumber(cell)) ++total;
        // The pieces of "0,1;2,5" are no evidence for the comma.
        if (separator == ',' && cell.find_first_of("\t;|") != std::string::npos) --total;
      }
    }
    return total;
  };
  // A comma may be a decimal mark and a space may group digits, so the others win a tie.
  const char best = std::ranges::max(std::string_view("\t;|, "), {}, score);
  return score(best) > 0 ? best : ' ';
}

// Where spaces separate the cells, the unit in "sinkage (mm)" stays with its name.
std::vector<CsvRecord> SplitRows(const std::string& text, char separator) {
  std::vector<CsvRecord> rows = ParseCsv(text, separator);
  for (CsvRecord& row : rows) {
    for (std::string& cell : row.cells) cell = HalfWidth(std::move(cell));
    if (separator != ' ') continue;
    for (std::string& cell : std::exchange(row.cells, {})) {
      const bool follows_name = !row.cells.empty() && absl::ascii_isalpha(row.cells.back()[0]);
      if (follows_name && (cell[0] == '(' || cell[0] == '[')) {
        row.cells.back() += " " + cell;
      } else {
        row.cells.push_back(std::move(cell));
      }
    }
  }
  return rows;
}

// Whether a header that was split at spaces lines up with the numbers under it, as "slip  sinkage
// std  drawbar" does not. With `may_have_notes`, it may end in other words that have no cells.
bool FitsNumbers(const std::vector<CsvRecord>& rows, size_t header, bool may_have_notes) {
  size_t width = 0;
  for (size_t i = header + 1; i < std::min(rows.size(), header + kSampledLines); ++i) {
    if (HasSeveralNumbers(rows[i])) width = std::max(width, rows[i].cells.size());
  }
  const std::vector<std::string>& cells = rows[header].cells;
  const auto is_note = [&](const std::string& cell) {
    return may_have_notes && !ParseColumnHeader(cell) && !IsKnownUnit(cell);
  };
  return width == 0 ||
         std::all_of(cells.begin() + std::min(width, cells.size()), cells.end(), is_note);
}

// A title may name the columns too, as "Slip, drawbar, 12 May" does. Then the header follows it.
bool IsTitle(const std::vector<CsvRecord>& rows, size_t row, const TableSchema& schema,
             const std::vector<ColumnFlag>& flags) {
  for (size_t i = row + 1; i < rows.size() && !HasSeveralNumbers(rows[i]); ++i) {
    if (!rows[i].cells[0].starts_with('#') && NamingOfRow(rows[i].cells, schema, flags))
      return true;
  }
  return false;
}

// `is_checked` selects the columns that must hold no number. The others may hold anything.
template <typename Predicate>
bool IsUnitsRow(const std::vector<std::string>& cells, Predicate is_checked) {
  bool has_unit = false;
  bool has_other = false;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!is_checked(i) || IsMissing(cells[i])) continue;
    if (IsQuantity(cells[i])) return false;
    const bool is_bracketed = cells[i].starts_with('[') || cells[i] == "(-)";
    (is_bracketed || IsKnownUnit(cells[i]) ? has_unit : has_other) = true;
  }
  return has_unit || !has_other;
}

TableLayout LayoutUnder(std::vector<CsvRecord> rows, size_t header, const TableSchema& schema,
                        const std::vector<ColumnFlag>& flags) {
  TableLayout layout{.line = rows[header].line, .header = rows[header].cells};
  std::vector<bool> is_known;
  for (const std::string& cell : layout.header) {
    const std::optional<ColumnHeader> type = ParseColumnHeader(cell);
    is_known.push_back(type && schema.Has(type->measure));
  }
  for (const ColumnFlag& flag : flags) {
    for (const size_t i : MatchColumn(flag.column, layout.header).indices) {
      is_known[i] = flag.type.has_value();
    }
  }
  size_t first = header + 1;
  if (first < rows.size() &&
      IsUnitsRow(rows[first].cells, [&](size_t i) { return i < is_known.size() && is_known[i]; })) {
    layout.units = rows[first++].cells;
  }
  rows.erase(rows.begin(), rows.begin() + first);
  layout.rows = std::move(rows);
  return layout;
}

std::optional<TableLayout> LayoutOfNumbers(const std::string& text, char separator,
                                           const std::vector<ColumnFlag>& flags) {
  std::vector<CsvRecord> rows = SplitRows(text, separator);
  const auto slips = std::ranges::find_if(flags, [](const ColumnFlag& flag) {
    return flag.type && flag.type->measure == Measure::kSlip && ColumnPosition(flag.column);
  });
  // A lone row with numbers, such as "Load, 200, Radius, 0.25", is part of the title.
  const auto starts_table = [&](size_t i) {
    if (!HasSeveralNumbers(rows[i])) return false;
    if (slips != flags.end() &&
        IsOneNumber(CellAt(rows[i].cells, *ColumnPosition(slips->column)))) {
      return true;
    }
    return i + 1 == rows.size() || HasSeveralNumbers(rows[i + 1]);
  };
  size_t first = 0;
  while (first < rows.size() && !starts_table(first)) ++first;
  if (first == rows.size()) return std::nullopt;
  const auto is_heading = [&](size_t i) {
    const std::vector<std::string>& cells = rows[i].cells;
    return cells.size() - std::ranges::count(cells, "") >= 2 &&
           std::ranges::none_of(cells, IsOneNumber) &&
           (separator != ' ' || FitsNumbers(rows, i, false));
  };
  if (first == 0 || !is_heading(first - 1)) {
    rows.erase(rows.begin(), rows.begin() + first);
    return TableLayout{.line = rows[0].line, .rows = std::move(rows)};
  }
  const bool has_units = first >= 2 && is_heading(first - 2) &&
                         IsUnitsRow(rows[first - 1].cells, [](size_t) { return true; });
  TableLayout layout{.line = rows[first - (has_units ? 2 : 1)].line,
                     .header = rows[first - (has_units ? 2 : 1)].cells};
  if (has_units) layout.units = rows[first - 1].cells;
  // Without names above them, the units are all that the columns have.
  if (!has_units && std::ranges::all_of(layout.header, [](const std::string& cell) {
        return IsMissing(cell) || cell == "[-]" || IsKnownUnit(cell);
      })) {
    layout.units = layout.header;
  }
  rows.erase(rows.begin(), rows.begin() + first);
  layout.rows = std::move(rows);
  return layout;
}

// A sheet's rows end at their last value, as may those of a text with no header.
TableLayout Widened(TableLayout layout, bool is_sheet) {
  if (!is_sheet && !layout.header.empty()) return layout;
  for (const CsvRecord& row : layout.rows) {
    layout.header.resize(std::max(layout.header.size(), row.cells.size()));
  }
  return layout;
}

}  // namespace

std::vector<Measure> TableSchema::All() const {
  std::vector<Measure> all = {Measure::kSlip};
  all.insert(all.end(), readings.begin(), readings.end());
  all.insert(all.end(), conditions.begin(), conditions.end());
  return all;
}

bool TableSchema::Has(Measure measure) const { return std::ranges::count(All(), measure) > 0; }

std::string CellAt(const std::vector<std::string>& cells, size_t index) {
  return index < cells.size() ? cells[index] : "";
}

std::optional<Naming> NamingOfRow(const std::vector<std::string>& cells, const TableSchema& schema,
                                  const std::vector<ColumnFlag>& flags) {
  std::optional<Naming> slip;
  std::optional<Naming> reading;
  bool has_name = false;  // Positions alone would match any row.
  const auto add = [&](Measure measure, Naming naming, bool by_header) {
    if (measure != Measure::kSlip && std::ranges::count(schema.readings, measure) == 0) return;
    std::optional<Naming>& best = measure == Measure::kSlip ? slip : reading;
    best = std::min(best.value_or(naming), naming);
    has_name |= by_header;
  };
  for (const std::string& cell : cells) {
    if (const auto type = ParseColumnHeader(cell)) add(type->measure, type->naming, true);
  }
  for (const ColumnFlag& flag : flags) {
    if (!flag.type) continue;
    const ColumnMatch match = MatchColumn(flag.column, cells);
    if (!match.indices.empty()) add(flag.type->measure, Naming::kFlag, match.by_header);
  }
  return has_name && slip && reading ? std::max(slip, reading) : std::nullopt;
}

std::optional<TableLayout> FindLayout(const TableText& text, const TableSchema& schema,
                                      const std::vector<ColumnFlag>& flags) {
  const char likeliest = text.is_sheet ? '\t' : SeparatorOfNumbers(text.text);
  // A position means something only with the right separator.
  const bool is_fixed = text.is_sheet || std::ranges::any_of(flags, [](const ColumnFlag& flag) {
                          return ColumnPosition(flag.column).has_value();
                        });
  std::optional<TableLayout> weaker;
  for (const char separator : is_fixed ? std::string(1, likeliest) : ",;\t| ") {
    // Spaces are the last resort, and a typed table may mix them with tabs.
    if (separator == ' ' && (weaker || !absl::ascii_isblank(likeliest))) break;
    std::vector<CsvRecord> rows = SplitRows(text.text, separator);
    for (size_t i = 0; i < rows.size(); ++i) {
      const std::optional<Naming> naming = NamingOfRow(rows[i].cells, schema, flags);
      if (!naming || IsTitle(rows, i, schema, flags)) continue;
      if (separator == ' ' && !FitsNumbers(rows, i, likeliest == ' ')) continue;
      if (*naming <= Naming::kName) {
        return Widened(LayoutUnder(std::move(rows), i, schema, flags), text.is_sheet);
      }
      if (!weaker) weaker = LayoutUnder(rows, i, schema, flags);
    }
  }
  if (!weaker) weaker = LayoutOfNumbers(text.text, likeliest, flags);
  if (!weaker) return std::nullopt;
  return Widened(*std::move(weaker), text.is_sheet);
}

}  // namespace rodasolo
