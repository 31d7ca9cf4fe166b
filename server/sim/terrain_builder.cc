#include "sim/terrain_builder.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "collision/heightfield/generator.h"
#include "collision/heightfield/grid.h"
#include "io/meshes/mesh_keys.h"
#include "io/terrain_files/mesh_file.h"
#include "io/wire/geometry.h"
#include "sim/terrain/loose_bodies.h"
#include "sim/terrain/rock_scatter.h"

namespace rodasolo {
namespace {

ElevationOptions ElevationOptionsOf(const v1::Heightfield& in) {
  ElevationOptions options;
  if (in.has_window()) {
    const v1::PixelWindow& window = in.window();
    options.window = PixelWindow{window.column(), window.row(), window.columns(), window.rows()};
  }
  if (in.has_cell()) options.cell = FromProto(in.cell());
  if (in.has_size()) options.size = FromProto(in.size());
  if (in.has_nodata()) options.nodata = in.nodata();
  if (in.has_body_radius()) options.body_radius = in.body_radius();
  if (in.columns() > 0) options.columns = in.columns();
  options.mesh = MeshOptionsOf(in);
  return options;
}

// Some planetary models hold distances from the planet's centre. That is plain only after the
// user's scale and offset, which may have removed the radius already.
void SubtractPlanetRadius(const v1::Heightfield& in, Elevation& elevation) {
  constexpr double kMinRadius = 1e5;   // m; a smaller one could be a real height.
  constexpr double kMaxRelief = 0.02;  // Of the radius.
  std::vector<double> radii = {1737400, 3389500, 6371000};  // The Moon, Mars and Earth.
  if (elevation.body_radius) radii.insert(radii.begin(), *elevation.body_radius);
  if (in.has_body_radius()) radii.insert(radii.begin(), in.body_radius());
  std::vector<double>& heights = elevation.grid.heights;
  for (const double radius : radii) {
    const auto is_far = [&](double z) { return std::abs(z - radius) > kMaxRelief * radius; };
    if (!(radius >= kMinRadius) || std::ranges::any_of(heights, is_far)) continue;
    for (double& height : heights) height -= radius;
    elevation.warnings.push_back(absl::StrFormat(
        "%s holds distances from the planet's centre, so a radius of %.10g m was subtracted",
        in.file(), radius));
    return;
  }
}

absl::StatusOr<Elevation> ElevationInFile(const v1::Heightfield& in, const ResourceLimits& limits) {
  if (in.heights_size() > 0) {
    return InvalidField("file", " cannot be given with heights; keep one source");
  }
  absl::StatusOr<Elevation> elevation = ReadElevation(in.file(), ElevationOptionsOf(in), limits);
  if (!elevation.ok()) return UnderField(elevation.status(), "file");
  return elevation;
}

absl::StatusOr<Elevation> ElevationInline(const v1::Heightfield& in, const ResourceLimits& limits) {
  const int64_t count = in.heights_size();
  const int64_t columns = in.columns();
  if (count == 0) return InvalidField("file", " is missing; give an elevation file, or heights");
  if (columns < 2 || count % columns != 0 || count / columns < 2) {
    return InvalidField("columns", " is ", columns, "; the ", count,
                        " heights must make at least 2 whole rows of at least 2 columns");
  }
  if (in.has_window() || in.has_body_radius()) {
    return InvalidField(in.has_window() ? "window" : "body_radius", " applies only to a file");
  }
  if (!in.has_cell() && !in.has_size()) {
    return InvalidField("cell",
                        " is missing; heights need the metres between their nodes, as [x, y]");
  }
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckTerrainNodes(count), "heights", " "));
  Elevation out;
  HeightGrid& grid = out.grid;
  grid.columns = static_cast<int>(columns);
  grid.rows = static_cast<int>(count / columns);
  grid.cell = in.has_cell()
                  ? FromProto(in.cell())
                  : Vec2(FromProto(in.size()).cwiseQuotient(Vec2(grid.columns, grid.rows)));
  grid.heights.assign(in.heights().begin(), in.heights().end());
  if (in.has_nodata()) std::ranges::replace(grid.heights, in.nodata(), NAN);
  CenterGrid(grid);
  return out;
}

absl::StatusOr<Surface> BuildHeightfield(const v1::Heightfield& in, std::optional<MapFrame>* frame,
                                         std::vector<std::string>& warnings,
                                         const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(Elevation elevation, LoadHeightfield(in, limits));
  if (!elevation.has_size) {
    return InvalidField(
        "size", " is missing; ", in.file(),
        " does not say how much ground it covers, so give size: [x, y] in metres, and "
        "scale, the metres in one level of grey or unit of height");
  }
  if (frame != nullptr) *frame = std::move(elevation.frame);
  for (const std::string& warning : elevation.warnings) {
    warnings.push_back("terrain.heightfield.file: " + warning);
  }
  const int64_t filled = FillHoles(elevation.grid, in.fill_holes());
  const int64_t open =
      std::ranges::count_if(elevation.grid.heights, [](double z) { return std::isnan(z); });
  if (filled + open > 0) {
    warnings.push_back(absl::StrCat("terrain.heightfield: ", filled + open, " nodes have no data; ",
                                    filled, " were filled, and ", open,
                                    " stay holes, in patches larger than fill_holes (",
                                    in.fill_holes(), ")"));
  }
  return Surface(std::make_shared<const HeightGrid>(std::move(elevation.grid)));
}

absl::StatusOr<Surface> BuildGenerated(const v1::GeneratedTerrain& in,
                                       std::vector<TerrainBody>& bodies,
                                       std::vector<std::string>& warnings,
                                       const ResourceLimits& limits) {
  if (in.cell() > in.size()) {
    return InvalidField("cell", " is ", in.cell(), "; it must be at most the size, ", in.size(),
                        " (metres)");
  }
  const double nodes = Square(std::round(in.size() / in.cell()) + 1);
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckTerrainNodes(std::min(nodes, 1e18)), "size", " "));
  if (nodes > kMaxGridNodes) {
    return InvalidField("cell", " is ", in.cell(), ", which makes more than ", kMaxGridNodes,
                        " nodes on a size of ", in.size(),
                        "; give a larger cell or a smaller size");
  }
  GeneratedGround ground =
      GenerateTerrain({.seed = in.seed(),
                       .size = in.size(),
                       .cell = in.cell(),
                       .slope = Radians(in.slope_deg()),
                       .relief = in.relief(),
                       .craters = static_cast<int>(in.craters()),
                       .crater_diameter = in.crater_diameter(),
                       .rocks = in.loose_rocks() ? 0 : static_cast<int>(in.rocks()),
                       .rock_diameter = in.rock_diameter(),
                       .clear_radius = in.clear_radius()},
                      limits.stop);
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), "craters", " "));
  if (ground.left_out > 0) {
    warnings.push_back(absl::StrCat("terrain.generated: ", ground.left_out,
                                    " craters or rocks found no room outside clear_radius"));
  }
  bodies.insert(bodies.end(), ground.rocks.begin(), ground.rocks.end());
  return Surface(std::make_shared<const HeightGrid>(std::move(ground.grid)));
}

// Appends any fixed generated rocks to `bodies`.
absl::StatusOr<Surface> BuildSurface(const v1::Terrain& in, std::vector<TerrainBody>& bodies,
                                     std::optional<MapFrame>* frame,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits) {
  if (!in.has_heightfield() && !in.has_generated()) {
    const double slope = Radians(in.plane().slope_deg());
    return Surface(GroundPlane{.normal = Vec3(0 - std::sin(slope), 0, std::cos(slope))});
  }
  absl::StatusOr<Surface> surface =
      in.has_heightfield() ? BuildHeightfield(in.heightfield(), frame, warnings, limits)
                           : BuildGenerated(in.generated(), bodies, warnings, limits);
  if (surface.ok()) return surface;
  return UnderField(surface.status(),
                    in.has_heightfield() ? "terrain.heightfield" : "terrain.generated");
}

absl::StatusOr<TerrainBody> BuildBody(const v1::Body& in, const std::string& path,
                                      MeshReader& meshes, std::vector<std::string>& warnings,
                                      const ResourceLimits& limits) {
  TerrainBody body{.friction = in.friction(), .sensor = in.sensor(), .name = in.name()};
  if (in.has_mass() && in.sensor()) {
    return InvalidField(path + ".mass", " cannot be given to a sensor, which touches nothing and ",
                        "would fall for ever; remove mass or sensor");
  }
  if (in.has_mass()) body.mass = in.mass();
  if (in.has_box()) {
    body.shape = BoxGeometry{FromProto(in.box()) / 2};
  } else if (in.has_sphere()) {
    body.shape = SphereGeometry{in.sphere()};
  } else if (in.has_cylinder()) {
    body.shape = CylinderGeometry{in.cylinder().radius(), in.cylinder().length() / 2};
  } else if (!in.mesh().empty()) {
    const auto mesh = meshes.Read(in.mesh(), MeshOptionsOf(in), limits);
    if (!mesh.ok()) return UnderField(mesh.status(), path + ".mesh");
    body.shape = *mesh;
    for (const std::string& warning :
         meshes.TakeWarnings(in.mesh(), MeshOptionsOf(in), StandingHeightOf(in))) {
      warnings.push_back(absl::StrCat(path, ".mesh: ", warning));
    }
  } else {
    return InvalidField(path, " has no shape; give it a box, a sphere, a cylinder or a mesh");
  }
  body.motion = {.position = FromProto(in.position()),
                 .orientation = OrientationOfAngles(in.rotation_deg()),
                 .linear_velocity = FromProto(in.velocity()),
                 .angular_velocity = FromProto(in.angular_velocity())};
  return body;
}

// Empty for a plane, which has no edge.
Eigen::AlignedBox2d ExtentOfSurface(const Surface& surface) {
  const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface);
  if (grid == nullptr) return {};
  const Vec3 last = NodeAt(**grid, (*grid)->columns - 1, (*grid)->rows - 1);
  return {(*grid)->corner, Vec2(last.head<2>())};
}

absl::StatusOr<Eigen::AlignedBox2d> AreaOfRocks(const v1::ScatteredRocks& in,
                                                const Surface& surface) {
  constexpr double kSideOnPlane = 40;  // m.
  Eigen::AlignedBox2d grid = ExtentOfSurface(surface);
  if (!grid.isEmpty() && !in.has_size() && !in.has_center()) return grid;
  Vec2 center = FromProto(in.center());
  Vec2 size = in.has_size() ? FromProto(in.size()) : Vec2(kSideOnPlane, kSideOnPlane);
  if (!grid.isEmpty() && !in.has_center()) center = grid.center();
  if (!grid.isEmpty() && !in.has_size()) size = grid.sizes();
  Eigen::AlignedBox2d area(Vec2(center - size / 2), Vec2(center + size / 2));
  if (grid.isEmpty()) return area;
  if (area.intersects(grid)) return area.intersection(grid);
  return InvalidField("terrain.rocks.center", " puts the rocks off the terrain, which covers x ",
                      grid.min().x(), " to ", grid.max().x(), " and y ", grid.min().y(), " to ",
                      grid.max().y(), " (metres)");
}

// `path` is the message that asks for them, and `diameter_key` its key for their size.
absl::Status AddRocks(const RockRecipe& recipe, const std::string& path, const char* diameter_key,
                      const Terrain& surface, std::vector<TerrainBody>& bodies,
                      std::vector<std::string>& warnings, const ResourceLimits& limits) {
  constexpr double kMinLooseDiameter = 0.001;  // m; anything finer is soil.
  if (recipe.density && recipe.diameter < kMinLooseDiameter) {
    return InvalidField(JoinPath(path, diameter_key), " is ", recipe.diameter,
                        "; for loose rocks it must be at least ", kMinLooseDiameter, " (metres)");
  }
  const size_t wanted = bodies.size() + recipe.count;
  ScatterRocks(recipe, surface, bodies, limits.stop);
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), path, " "));
  if (bodies.size() == wanted) return absl::OkStatus();
  warnings.push_back(
      absl::StrCat(path, ": ", wanted - bodies.size(), " of ", recipe.count,
                   " rocks found no room outside clear_radius and clear of other bodies",
                   recipe.density ? ", on a slope of under 25°" : ""));
  return absl::OkStatus();
}

// All but the fixed rocks of a generated terrain, which come with its surface.
absl::Status AddScatteredRocks(const v1::Scenario& scenario, const Terrain& surface,
                               std::vector<TerrainBody>& bodies, std::vector<std::string>& warnings,
                               const ResourceLimits& limits) {
  std::vector<Vec2> starts;
  for (const v1::Rover& rover : scenario.rovers()) {
    starts.emplace_back(rover.start().x(), rover.start().y());
  }
  const v1::GeneratedTerrain& generated = scenario.terrain().generated();
  if (generated.loose_rocks() && generated.rocks() == 0) {
    warnings.emplace_back(
        "terrain.generated.loose_rocks has no effect, since terrain.generated.rocks is 0; set that "
        "to a number of rocks, or use terrain.rocks with `loose: true`");
  }
  if (generated.loose_rocks()) {
    constexpr double kRockDensity = 2700;  // kg/m³, as terrain.proto states.
    RockRecipe recipe{.seed = generated.seed(),
                      .count = static_cast<int>(generated.rocks()),
                      .diameter = generated.rock_diameter(),
                      .area = ExtentOfSurface(surface.surface()),
                      .clear_points = starts,
                      .clear_radius = generated.clear_radius(),
                      .density = kRockDensity};
    recipe.clear_points.emplace_back(0, 0);
    RODASOLO_RETURN_IF_ERROR(
        AddRocks(recipe, "terrain.generated", "rock_diameter", surface, bodies, warnings, limits));
  }
  if (!scenario.terrain().has_rocks()) return absl::OkStatus();
  const v1::ScatteredRocks& in = scenario.terrain().rocks();
  // With the same seed, these would try the places of the generated rocks.
  RockRecipe recipe{.seed = in.seed() + (uint64_t{1} << 63),
                    .count = static_cast<int>(in.count()),
                    .first_number = static_cast<int>(generated.rocks()),
                    .diameter = in.diameter(),
                    .clear_points = std::move(starts),
                    .clear_radius = in.clear_radius()};
  RODASOLO_ASSIGN_OR_RETURN(recipe.area, AreaOfRocks(in, surface.surface()));
  if (in.loose()) recipe.density = in.density();
  return AddRocks(recipe, "terrain.rocks", "diameter", surface, bodies, warnings, limits);
}

}  // namespace

absl::StatusOr<Elevation> LoadHeightfield(const v1::Heightfield& message,
                                          const ResourceLimits& limits) {
  if (message.has_cell() && message.has_size()) {
    return InvalidField("size", " cannot be given with cell; each follows from the other");
  }
  if (!IsMeshFile(message.file()) &&
      (message.has_mesh_scale() || message.mesh_up() != v1::UP_AXIS_UNSPECIFIED)) {
    return InvalidField(message.has_mesh_scale() ? "mesh_scale" : "mesh_up",
                        " applies only to a mesh");
  }
  RODASOLO_ASSIGN_OR_RETURN(Elevation elevation, message.file().empty()
                                                     ? ElevationInline(message, limits)
                                                     : ElevationInFile(message, limits));
  const double scale = message.scale();
  const double offset = message.offset() + message.corner().z();
  for (double& height : elevation.grid.heights) height = height * scale + offset;
  // Many files of the sea floor name a datum for depths, but hold heights.
  if (elevation.holds_depths && scale > 0 &&
      std::ranges::none_of(elevation.grid.heights, [](double z) { return z < 0; })) {
    elevation.warnings.push_back(
        message.file() + " may hold depths, by its coordinate system; if so, give a scale of -1");
  }
  if (!message.file().empty()) SubtractPlanetRadius(message, elevation);
  if (message.has_corner()) {
    const Vec2 corner = FromProto(message.corner()).head<2>();
    if (elevation.frame) elevation.frame->Move(corner - elevation.grid.corner);
    elevation.grid.corner = corner;
  }
  return elevation;
}

absl::StatusOr<Terrain> BuildTerrain(const v1::Scenario& scenario,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits, std::optional<MapFrame>* frame) {
  const v1::Terrain& message = scenario.terrain();
  std::vector<TerrainBody> bodies;
  MeshReader meshes;
  for (const v1::Body& in : message.bodies()) {
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), "terrain", " "));
    const std::string path = IndexPath("terrain.bodies", static_cast<int>(bodies.size()));
    RODASOLO_ASSIGN_OR_RETURN(bodies.emplace_back(), BuildBody(in, path, meshes, warnings, limits));
  }
  RODASOLO_ASSIGN_OR_RETURN(Surface surface,
                            BuildSurface(message, bodies, frame, warnings, limits));
  if (message.has_rocks() || message.generated().loose_rocks() ||
      std::ranges::any_of(message.bodies(), &v1::Body::has_mass)) {
    const Terrain bare(surface);
    RODASOLO_RETURN_IF_ERROR(LiftOntoSurface(bare, bodies, warnings, limits));
    RODASOLO_RETURN_IF_ERROR(AddScatteredRocks(scenario, bare, bodies, warnings, limits));
  }
  return Terrain(std::move(surface), std::move(bodies));
}

}  // namespace rodasolo
