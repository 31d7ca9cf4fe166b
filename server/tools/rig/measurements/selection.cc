#include "tools/rig/measurements/selection.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/table/cell.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxTableColumns = 2000;

const char* UsualUnit(const ColumnHeader& type) {
  constexpr std::array<const char*, kMeasures> kUnits = {"mm",  "N", "Nm",  "N",  "pct",
                                                         "deg", "N", "deg", "deg"};
  return type.over_load ? "pct" : kUnits[static_cast<int>(type.measure)];
}

// Whether it could be given over the load, and is not.
bool IsForce(const ColumnHeader& type) {
  return !type.over_load &&
         (type.measure == Measure::kDrawbar || type.measure == Measure::kSideForce);
}

std::string PlainNames(const std::vector<Measure>& measures) {
  return absl::StrJoin(measures, ", ",
                       [](std::string* out, Measure measure) { *out += PlainNameOf(measure); });
}

class ColumnSelector {
 public:
  ColumnSelector(const TableText& text, const TableLayout& layout, const TableSchema& schema)
      : text_(text), layout_(layout), schema_(schema), is_flagged_(layout.header.size()) {}

  absl::StatusOr<ColumnSelection> Select(const std::vector<ColumnFlag>& flags) {
    for (const ColumnFlag& flag : flags) RODASOLO_RETURN_IF_ERROR(Apply(flag));
    std::vector<SelectedColumn> named;
    std::vector<SelectedColumn> axes;
    for (size_t i = 0; i < layout_.header.size(); ++i) {
      const std::optional<ColumnHeader> type = ParseColumnHeader(layout_.header[i]);
      if (is_flagged_[i] || !type || !schema_.Has(type->measure)) continue;
      SelectedColumn column{i, *type};
      if (column.type.unit.empty()) column.type.unit = UnitUnder(i);
      (type->naming == Naming::kAxis ? axes : named).push_back(column);
    }
    // A force that is given absolutely is preferred to the same over the load.
    const auto rank = [](const SelectedColumn& column) {
      return std::pair(column.type.naming, column.type.over_load);
    };
    const auto order = [&](const SelectedColumn& column) {
      return std::pair(rank(column), column.index);
    };
    std::ranges::sort(named, {}, order);
    absl::Status ambiguity;
    for (const SelectedColumn& column : named) {
      std::optional<SelectedColumn>& slot = Slot(column.type.measure);
      if (!slot) slot = column;
      if (slot->index != column.index && rank(*slot) == rank(column)) {
        ambiguity.Update(Ambiguous(column.type, {slot->index, column.index}));
      }
    }
    std::ranges::sort(axes, {}, order);
    AssumeAxes(axes);
    RODASOLO_RETURN_IF_ERROR(CheckNoneIsMissing());
    RODASOLO_RETURN_IF_ERROR(ambiguity);
    for (const std::optional<SelectedColumn>& column : out_.columns) {
      if (column) RODASOLO_RETURN_IF_ERROR(Prefixed(CheckUnit(*column), Location()));
    }
    return std::move(out_);
  }

 private:
  std::string Location() const { return text_.Location(layout_.line); }
  std::string Label(size_t index) const { return ColumnLabel(layout_.header, index); }

  std::optional<SelectedColumn>& Slot(Measure measure) {
    return out_.columns[static_cast<int>(measure)];
  }

  std::string UnitUnder(size_t index) const {
    const std::string cell = CellAt(layout_.units, index);
    return IsMissing(cell) ? "" : cell;
  }

  // The columns that have a header or a cell in the first row.
  std::vector<size_t> Columns() const {
    std::vector<size_t> indices;
    for (size_t i = 0; i < layout_.header.size(); ++i) {
      if (!layout_.header[i].empty() ||
          (!layout_.rows.empty() && !CellAt(layout_.rows[0].cells, i).empty())) {
        indices.push_back(i);
      }
    }
    return indices;
  }

  absl::Status Ambiguous(const ColumnHeader& type, const std::vector<size_t>& indices) const {
    const std::string name = FlagName(type, "");
    return Invalid(Location(), Label(indices[0]), " and ", Label(indices[1]), " both give ",
                   PlainNameOf(type.measure), "; choose with ",
                   ColumnFlagText(name, layout_.header, indices[0]), " or ",
                   ColumnFlagText(name, layout_.header, indices[1]));
  }

  absl::Status Apply(const ColumnFlag& flag) {
    const std::string typed = absl::StrCat("--column ", flag.name, "=", ShellWord(flag.column));
    if (flag.type && !schema_.Has(flag.type->measure)) {
      return Invalid(typed, " does not apply; this calibration uses ", PlainNames(schema_.All()));
    }
    const ColumnMatch match = MatchColumn(flag.column, layout_.header);
    if (match.indices.empty()) {
      return absl::NotFoundError(absl::StrCat(Location(), typed, " matches no column; there are ",
                                              ColumnLabels(layout_.header, Columns())));
    }
    if (flag.type && match.indices.size() > 1) {
      return Invalid(Location(), typed, " matches several columns; choose with ",
                     ColumnFlagText(flag.name, layout_.header, match.indices[0], match.is_flipped),
                     " or ",
                     ColumnFlagText(flag.name, layout_.header, match.indices[1], match.is_flipped));
    }
    for (const size_t index : match.indices) {
      if (is_flagged_[index])
        return Invalid(Location(), "--column names ", Label(index), " twice; keep one");
      is_flagged_[index] = true;
      if (!flag.type) out_.ignored.push_back(index);
    }
    if (flag.type) Slot(flag.type->measure) = Flagged(*flag.type, match);
    return absl::OkStatus();
  }

  // The unit is the flag's, or else the header's, or else the one under the header.
  SelectedColumn Flagged(const ColumnHeader& given, const ColumnMatch& match) {
    const size_t index = match.indices[0];
    SelectedColumn column{index, given, match.is_flipped, !given.unit.empty()};
    ColumnHeader& type = column.type;
    type.naming = Naming::kFlag;
    const std::optional<ColumnHeader> own = ParseColumnHeader(layout_.header[index]);
    if (own && own->over_load && given.unit.empty() && IsForce(given)) type.over_load = true;
    std::string written =
        own && UnitFactor(type, own->unit) ? own->unit : UnitInHeader(type, layout_.header[index]);
    if (written.empty()) written = UnitUnder(index);
    if (given.unit.empty()) type.unit = written;
    const std::optional<double> factor = UnitFactor(type, written);
    if (!written.empty() && factor && factor != UnitFactor(type, type.unit)) {
      out_.warnings.push_back(
          absl::StrCat(Location(), Label(index),
                       " is read in the unit that --column gives, and not in its own"));
    }
    return column;
  }

  bool HoldsItsQuantity(const SelectedColumn& column) const {
    if (!UnitFactor(column.type, column.type.unit)) return false;
    return column.type.measure != Measure::kLoad ||
           std::ranges::none_of(layout_.rows, [&](const CsvRecord& row) {
             const std::string cell = CellAt(row.cells, column.index);
             const auto load = ParseQuantity(cell, DecimalMarkOf(cell).value_or('.'));
             return load && load->value <= 0;
           });
  }

  // A sensor's axes may point anywhere. They are taken for the wheel's only if all of them agree
  // with that: Fz is positive, and no other column gives the same quantity.
  void AssumeAxes(const std::vector<SelectedColumn>& axes) {
    SelectedColumns columns = out_.columns;
    std::vector<std::string> assumed;
    for (const SelectedColumn& column : axes) {
      std::optional<SelectedColumn>& slot = columns[static_cast<int>(column.type.measure)];
      if (slot && column.type.over_load && !slot->type.over_load) continue;
      if (slot || !HoldsItsQuantity(column)) return;
      slot = column;
      assumed.push_back(absl::StrCat(Label(column.index), " as ", FlagName(column.type, "")));
    }
    if (assumed.empty()) return;
    out_.columns = columns;
    out_.warnings.push_back(
        absl::StrCat(Location(), "x is taken to be forward, y left and z up, which reads ",
                     absl::StrJoin(assumed, ", "), "; confirm or correct each with a flag such as ",
                     ColumnFlagText(FlagName(axes[0].type, ""), layout_.header, axes[0].index)));
  }

  absl::Status CheckNoneIsMissing() {
    std::vector<size_t> unused = Columns();
    for (const std::optional<SelectedColumn>& column : out_.columns) {
      if (column) std::erase(unused, column->index);
    }
    std::vector<std::string> lacks;
    std::vector<std::string> flags;
    for (const std::vector<Measure>& any : {std::vector{Measure::kSlip}, schema_.readings}) {
      if (std::ranges::any_of(any, [&](Measure each) { return Slot(each).has_value(); })) continue;
      lacks.push_back((any.size() > 1 ? "any of " : "") + PlainNames(any));
      if (const auto use = LikeliestUse(layout_, unused, any)) {
        flags.push_back(ColumnFlagText(PlainNameOf(use->first), layout_.header, use->second));
        std::erase(unused, use->second);
      } else {
        const Measure usual = any.size() > 1 ? Measure::kDrawbar : any[0];
        flags.push_back("--column " + PlainNameOf(usual) + "=COLUMN");
      }
    }
    if (lacks.empty()) return absl::OkStatus();
    return absl::NotFoundError(absl::StrCat(
        text_.Name(), ": no column is known to give ", absl::StrJoin(lacks, ", nor "),
        "; there are ", ColumnLabels(layout_.header, Columns()),
        ". Say which is which by header or letter, as in ", absl::StrJoin(flags, " ")));
  }

  absl::Status CheckUnit(const SelectedColumn& column) const {
    const ColumnHeader& type = column.type;
    const auto flag = [&](const char* unit) {
      return ColumnFlagText(FlagName(type, unit), layout_.header, column.index, column.is_flipped);
    };
    const std::optional<double> factor = UnitFactor(type, type.unit);
    if (!factor) {
      return Invalid(Label(column.index), " has the unit ", Quoted(type.unit),
                     ", which is not known for ", PlainNameOf(type.measure),
                     "; convert it, or give its unit as in ",
                     flag(type.unit == "kg" ? "kgf" : UsualUnit(type)), ", or leave it out with ",
                     ColumnFlagText("ignore", layout_.header, column.index));
    }
    if (type.measure == Measure::kSlipAngle && type.unit.empty()) {
      return Invalid(Label(column.index), " has no unit; add ", flag("deg"), " or ", flag("rad"));
    }
    const std::string under = UnitUnder(column.index);
    const std::string heading = layout_.header[column.index] + under;
    if (IsForce(type) && type.unit.empty() &&
        (heading.ends_with("[-]") || heading.ends_with("(-)"))) {
      return Invalid(Label(column.index), " is marked as a ratio; add ", flag("over_load"),
                     " if it is over the load, or else ", flag("N"));
    }
    if (!column.has_flag_unit && IsKnownUnit(under) &&
        UnitFactor(type, under).value_or(*factor) != *factor) {
      return Invalid(Label(column.index), " has another unit under it, ", Quoted(under),
                     "; give the right one, as in ", flag(UsualUnit(type)));
    }
    return absl::OkStatus();
  }

  const TableText& text_;
  const TableLayout& layout_;
  const TableSchema& schema_;
  std::vector<bool> is_flagged_;  // By column.
  ColumnSelection out_;
};

}  // namespace

absl::StatusOr<ColumnSelection> SelectColumns(const TableText& text, const TableLayout& layout,
                                              const TableSchema& schema,
                                              const std::vector<ColumnFlag>& flags) {
  if (layout.header.size() > kMaxTableColumns) {
    return Invalid(text.Location(layout.line), "the table has more than ", kMaxTableColumns,
                   " columns; each measurement must be a row");
  }
  return ColumnSelector(text, layout, schema).Select(flags);
}

std::optional<std::pair<Measure, size_t>> LikeliestUse(const TableLayout& layout,
                                                       const std::vector<size_t>& unused,
                                                       const std::vector<Measure>& missing) {
  std::optional<std::pair<Measure, size_t>> best;
  int best_score = 0;
  for (const size_t index : unused) {
    const std::string cell = CellAt(layout.header, index);
    const std::optional<ColumnHeader> own = ParseColumnHeader(cell);
    for (const Measure measure : missing) {
      std::string unit = UnitInHeader({measure}, cell);
      if (unit.empty() && IsKnownUnit(CellAt(layout.units, index))) unit = layout.units[index];
      // A name counts for more than a part of one, and that for more than a unit.
      const int score = 4 * static_cast<int>(own && own->measure == measure) +
                        2 * static_cast<int>(absl::StrContains(absl::AsciiStrToLower(cell),
                                                               PlainNameOf(measure))) +
                        static_cast<int>(!own && !unit.empty() && UnitFactor({measure}, unit));
      if (score <= best_score || index >= layout.header.size()) continue;
      best_score = score;
      best = {measure, index};
    }
  }
  return best;
}

std::string FlagName(const ColumnHeader& type, const std::string& unit) {
  return absl::StrCat(PlainNameOf(type.measure), type.over_load ? "_over_load" : "",
                      unit.empty() ? "" : "_", unit);
}

std::string ColumnLabels(const std::vector<std::string>& header,
                         const std::vector<size_t>& indices) {
  return absl::StrJoin(indices, ", ",
                       [&](std::string* out, size_t index) { *out += ColumnLabel(header, index); });
}

}  // namespace rodasolo
