#include "io/wire/deformation.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "io/wire/chunks.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

constexpr int kMaxPatchSide = 500;      // Nodes; a square of them fits in one message.
constexpr size_t kPatchOverhead = 128;  // Max bytes of a patch or cloud, less its floats.
constexpr size_t kMaxParticles = (kChunkBytes - kPatchOverhead) / (4 * sizeof(float));

// Converts as many nodes as fit in one message, starting at (column, row).
void PieceToProto(const SurfacePatch& patch, int column, int row, v1::SurfacePatch* out) {
  const int columns = std::min(kMaxPatchSide, patch.columns - column);
  const int rows = std::min(kMaxPatchSide, patch.rows - row);
  v1::Grid* grid = out->mutable_grid();
  grid->set_columns(columns);
  grid->set_rows(rows);
  ToProto(patch.cell, grid->mutable_cell());
  ToProto(Vec2(patch.corner + patch.cell.cwiseProduct(Vec2(column, row))), grid->mutable_corner());
  for (int i = row; i < row + rows; ++i) {
    const auto first = patch.offsets.begin() + ptrdiff_t{i} * patch.columns + column;
    out->mutable_offsets()->Add(first, first + columns);
  }
}

// Converts as many particles as fit in one message, starting at `first`.
void PieceToProto(const ParticleCloud& cloud, size_t first, v1::ParticleCloud* out) {
  const size_t end = std::min(first + kMaxParticles, cloud.positions.size() / 3);
  out->set_diameter(cloud.diameter);
  ToProto(cloud.origin, out->mutable_origin());
  out->mutable_positions()->Add(cloud.positions.data() + 3 * first,
                                cloud.positions.data() + 3 * end);
  if (3 * cloud.speeds.size() != cloud.positions.size()) return;
  out->mutable_speeds()->Add(cloud.speeds.data() + first, cloud.speeds.data() + end);
}

bool AllFinite(const google::protobuf::RepeatedField<float>& numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

absl::StatusOr<ParticleCloud> CloudFromProto(const v1::ParticleCloud& in) {
  if (in.positions_size() % 3 != 0 ||
      (!in.speeds().empty() && in.speeds_size() != in.positions_size() / 3)) {
    return Invalid("particles with ", in.positions_size(), " coordinates and ", in.speeds_size(),
                   " speeds; each needs three coordinates, and all or none a speed");
  }
  const Vec3 origin = FromProto(in.origin());
  if (!(in.diameter() > 0) || !std::isfinite(in.diameter()) || !origin.allFinite() ||
      !AllFinite(in.positions()) || !AllFinite(in.speeds())) {
    return Invalid("particles with no diameter, or with a number that is not finite");
  }
  return ParticleCloud{in.diameter(),
                       origin,
                       {in.positions().begin(), in.positions().end()},
                       {in.speeds().begin(), in.speeds().end()}};
}

}  // namespace

bool SendDeformation(const Deformation& deformation, uint64_t epoch,
                     const std::function<bool(const v1::GetDeformationResponse&)>& send) {
  v1::GetDeformationResponse part;
  part.mutable_mark()->set_epoch(epoch);
  part.mutable_mark()->set_version(deformation.version);
  part.set_whole(deformation.whole);
  size_t bytes = 0;
  const auto make_room = [&](size_t floats) {
    const size_t size = kPatchOverhead + sizeof(float) * floats;
    if (bytes + size > kChunkBytes) {
      if (!send(part)) return false;
      part.Clear();
      bytes = 0;
    }
    bytes += size;
    return true;
  };
  for (const SurfacePatch& patch : deformation.patches) {
    if (std::ssize(patch.offsets) != ptrdiff_t{patch.columns} * patch.rows) continue;
    for (int row = 0; row < patch.rows; row += kMaxPatchSide) {
      for (int column = 0; column < patch.columns; column += kMaxPatchSide) {
        v1::SurfacePatch piece;
        PieceToProto(patch, column, row, &piece);
        if (!make_room(piece.offsets().size())) return false;
        *part.add_patches() = std::move(piece);
      }
    }
  }
  for (const ParticleCloud& cloud : deformation.particles) {
    for (size_t first = 0; first < cloud.positions.size() / 3; first += kMaxParticles) {
      v1::ParticleCloud piece;
      PieceToProto(cloud, first, &piece);
      if (!make_room(piece.positions().size() + piece.speeds().size())) return false;
      *part.add_particles() = std::move(piece);
    }
  }
  return send(part);
}

absl::Status AddDeformation(const v1::GetDeformationResponse& in, bool first, Deformation& out) {
  if (first) out = {in.mark().version(), in.whole()};
  for (const v1::SurfacePatch& patch : in.patches()) {
    const v1::Grid& grid = patch.grid();
    const uint64_t nodes = uint64_t{grid.columns()} * grid.rows();
    if (nodes == 0 || nodes != static_cast<uint64_t>(patch.offsets_size())) {
      return Invalid("a patch of ", grid.columns(), " × ", grid.rows(), " nodes with ",
                     patch.offsets_size(), " offsets");
    }
    const Vec2 cell = FromProto(grid.cell());
    const Vec2 corner = FromProto(grid.corner());
    if (!(cell.minCoeff() > 0) || !cell.allFinite() || !corner.allFinite()) {
      return Invalid("a patch with an invalid cell or corner");
    }
    if (!AllFinite(patch.offsets())) return Invalid("a patch with an offset that is not finite");
    out.patches.push_back({static_cast<int>(grid.columns()),
                           static_cast<int>(grid.rows()),
                           cell,
                           corner,
                           {patch.offsets().begin(), patch.offsets().end()}});
  }
  for (const v1::ParticleCloud& cloud : in.particles()) {
    RODASOLO_ASSIGN_OR_RETURN(out.particles.emplace_back(), CloudFromProto(cloud));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
