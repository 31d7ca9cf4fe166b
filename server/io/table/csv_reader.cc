#include "io/table/csv_reader.h"

#include <csv.h>

#include <algorithm>
#include <optional>
#include <string_view>

#include "absl/strings/ascii.h"

namespace rodasolo {
namespace {

// Removes the first cell and its terminator from `text`, unless the cell's quoting is malformed.
std::optional<std::string> ConsumeCell(std::string_view& text, char separator, char quote) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_quote(&parser, quote);
  const auto store = [](void* bytes, size_t size, void* out) {
    static_cast<std::optional<std::string>*>(out)->emplace(static_cast<char*>(bytes), size);
  };
  const auto end_row = [](int /*terminator*/, void* out) {
    auto& cell = *static_cast<std::optional<std::string>*>(out);
    if (!cell) cell.emplace();  // A blank line.
  };
  std::optional<std::string> cell;
  size_t used = 0;
  while (!cell && used < text.size() &&
         csv_parse(&parser, &text[used], 1, store, end_row, &cell) == 1) {
    ++used;
  }
  csv_free(&parser);
  if (cell) text.remove_prefix(used);
  return cell;
}

}  // namespace

std::vector<CsvRecord> ParseCsv(std::string text, char separator) {
  if (separator == ' ') std::ranges::replace(text, '\t', ' ');
  text += '\n';
  std::vector<CsvRecord> rows;
  CsvRecord row{.line = 1};
  int line = 1;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = rest;
    std::optional<std::string> cell = ConsumeCell(rest, separator, '"');
    // A stray quote, as in `12" wheel`, is plain text. It must not swallow the rows that follow.
    if (!cell) cell = ConsumeCell(rest, separator, '\0');
    if (!cell) break;
    line += static_cast<int>(std::count(before.begin(), before.end() - rest.size(), '\n'));
    absl::StripAsciiWhitespace(&*cell);
    // With blanks as separators, the # before a commented header is not a cell.
    if (separator != ' ' || !(cell->empty() || (*cell == "#" && row.cells.empty()))) {
      row.cells.push_back(*std::move(cell));
    }
    if (*(rest.data() - 1) != '\n') continue;
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
    row = {.line = line};
  }
  return rows;
}

}  // namespace rodasolo
