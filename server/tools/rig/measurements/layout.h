// Finds the table in a text: its separator, its header and its row of units.
// libcsv splits the cells, but finds neither the separator nor the header.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/csv_reader.h"
#include "tools/rig/measurements/source.h"

namespace rodasolo {

// What a table must and may give. It always needs the slip.
struct TableSchema {
  std::vector<Measure> readings;  // It needs one or more of these.
  std::vector<Measure> conditions;

  std::vector<Measure> All() const;
  bool Has(Measure measure) const;
};

struct TableLayout {
  int line = 0;                     // Of the header, or else of the first row.
  std::vector<std::string> header;  // A column that has no header has an empty one.
  std::vector<std::string> units;   // The row under the header, if it gives units.
  std::vector<CsvRecord> rows;
};

// The header is the first row that names the slip and a reading. If no row does, it is the one
// above the first numbers, and without numbers there is no table.
std::optional<TableLayout> FindLayout(const TableText& text, const TableSchema& schema,
                                      const std::vector<ColumnFlag>& flags);

// How well a row serves as the header: the weaker of the namings of its slip and its best reading.
std::optional<Naming> NamingOfRow(const std::vector<std::string>& cells, const TableSchema& schema,
                                  const std::vector<ColumnFlag>& flags);

// Empty beyond the end of the row.
std::string CellAt(const std::vector<std::string>& cells, size_t index);

}  // namespace rodasolo
