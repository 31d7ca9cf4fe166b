#include "tools/rig/measurements/source.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/workbook/workbook.h"

namespace rodasolo {
namespace {

absl::StatusOr<std::vector<TableText>> ReadTexts(const std::string& path, const std::string& chosen,
                                                 const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string bytes, ReadFileBytes(path, limits));
  if (!LooksLikeWorkbook(bytes)) {
    if (!chosen.empty()) return Invalid("it is not a workbook, so leave out --sheet");
    RODASOLO_ASSIGN_OR_RETURN(std::string text, DecodeText(bytes));
    return std::vector{TableText{path, std::move(text)}};
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::vector<Sheet> sheets, ReadWorkbook(bytes));
  std::vector<TableText> texts;
  std::vector<std::string> names;
  for (const Sheet& sheet : sheets) {
    if (std::ranges::all_of(sheet.text, absl::ascii_isspace)) continue;
    names.push_back(Quoted(sheet.name));
    if (!chosen.empty() && !absl::EqualsIgnoreCase(sheet.name, chosen)) continue;
    RODASOLO_ASSIGN_OR_RETURN(std::string text, DecodeText(sheet.text));
    texts.push_back({path, std::move(text), /*is_sheet=*/true, sheet.name});
  }
  if (!texts.empty()) return texts;
  if (names.empty()) return Invalid("its sheets are empty");
  return Invalid("--sheet ", Quoted(chosen), " is empty or absent; the sheets with cells are ",
                 absl::StrJoin(names, ", "));
}

}  // namespace

std::string TableText::Name() const {
  return is_sheet ? absl::StrCat(file, ", sheet ", Quoted(sheet)) : file;
}

std::string TableText::Location(int line) const {
  return absl::StrCat(Name(), is_sheet ? ", row " : ":", line, ": ");
}

absl::StatusOr<TableSource> LoadTableSource(const std::string& path, const std::string& sheet,
                                            const std::vector<std::string>& columns,
                                            const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(std::vector<ColumnFlag> flags, ParseColumnFlags(columns));
  absl::StatusOr<std::vector<TableText>> texts = ReadTexts(path, sheet, limits);
  RODASOLO_RETURN_IF_ERROR(Prefixed(texts.status(), path, ": "));
  return TableSource{path, *std::move(texts), std::move(flags)};
}

}  // namespace rodasolo
