#include "io/wire/setup.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

constexpr uint64_t kMaxStreamedNodes = uint64_t{1} << 29;  // 4 GiB of heights.

absl::Status CheckGridLayout(const v1::Grid& grid, const std::string& path,
                             const ResourceLimits& limits) {
  if (grid.columns() < 2 || grid.rows() < 2 ||
      uint64_t{grid.columns()} * grid.rows() > kMaxStreamedNodes) {
    return InvalidField(path, " has ", grid.columns(), " × ", grid.rows(),
                        " nodes; it must have at least 2 × 2, and at most ", kMaxStreamedNodes,
                        " in all");
  }
  RODASOLO_RETURN_IF_ERROR(
      AtField(limits.CheckTerrainNodes(uint64_t{grid.columns()} * grid.rows()), path, " "));
  if (grid.cell().x() <= 0 || grid.cell().y() <= 0) {
    return InvalidField(path + ".cell", " is ", grid.cell().x(), " × ", grid.cell().y(),
                        "; both must be above 0 (metres)");
  }
  return absl::OkStatus();
}

}  // namespace

void ToProto(const WheelShape& in, v1::WheelShape* out) {
  out->Clear();
  out->set_id(in.id);
  out->set_name(in.name);
  out->set_radius(in.radius);
  out->set_width(in.width);
  if (in.grousers.count > 0 || in.grousers.height > 0) {
    out->mutable_grousers()->set_count(in.grousers.count);
    out->mutable_grousers()->set_height(in.grousers.height);
  }
}

void ToProto(const SoilTraits& in, const std::string& name, v1::SoilTraits* out) {
  out->Clear();
  out->set_name(name);
  out->set_memory(in.memory == SoilMemory::kStateless  ? v1::SOIL_MEMORY_STATELESS
                  : in.memory == SoilMemory::kRollback ? v1::SOIL_MEMORY_ROLLBACK
                                                       : v1::SOIL_MEMORY_FORWARD_ONLY);
  if (in.max_dt) out->set_max_dt(*in.max_dt);
  out->set_owns_geometry(in.owns_geometry);
  out->set_holds_suspension(in.holds_suspension);
  out->set_ignores_grousers(in.ignores_grousers);
  out->set_partial_queries(in.partial_queries);
}

absl::StatusOr<SoilTraits> TraitsFromProto(const v1::SoilTraits& in) {
  SoilTraits out{.owns_geometry = in.owns_geometry(),
                 .holds_suspension = in.holds_suspension(),
                 .ignores_grousers = in.ignores_grousers(),
                 .partial_queries = in.partial_queries()};
  // An unknown kind from a later release is treated as forward-only, the weakest guarantee.
  if (in.memory() == v1::SOIL_MEMORY_STATELESS) out.memory = SoilMemory::kStateless;
  if (in.memory() == v1::SOIL_MEMORY_ROLLBACK) out.memory = SoilMemory::kRollback;
  if (in.has_max_dt()) {
    if (!(in.max_dt() > 0)) {
      return Invalid("a max_dt of ", in.max_dt(), "; it must be above 0 (seconds), or absent");
    }
    if (std::isfinite(in.max_dt())) out.max_dt = in.max_dt();
  }
  return out;
}

void ToProto(const Surface& in, v1::Surface* out) {
  out->Clear();
  if (const auto* plane = std::get_if<GroundPlane>(&in)) {
    ToProto(plane->point, out->mutable_plane()->mutable_point());
    ToProto(plane->normal, out->mutable_plane()->mutable_normal());
  } else if (const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&in)) {
    out->mutable_grid()->set_columns((*grid)->columns);
    out->mutable_grid()->set_rows((*grid)->rows);
    ToProto((*grid)->cell, out->mutable_grid()->mutable_cell());
    ToProto((*grid)->corner, out->mutable_grid()->mutable_corner());
  }
}

void ToProto(const SoilSetup& in, v1::SoilSetup* out) {
  out->Clear();
  out->set_simulation(in.simulation);
  out->set_epoch(in.epoch);
  out->set_gravity(in.gravity);
  out->set_dt(in.dt);
  ToProto(in.surface, out->mutable_surface());
  for (const WheelShape& wheel : in.wheels) ToProto(wheel, out->add_wheels());
}

bool SendHeights(const Surface& surface, v1::HeightChunk* chunk,
                 const std::function<bool()>& send) {
  const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface);
  if (grid == nullptr) return true;
  for (std::span<const double> rest = (*grid)->heights; !rest.empty();) {
    const auto part = rest.first(std::min(rest.size(), kChunkBytes / sizeof(double)));
    chunk->mutable_heights()->Assign(part.begin(), part.end());
    if (!send()) return false;
    rest = rest.subspan(part.size());
  }
  return true;
}

absl::StatusOr<SurfaceReader> SurfaceReader::Begin(const v1::Surface& in, const std::string& path,
                                                   const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, path));
  SurfaceReader reader;
  if (in.has_plane()) {
    GroundPlane plane{.point = FromProto(in.plane().point())};
    if (in.plane().has_normal()) plane.normal = FromProto(in.plane().normal());
    // A normal that is unit length within rounding keeps its bits.
    if (std::abs(plane.normal.squaredNorm() - 1) >= 1e-12) plane.normal.normalize();
    reader.surface_ = plane;
  } else if (in.has_grid()) {
    RODASOLO_RETURN_IF_ERROR(CheckGridLayout(in.grid(), path + ".grid", limits));
    // The heights are not reserved, so a declared size alone allocates nothing.
    reader.grid_ = std::make_shared<HeightGrid>(HeightGrid{
        .columns = static_cast<int>(in.grid().columns()),
        .rows = static_cast<int>(in.grid().rows()),
        .cell = FromProto(in.grid().cell()),
        .corner = FromProto(in.grid().corner()),
    });
    reader.surface_ = reader.grid_;
  }
  return reader;
}

size_t SurfaceReader::Nodes() const {
  return static_cast<size_t>(grid_->columns) * static_cast<size_t>(grid_->rows);
}

absl::Status SurfaceReader::Add(const v1::HeightChunk& chunk) {
  if (grid_ == nullptr) return Invalid("heights came, but the surface is not a grid");
  std::vector<double>& heights = grid_->heights;
  if (heights.size() + chunk.heights().size() > Nodes()) {
    return Invalid("more heights came than the grid's ", grid_->columns, " × ", grid_->rows);
  }
  for (const double height : chunk.heights()) {
    if (std::abs(height) > kMaxMagnitude) {
      return InvalidField(absl::StrCat("heights[", heights.size(), "]"), " is ", height,
                          "; it must be within ±", kMaxMagnitude, " (metres), or NaN for a hole");
    }
    heights.push_back(height);
  }
  return absl::OkStatus();
}

absl::StatusOr<Surface> SurfaceReader::Finish() const {
  if (grid_ != nullptr && grid_->heights.size() != Nodes()) {
    return Invalid(grid_->heights.size(), " heights came, but a grid of ", grid_->columns, " × ",
                   grid_->rows, " needs ", Nodes());
  }
  return surface_;
}

absl::StatusOr<SoilSetup> SetupFromProto(const v1::SoilSetup& in) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, "setup"));
  if (in.simulation().empty())
    return InvalidField("setup.simulation", " is empty; give it a unique name");
  if (in.gravity() < 0) {
    return InvalidField("setup.gravity", " is ", in.gravity(),
                        "; it must be at least 0 (m/s², along -Z)");
  }
  if (in.dt() <= 0)
    return InvalidField("setup.dt", " is ", in.dt(), "; it must be above 0 (seconds)");
  SoilSetup out{
      .simulation = in.simulation(), .epoch = in.epoch(), .gravity = in.gravity(), .dt = in.dt()};
  std::set<uint32_t> ids;
  for (const v1::WheelShape& wheel : in.wheels()) {
    if (wheel.radius() <= 0 || wheel.width() <= 0) {
      return InvalidField(IndexPath("setup.wheels", static_cast<int>(out.wheels.size())),
                          " has a radius of ", wheel.radius(), " and a width of ", wheel.width(),
                          "; both must be above 0 (metres)");
    }
    if (!ids.insert(wheel.id()).second) {
      return Invalid("two of setup.wheels have the id ", wheel.id(), "; give each its own");
    }
    out.wheels.push_back({wheel.id(),
                          wheel.name(),
                          wheel.radius(),
                          wheel.width(),
                          {static_cast<int>(wheel.grousers().count()), wheel.grousers().height()}});
  }
  return out;
}

}  // namespace rodasolo
