#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/table/csv_writer.h"
#include "io/terrain_files/drawing.h"
#include "io/terrain_files/mesh_file.h"
#include "io/wire/rules.h"
#include "sim/terrain_builder.h"
#include "tools/cli/command.h"
#include "tools/cli/outputs.h"

namespace rodasolo::cli {
namespace {

struct TerrainOptions {
  std::string file;
  bool json = false;
  std::string png;
  std::string size;
  std::string cell;
  std::string window;
  std::optional<double> scale;
  std::optional<double> offset;
  std::optional<double> nodata;
  std::optional<double> body_radius;
  std::string columns;
  std::string mesh_up;
};

struct TerrainInfo {
  Terrain terrain;
  Bounds bounds;
  std::string format;
  int64_t nodata_cells = 0;
  size_t triangles = 0;                    // Of a mesh.
  std::shared_ptr<const HeightGrid> grid;  // Null for a mesh.
};

// Empty unless all are numbers.
std::vector<double> NumbersIn(const std::string& text) {
  std::vector<double> numbers;
  for (const auto part : absl::StrSplit(text, absl::ByAnyChar(",x"))) {
    if (!absl::SimpleAtod(part, &numbers.emplace_back())) return {};
  }
  return numbers;
}

absl::Status SetPair(const std::string& flag, const std::string& text, v1::Vec2* out) {
  const std::vector<double> values = NumbersIn(text);
  if (values.empty() || values.size() > 2)
    return Invalid(flag, " takes X,Y in metres, or one number for both");
  out->set_x(values.front());
  out->set_y(values.back());
  return absl::OkStatus();
}

absl::Status SetWindow(const std::string& text, v1::PixelWindow* out) {
  const std::vector<double> values = NumbersIn(text);
  const auto is_count = [](double x) { return x >= 0 && x <= UINT32_MAX && x == std::floor(x); };
  if (values.size() != 4 || !std::ranges::all_of(values, is_count)) {
    return Invalid("--window takes four whole numbers: COLUMN,ROW,COLUMNS,ROWS");
  }
  out->set_column(static_cast<uint32_t>(values[0]));
  out->set_row(static_cast<uint32_t>(values[1]));
  out->set_columns(static_cast<uint32_t>(values[2]));
  out->set_rows(static_cast<uint32_t>(values[3]));
  return absl::OkStatus();
}

// Rewrites an error about a heightfield's field as one about its flag.
absl::Status AsTerrainFlagError(const absl::Status& status) {
  const FieldError error = FieldError::From(status);
  if (error.path.empty()) return status;
  // The file is a positional argument, and its errors already name it.
  if (error.path == "mesh_scale") return Invalid("--scale", error.detail);
  if (error.path == "file") return Invalid(absl::StripPrefix(error.detail, ": "));
  return Invalid("--", absl::StrReplaceAll(error.path, {{"_", "-"}}), error.detail);
}

absl::StatusOr<std::optional<bool>> IsYUp(const std::string& flag) {
  const std::string up = absl::AsciiStrToLower(flag);
  if (up.empty()) return std::nullopt;
  if (up != "y" && up != "z") return Invalid("--mesh-up is \"", up, "\"; it must be y or z");
  return up == "y";
}

// The flags are a scenario's keys, and are held to the same rules.
absl::StatusOr<v1::Heightfield> HeightfieldOfFlags(const TerrainOptions& options) {
  v1::Heightfield out;
  out.set_file(options.file);
  if (!options.size.empty())
    RODASOLO_RETURN_IF_ERROR(SetPair("--size", options.size, out.mutable_size()));
  if (!options.cell.empty())
    RODASOLO_RETURN_IF_ERROR(SetPair("--cell", options.cell, out.mutable_cell()));
  if (!options.window.empty())
    RODASOLO_RETURN_IF_ERROR(SetWindow(options.window, out.mutable_window()));
  if (!options.columns.empty()) {
    uint32_t columns = 0;
    if (!absl::SimpleAtoi(options.columns, &columns) || columns == 0) {
      return Invalid("--columns takes a whole number above 0");
    }
    out.set_columns(columns);
  }
  RODASOLO_ASSIGN_OR_RETURN(const std::optional<bool> y_is_up, IsYUp(options.mesh_up));
  if (y_is_up) out.set_mesh_up(*y_is_up ? v1::UP_AXIS_Y : v1::UP_AXIS_Z);
  const bool is_mesh = IsMeshFile(options.file);
  if (is_mesh && options.scale) out.set_mesh_scale(*options.scale);
  out.set_scale(is_mesh ? 1 : options.scale.value_or(1));
  out.set_offset(options.offset.value_or(0));
  if (options.nodata) out.set_nodata(*options.nodata);
  if (options.body_radius) out.set_body_radius(*options.body_radius);
  RODASOLO_RETURN_IF_ERROR(AsTerrainFlagError(CheckRules(out)));
  return out;
}

absl::StatusOr<TerrainInfo> ReadGridInfo(const TerrainOptions& options) {
  RODASOLO_ASSIGN_OR_RETURN(const v1::Heightfield message, HeightfieldOfFlags(options));
  absl::StatusOr<Elevation> elevation = LoadHeightfield(message, ResourceLimits::Unlimited());
  RODASOLO_RETURN_IF_ERROR(AsTerrainFlagError(elevation.status()));
  if (!elevation->has_size) {
    elevation->warnings.push_back(
        options.file +
        " does not say how much ground it covers, so its cells were taken as 1 m; "
        "give --size, and --scale for its heights");
  }
  PrintWarnings(elevation->warnings);

  Bounds bounds;
  int64_t nodata_cells = 0;
  ForEachNode(elevation->grid, [&](double x, double y, double z) {
    // A hole still counts towards the map's extent.
    nodata_cells += std::isnan(z) ? 1 : 0;
    bounds.Extend(
        {Vec3(x, y, std::isnan(z) ? kInfinity : z), Vec3(x, y, std::isnan(z) ? -kInfinity : z)});
  });
  const auto grid = std::make_shared<const HeightGrid>(std::move(elevation->grid));
  return TerrainInfo{Terrain(grid), bounds, elevation->format, nodata_cells, 0, grid};
}

absl::StatusOr<TerrainInfo> ReadMeshInfo(const TerrainOptions& options) {
  if (!options.size.empty() || !options.columns.empty() || !options.window.empty() ||
      options.offset || options.nodata || options.body_radius) {
    return Invalid(options.file, " is a mesh, which takes only --scale, --mesh-up and --cell");
  }
  MeshOptions settings{.scale = options.scale.value_or(1)};
  if (!(settings.scale > 0 && settings.scale < kMaxMagnitude)) {
    return Invalid("--scale is ", settings.scale, "; a mesh's must be finite and above 0");
  }
  RODASOLO_ASSIGN_OR_RETURN(settings.y_is_up, IsYUp(options.mesh_up));
  MeshReader reader;
  RODASOLO_ASSIGN_OR_RETURN(const auto mesh,
                            reader.Read(options.file, settings, ResourceLimits::Unlimited()));
  PrintWarnings(reader.TakeWarnings(options.file, settings, 0.0));
  return TerrainInfo{Terrain({}, {{.shape = mesh}}), mesh->bounds(), "Triangle mesh", 0,
                     mesh->size()};
}

std::string InfoAsJson(const TerrainInfo& info) {
  const HeightGrid* grid = info.grid.get();
  const Bounds& bounds = info.bounds;
  const std::string cells =
      grid == nullptr
          ? absl::StrFormat(
                R"("columns": null, "rows": null, "cell_x": null, "cell_y": null, "triangles": %d)",
                info.triangles)
          : absl::StrFormat(R"("columns": %d, "rows": %d, "cell_x": %s, "cell_y": %s)",
                            grid->columns, grid->rows, ShortestDecimal(grid->cell.x()),
                            ShortestDecimal(grid->cell.y()));
  return absl::StrFormat(
      R"({"format": "%s", %s, "min": %s, "max": %s, "nodata_cells": %d, "x": [%s, %s], "y": [%s, %s]})",
      info.format, cells, ShortestDecimal(bounds.low.z()), ShortestDecimal(bounds.high.z()),
      info.nodata_cells, ShortestDecimal(bounds.low.x()), ShortestDecimal(bounds.high.x()),
      ShortestDecimal(bounds.low.y()), ShortestDecimal(bounds.high.y()));
}

std::string InfoAsText(const TerrainInfo& info) {
  std::string text = absl::StrCat("format    ", info.format);
  if (const HeightGrid* grid = info.grid.get()) {
    absl::StrAppendFormat(
        &text, "\ngrid      %d columns × %d rows\ncell      %.6g × %.6g m\nno data   %d cells",
        grid->columns, grid->rows, grid->cell.x(), grid->cell.y(), info.nodata_cells);
  } else {
    absl::StrAppend(&text, "\nfaces     ", info.triangles, " triangles");
  }
  for (int axis = 0; axis < 3; ++axis) {
    absl::StrAppendFormat(&text, "\n%-9s %.7g to %.7g m",
                          std::array{"x, east", "y, north", "height"}[axis], info.bounds.low[axis],
                          info.bounds.high[axis]);
  }
  return text;
}

absl::StatusOr<int> DescribeTerrain(const TerrainOptions& options) {
  RODASOLO_RETURN_IF_ERROR(CheckOutput("--png", options.png));
  RODASOLO_ASSIGN_OR_RETURN(const TerrainInfo info, IsMeshFile(options.file) && options.cell.empty()
                                                        ? ReadMeshInfo(options)
                                                        : ReadGridInfo(options));
  if (!options.png.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string png, DrawTerrain(info.terrain, info.bounds));
    RODASOLO_RETURN_IF_ERROR(WriteOutput(options.png, png));
  }
  std::puts((options.json ? InfoAsJson(info) : InfoAsText(info)).c_str());
  return 0;
}

}  // namespace

Command TerrainCommand() {
  const auto options = std::make_shared<TerrainOptions>();
  return {
      .name = "terrain",
      .summary = "Describe an elevation or mesh file, and draw it",
      .details =
          R"(It reads a file as a scenario does: any local raster that GDAL reads, a .csv, .xyz, .npy or raw
grid, or an OBJ, STL, PLY, DAE or glTF mesh. The flags are the keys of a scenario's
terrain.heightfield. With --cell, a mesh is described as the grid that its top becomes.

Examples:
  rodasolo terrain yard.tif --png yard.png
  rodasolo terrain heights.png --size 50,50 --scale 7.6295e-5 --json
  rodasolo terrain moon.img --window 20000,8000,4096,4096)",
      .options = {{"FILE", "An elevation or mesh file", &options->file, "", true},
                  {"--json", "Print one JSON object", &options->json},
                  OutputOption("--png", "Draw a shaded map, north up; blue is no ground",
                               &options->png, "OUT"),
                  {"--size", "Metres of ground that all the pixels cover", &options->size, "X,Y"},
                  {"--cell", "Metres between pixels", &options->cell, "X,Y"},
                  {"--scale", "Multiplies a grid's heights, or a whole mesh", &options->scale,
                   "FACTOR"},
                  {"--offset", "Added to the heights, after the scale", &options->offset, "METRES"},
                  {"--window", "Read only these pixels, counted from the top left",
                   &options->window, "COLUMN,ROW,COLUMNS,ROWS"},
                  {"--columns", "Values in a row of a raw file that is not square",
                   &options->columns, "COUNT"},
                  {"--nodata", "A stored value that means no data", &options->nodata, "VALUE"},
                  {"--body-radius", "The cells are in degrees, on a sphere this large",
                   &options->body_radius, "METRES"},
                  {"--mesh-up", "The mesh's axis that points up; y for glTF, else z",
                   &options->mesh_up, "y|z"}},
      .run = [options] { return DescribeTerrain(*options); },
  };
}

}  // namespace rodasolo::cli
