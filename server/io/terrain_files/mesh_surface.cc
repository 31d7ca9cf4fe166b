#include "io/terrain_files/mesh_surface.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/mesh_file.h"

namespace rodasolo {
namespace {

// A mesh whose faces are not the grid's own gets at least this many cells along its longer side.
constexpr double kMinSurfaceCells = 256;

// Twice the triangle's area as seen from above; negative if it winds clockwise.
double PlanArea(const Triangle& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]).z();
}

Vec2 PlanSize(const Triangle& corners) {
  const auto& [a, b, c] = corners;
  return (a.cwiseMax(b).cwiseMax(c) - a.cwiseMin(b).cwiseMin(c)).head<2>();
}

// A grid that is not yet allocated, and may be too large to be.
struct SurfaceLayout {
  double nodes() const { return (cells.array() + 1).prod(); }

  Vec2 corner = Vec2::Zero();  // m.
  Vec2 cell = Vec2::Ones();    // m.
  Vec2 cells = Vec2::Ones();   // Whole numbers.
};

// Calls visit(column, row, z) for each node on a triangle, whose x and y are counted in cells.
template <typename Visit>
void ScanTriangle(Triangle corners, const Vec2& cells, const Visit& visit) {
  constexpr double kSlack = 1e-7;  // Cells. A node on the mesh's boundary belongs to it.
  for (Vec3& corner : corners) {
    for (double& x : corner.head<2>()) x = std::abs(x - std::round(x)) < kSlack ? std::round(x) : x;
  }
  std::ranges::sort(corners, {}, [](const Vec3& corner) { return corner.y(); });
  const auto& [low, middle, high] = corners;
  if (low.y() == high.y()) return;
  const auto last_row = static_cast<int64_t>(std::floor(std::min(high.y(), cells.y())));
  for (auto row = static_cast<int64_t>(std::ceil(std::max(low.y(), 0.0))); row <= last_row; ++row) {
    const auto cut = [row](const Vec3& from, const Vec3& to) {
      const double t = (static_cast<double>(row) - from.y()) / (to.y() - from.y());
      return Vec2(std::lerp(from.x(), to.x(), t), std::lerp(from.z(), to.z(), t));
    };
    const bool is_lower = static_cast<double>(row) < middle.y() || middle.y() == high.y();
    Vec2 west = cut(low, high);
    Vec2 east = is_lower ? cut(low, middle) : cut(middle, high);
    if (west.x() > east.x()) std::swap(west, east);
    const auto first = static_cast<int64_t>(std::ceil(std::max(west.x() - kSlack, 0.0)));
    const auto last = static_cast<int64_t>(std::floor(std::min(east.x() + kSlack, cells.x())));
    for (int64_t column = first; column <= last; ++column) {
      const double t = (static_cast<double>(column) - west.x()) / (east.x() - west.x());
      visit(column, row, std::lerp(west[1], east[1], t > 0 ? std::min(t, 1.0) : 0.0));
    }
  }
}

// The faces that a node of the surface sees, from one side.
struct FaceStack {
  void Add(double z) {
    second = std::max(second, std::min(z, highest));
    highest = std::max(highest, z);
    lowest = std::min(lowest, z);
  }

  double highest = -kInfinity;  // m.
  double second = -kInfinity;   // m.
  double lowest = kInfinity;    // m.
};

// The caller prepends the file's path to errors and warnings.
class MeshTop {
 public:
  // `faces` are not vertical, and there is at least one.
  MeshTop(std::vector<Triangle> faces, const ResourceLimits& limits)
      : faces_(std::move(faces)), limits_(limits) {
    for (const Triangle& face : faces_) {
      for (const Vec3& corner : face) box_.extend(corner.head<2>());
      area_ += std::abs(PlanArea(face)) / 2;
      lengths_ += PlanSize(face).y();
    }
  }

  absl::StatusOr<HeightGrid> Sample(const Vec2& cell) const {
    const SurfaceLayout layout{box_.min(), cell,
                               (box_.sizes().array() / cell.array() + 1e-8).floor()};
    if (layout.cells.minCoeff() < 1) {
      return Invalid(" covers only ", box_.sizes().x(), " × ", box_.sizes().y(),
                     " m, which is less than one cell; give a smaller cell, or check mesh_scale");
    }
    RODASOLO_RETURN_IF_ERROR(CheckSize(layout));
    return Rasterize(layout);
  }

  absl::StatusOr<HeightGrid> SampleAtItsOwnDetail(std::vector<std::string>& warnings) {
    const std::optional<Vec2> lattice = SnapToLattice();
    Vec2 wanted = lattice ? *lattice : CellsOfIrregularMesh();
    if (lattice) {
      int parts = static_cast<int>(std::ceil(kMinSurfaceCells / wanted.maxCoeff()));
      while (parts > 1 && !CheckSize(Spanning(parts * wanted)).ok()) --parts;
      wanted *= parts;
    }
    SurfaceLayout layout = Spanning(wanted);
    while (!CheckSize(layout).ok() && layout.cells.maxCoeff() > 1) {
      layout = Spanning((layout.cells / 2).array().ceil());
    }
    RODASOLO_RETURN_IF_ERROR(CheckSize(layout));
    if (layout.cells != wanted) {
      warnings.push_back(absl::StrFormat(
          " is sampled every %.3g m, which loses some detail, to stay within the limits on a grid",
          layout.cell.maxCoeff()));
    }
    RODASOLO_ASSIGN_OR_RETURN(HeightGrid fine, Rasterize(layout));
    if (!lattice || Spanning(*lattice).nodes() >= layout.nodes()) return fine;

    // The mesh's own nodes are enough, unless it has steps, holes or the other diagonals.
    RODASOLO_ASSIGN_OR_RETURN(HeightGrid coarse, Rasterize(Spanning(*lattice)));
    const Vec2 first = box_.min() + 1e-7 * layout.cell;
    const Vec2 last = box_.max() - 1e-7 * layout.cell;
    bool is_same = true;
    ForEachNode(fine, [&](double x, double y, double z) {
      const std::optional<double> height =
          GridHeightAt(coarse, Vec2(x, y).cwiseMax(first).cwiseMin(last));
      is_same = is_same && (height ? std::abs(*height - z) < 1e-5 : std::isnan(z));
    });
    return is_same ? std::move(coarse) : std::move(fine);
  }

  // m² of the floors that have air above them and the top above that. The underside of a solid is
  // no floor, and neither is a face that is buried in one.
  absl::StatusOr<double> CoveredArea() const {
    constexpr double kMinGap = 0.01;  // m.
    SurfaceLayout layout = Spanning(Vec2::Constant(kMinSurfaceCells));
    if (!IsQuick(layout)) return 0.0;
    layout.corner += layout.cell.cwiseProduct(Vec2(0.381966, 0.707107));  // Off the faces' edges.
    std::vector<std::array<FaceStack, 2>> stacks(static_cast<size_t>(layout.nodes()));
    RODASOLO_RETURN_IF_ERROR(Scan(layout, [&](const Triangle& face, size_t node, double z) {
      stacks[node][PlanArea(face) > 0 ? 0 : 1].Add(z);
    }));
    const int64_t covered = std::ranges::count_if(stacks, [](std::array<FaceStack, 2> stack) {
      // Either winding may be the outside, but the top faces up.
      if (stack[1].highest > stack[0].highest) std::swap(stack[0], stack[1]);
      const auto& [up, down] = stack;
      const double floor = up.second + kMinGap;
      return floor > -kInfinity && up.highest > floor &&
             (down.highest > floor || down.lowest > floor);
    });
    return static_cast<double>(covered) * layout.cell.prod();
  }

 private:
  SurfaceLayout Spanning(const Vec2& cells) const {
    return {box_.min(), box_.sizes().cwiseQuotient(cells), cells};
  }

  // If every vertex is a node of one regular grid, but for the rounding in its file, moves it
  // exactly there, and returns that grid's cells.
  std::optional<Vec2> SnapToLattice() {
    Vec2 smallest = Vec2::Constant(kInfinity);
    for (const Triangle& face : faces_) smallest = smallest.cwiseMin(PlanSize(face));
    Vec2 sum = Vec2::Zero();
    Vec2 count = Vec2::Zero();
    for (const Triangle& face : faces_) {
      const Vec2 size = PlanSize(face);
      const Vec2 is_one_cell = (size.array() < 1.5 * smallest.array()).cast<double>();
      sum += is_one_cell.cwiseProduct(size);
      count += is_one_cell;
    }
    const SurfaceLayout layout =
        Spanning((box_.sizes().array() * count.array() / sum.array()).round());
    if (!(layout.nodes() <= DefaultNodeLimit())) return std::nullopt;
    const auto nearest_node = [&](const Vec3& corner) -> Vec2 {
      const Vec2 node = (corner.head<2>() - layout.corner).cwiseQuotient(layout.cell);
      return layout.corner + layout.cell.cwiseProduct(Vec2(node.array().round()));
    };
    const Vec2 tolerance =
        (0.02 * layout.cell).cwiseMin(std::max(1.1e-3, 2e-7 * box_.sizes().norm()));
    for (const Triangle& face : faces_) {
      for (const Vec3& corner : face) {
        const Vec2 error = (nearest_node(corner) - corner.head<2>()).cwiseAbs();
        if ((error - tolerance).maxCoeff() > 0) return std::nullopt;
      }
    }
    for (Triangle& face : faces_) {
      for (Vec3& corner : face) corner.head<2>() = nearest_node(corner);
    }
    return layout.cells;
  }

  // Two cells span the median face.
  Vec2 CellsOfIrregularMesh() const {
    std::vector<double> areas;
    areas.reserve(faces_.size());
    for (const Triangle& face : faces_) areas.push_back(std::abs(PlanArea(face)));
    const auto median = areas.begin() + std::ssize(areas) / 2;
    std::ranges::nth_element(areas, median);
    const double longest = box_.sizes().maxCoeff();
    const double cell =
        std::max({std::min(std::sqrt(*median) / 2, longest / kMinSurfaceCells),
                  std::sqrt(box_.volume() / DefaultNodeLimit()), longest / DefaultNodeLimit()});
    return (box_.sizes() / cell).array().round().max(1);
  }

  double DefaultNodeLimit() const { return std::max(4e6, 8 * static_cast<double>(faces_.size())); }

  // A scan takes a step for each row that a face crosses and for each node on it. Only a heap of
  // slivers or of layers takes many for each node.
  bool IsQuick(const SurfaceLayout& layout) const {
    const double steps = lengths_ / layout.cell.y() + area_ / layout.cell.prod();
    return steps < 1e8 + 32 * (layout.nodes() + static_cast<double>(faces_.size()));
  }

  absl::Status CheckSize(const SurfaceLayout& layout) const {
    if (layout.nodes() > kMaxGridNodes) {
      return Invalid(" would make more than ", kMaxGridNodes, " nodes; give a larger cell");
    }
    if (!IsQuick(layout)) return Invalid(" has too many layers to sample; give a larger cell");
    return Prefixed(limits_.CheckTerrainNodes(static_cast<uint64_t>(layout.nodes())), " ");
  }

  // Calls visit(face, node, z).
  template <typename Visit>
  absl::Status Scan(const SurfaceLayout& layout, const Visit& visit) const {
    const auto columns = static_cast<int64_t>(layout.cells.x()) + 1;
    for (const Triangle& face : faces_) {
      RODASOLO_RETURN_IF_ERROR(Prefixed(limits_.CheckCancelled(), " "));
      Triangle scaled = face;
      for (Vec3& corner : scaled) {
        corner.head<2>() = (corner.head<2>() - layout.corner).cwiseQuotient(layout.cell);
      }
      ScanTriangle(scaled, layout.cells, [&](int64_t column, int64_t row, double z) {
        visit(face, row * columns + column, z);
      });
    }
    return absl::OkStatus();
  }

  absl::StatusOr<HeightGrid> Rasterize(const SurfaceLayout& layout) const {
    HeightGrid grid{.columns = static_cast<int>(layout.cells.x()) + 1,
                    .rows = static_cast<int>(layout.cells.y()) + 1,
                    .cell = layout.cell,
                    .corner = layout.corner};
    grid.heights.assign(NodeIndex(grid, 0, grid.rows), NAN);
    RODASOLO_RETURN_IF_ERROR(Scan(layout, [&](const Triangle& /*face*/, size_t node, double z) {
      if (!(grid.heights[node] >= z)) grid.heights[node] = z;
    }));
    return grid;
  }

  std::vector<Triangle> faces_;
  const ResourceLimits& limits_;
  Eigen::AlignedBox2d box_;
  double area_ = 0;     // m² of all faces, as seen from above.
  double lengths_ = 0;  // m that they span along y, summed.
};

// `advice` says how to change the file's up axis.
absl::StatusOr<Elevation> SurfaceOfMesh(std::vector<Triangle> faces,
                                        const ElevationOptions& options, const std::string& advice,
                                        const ResourceLimits& limits) {
  Elevation out;
  out.format = "Triangle mesh";
  Eigen::AlignedBox3d bounds;
  for (const Triangle& face : faces) {
    for (const Vec3& corner : face) bounds.extend(corner);
  }
  const Vec3 size = bounds.sizes();
  if (!options.mesh.y_is_up && size.y() < 0.5 * std::min(size.x(), size.z())) {
    out.warnings.push_back(" looks like ground that stands on its edge; " + advice);
  }
  constexpr double kMapDistance = 1000;  // m.
  const Vec3 middle(bounds.center().x(), bounds.center().y(), 0);
  if (bounds.exteriorDistance(Vec3(0, 0, bounds.min().z())) >
      std::max(kMapDistance, size.head<2>().maxCoeff())) {
    for (Triangle& face : faces) {
      for (Vec3& corner : face) corner -= middle;
    }
    const double unit = options.mesh.scale;
    out.frame = MapFrame{.origin = middle.head<2>() / unit,
                         .x_axis = Vec2::UnitX() / unit,
                         .y_axis = Vec2::UnitY() / unit,
                         .low = -size.head<2>() / 2,
                         .high = size.head<2>() / 2};
    out.warnings.push_back(absl::StrFormat(
        " is in map coordinates, so its middle, at x %.12g and y %.12g, became the origin",
        middle.x(), middle.y()));
  }
  std::erase_if(faces, [](const Triangle& face) {
    return std::abs(PlanArea(face)) <=
           1e-9 * (face[1] - face[0]).norm() * (face[2] - face[0]).norm();
  });
  if (faces.empty()) return Invalid(" has no face that is seen from above; ", advice);

  MeshTop top(std::move(faces), limits);
  RODASOLO_ASSIGN_OR_RETURN(
      out.grid, options.cell ? top.Sample(*options.cell) : top.SampleAtItsOwnDetail(out.warnings));
  if (std::ranges::all_of(out.grid.heights, [](double z) { return std::isnan(z); })) {
    return Invalid(" lies between the grid's nodes; give a smaller cell");
  }
  RODASOLO_ASSIGN_OR_RETURN(const double covered, top.CoveredArea());
  if (covered > 0) {
    out.warnings.push_back(absl::StrFormat(
        " has overhangs, and about %.3g m² of ground under them is lost, since the surface is the "
        "mesh's top; give bridges and caves as terrain.bodies",
        covered));
  }
  return out;
}

}  // namespace

absl::StatusOr<Elevation> ReadMeshSurface(const std::string& path, const ElevationOptions& options,
                                          const ResourceLimits& limits) {
  for (const auto& [key, is_given] : {std::pair{"window", options.window.has_value()},
                                      std::pair{"size", options.size.has_value()},
                                      std::pair{"nodata", options.nodata.has_value()},
                                      std::pair{"body_radius", options.body_radius.has_value()},
                                      std::pair{"columns", options.columns.has_value()}}) {
    if (!is_given) continue;
    return Invalid(path, " is a mesh, which takes cell, mesh_scale and mesh_up; remove ", key);
  }
  MeshReader reader;
  RODASOLO_ASSIGN_OR_RETURN(std::vector<Triangle> faces,
                            reader.ReadTriangles(path, options.mesh, limits));
  absl::StatusOr<Elevation> surface =
      SurfaceOfMesh(std::move(faces), options, reader.UpAxisAdvice(path), limits);
  if (!surface.ok()) return Prefixed(surface.status(), path);
  for (std::string& warning : surface->warnings) warning.insert(0, path);
  for (std::string& warning : reader.TakeWarnings(path, options.mesh, std::nullopt)) {
    surface->warnings.push_back(std::move(warning));
  }
  return surface;
}

}  // namespace rodasolo
