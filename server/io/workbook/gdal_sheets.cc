#include "io/workbook/gdal_sheets.h"

#include <cpl_conv.h>
#include <cpl_error.h>
#include <cpl_string.h>
#include <cpl_vsi.h>
#include <gdal.h>
#include <ogr_api.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr uint64_t kMaxUnpackedBytes = uint64_t{32} << 20;

// The XLSX driver recognises a file by its extension.
constexpr const char* kArchivePath = "/vsimem/workbook.xlsx";
constexpr const char* kOdsContentPath = "/vsimem/sheets.xml";

std::string PartPath(const std::string& part) {
  return absl::StrCat("/vsizip/", kArchivePath, "/", part);
}

// GDAL reads the string in place, so it must outlive the file.
void MountInMemory(const char* path, std::string& bytes) {
  VSIFCloseL(VSIFileFromMemBuffer(path, reinterpret_cast<GByte*>(bytes.data()), bytes.size(), 0));
}

// Zero if the archive lacks the part.
uint64_t PartSize(const std::string& part) {
  VSIStatBufL stat{};
  return VSIStatL(PartPath(part).c_str(), &stat) == 0 ? stat.st_size : 0;
}

absl::Status CheckUnpackedSize() {
  const CPLStringList parts(VSIReadDirRecursive(PartPath("").c_str()));
  uint64_t total = 0;
  for (int i = 0; i < parts.size(); ++i) {
    if (!std::string_view(parts[i]).ends_with(".xml")) continue;  // Pictures are never unpacked.
    total += std::min(PartSize(parts[i]), kMaxUnpackedBytes + 1);
  }
  if (total <= kMaxUnpackedBytes) return absl::OkStatus();
  return Invalid("its sheets unpack to more than ", kMaxUnpackedBytes >> 20,
                 " MiB; copy the table to a workbook of its own, or save it as CSV");
}

// GDAL's ODS driver takes a comment for part of its cell's text. It also counts a run of merged
// cells as one, which moves the rest of the row into the wrong columns. So it is given the content
// without comments, and with plain cells in place of merged ones.
std::string OdsContent() {
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  if (VSIIngestFile(nullptr, PartPath("content.xml").c_str(), &bytes, &size, kMaxUnpackedBytes) ==
      0) {
    return "";
  }
  constexpr std::string_view kCommentEnd = "</office:annotation>";
  std::string_view rest(reinterpret_cast<const char*>(bytes), size);
  std::string content;
  for (size_t end = 0; (end = rest.find(kCommentEnd)) != std::string_view::npos;) {
    content += rest.substr(0, rest.rfind("<office:annotation", end));
    rest.remove_prefix(end + kCommentEnd.size());
  }
  content += rest;
  return absl::StrReplaceAll(content, {{"table:covered-table-cell", "table:table-cell"}});
}

std::string OnOneLine(std::string text) {
  std::ranges::replace_if(text, absl::ascii_iscntrl, ' ');
  return text;
}

// The drivers give a feature for every row, empty or not.
Sheet SheetOf(OGRLayerH layer) {
  Sheet sheet{OnOneLine(OGR_L_GetName(layer))};
  OGR_L_ResetReading(layer);
  while (OGRFeatureH row = OGR_L_GetNextFeature(layer)) {
    int column = 0;
    for (int i = 0, count = OGR_F_GetFieldCount(row); i < count; ++i) {
      if (OGR_F_IsFieldSetAndNotNull(row, i) == 0) continue;
      const std::string cell = OnOneLine(OGR_F_GetFieldAsString(row, i));
      if (cell.starts_with("of:=")) continue;  // An ODS formula whose value is empty.
      sheet.text.append(i - std::exchange(column, i), '\t');
      absl::StrAppend(&sheet.text, "\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}}), "\"");
    }
    sheet.text += '\n';
    OGR_F_Destroy(row);
  }
  return sheet;
}

// A driver that meets an error goes on with part of a sheet, so every error must be noticed.
void KeepFirstFailure(CPLErr level, CPLErrorNum /*number*/, const char* message) {
  auto& failure = *static_cast<std::string*>(CPLGetErrorHandlerUserData());
  if (level >= CE_Failure && failure.empty()) failure = OnOneLine(message);
}

}  // namespace

absl::StatusOr<std::vector<Sheet>> ReadSheetsWithGdal(std::string bytes) {
  std::string failure;
  CPLPushErrorHandlerEx(KeepFirstFailure, &failure);
  RegisterOGRXLSX();
  RegisterOGRODS();
  for (const char* key : {"OGR_XLSX_HEADERS", "OGR_ODS_HEADERS"})
    CPLSetConfigOption(key, "DISABLE");
  // Numbers keep every stored digit only as strings.
  for (const char* key : {"OGR_XLSX_FIELD_TYPES", "OGR_ODS_FIELD_TYPES"}) {
    CPLSetConfigOption(key, "STRING");
  }
  CPLSetConfigOption("ODS_RESOLVE_FORMULAS", "NO");  // GDAL knows few functions.
  MountInMemory(kArchivePath, bytes);
  RODASOLO_RETURN_IF_ERROR(CheckUnpackedSize());

  const bool is_ods = PartSize("content.xml") > 0;
  std::string content = is_ods ? OdsContent() : "";
  if (is_ods) MountInMemory(kOdsContentPath, content);
  const std::array<const char*, 2> drivers = {is_ods ? "ODS" : "XLSX"};
  const std::string name = is_ods ? absl::StrCat("ODS:", kOdsContentPath) : kArchivePath;
  GDALDatasetH workbook =
      GDALOpenEx(name.c_str(), GDAL_OF_VECTOR, drivers.data(), nullptr, nullptr);
  std::vector<Sheet> sheets;
  for (int i = 0; workbook != nullptr && i < GDALDatasetGetLayerCount(workbook); ++i) {
    sheets.push_back(SheetOf(GDALDatasetGetLayer(workbook, i)));
  }
  CPLPopErrorHandler();
  if (workbook != nullptr && failure.empty()) return sheets;
  return Invalid("it cannot be read as an .xlsx or .ods workbook",
                 failure.empty() ? "" : " (" + failure + ")",
                 "; if it opens in a spreadsheet program, save the table as CSV");
}

}  // namespace rodasolo
