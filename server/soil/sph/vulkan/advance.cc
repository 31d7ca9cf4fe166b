// Advances resident particles through a step. All domains share each dispatch.
#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

#include "soil/sph/stepping.h"
#include "soil/sph/vulkan/resident.h"

namespace rodasolo::sph::vulkan {
namespace {

// A long step is submitted in batches of substeps. It can then be cancelled, and does not trip the
// watchdog of a GPU that also drives a display.
constexpr uint32_t kMaxBatchSubsteps = 256;
constexpr uint32_t kMaxBatchParticleSteps = 10'000'000;

Float4 ToFloat4(const Eigen::Vector3f& v, float w = 0) { return {v.x(), v.y(), v.z(), w}; }

Float4 ToFloat4(const InterfaceStrength& grip) {
  return ToFloat4(Vec3(grip.friction, grip.residual_friction, grip.adhesion).cast<float>());
}

BoundaryPose ToBoundaryPose(const Boundary::Pose& pose) {
  return {{ToFloat4(pose.axes.col(0)), ToFloat4(pose.axes.col(1)), ToFloat4(pose.axes.col(2))},
          ToFloat4(pose.hub),
          ToFloat4(pose.velocity),
          ToFloat4(pose.spin),
          ToFloat4(pose.down, pose.flat_distance)};
}

void AddReaction(const float* sums, const SolverConstants& constants, Reaction& reaction) {
  const double face = Square(constants.spacing);
  const double mass = constants.density * face * constants.spacing;
  const Eigen::Map<const Eigen::Matrix<float, 3, 6>> parts(sums);
  reaction.impulse.force += mass * parts.col(0).cast<double>();
  reaction.impulse.torque += mass * parts.col(1).cast<double>();
  Mat3 fabric;
  fabric << sums[6], sums[9], sums[10], sums[9], sums[7], sums[11], sums[10], sums[11], sums[8];
  reaction.area += fabric.trace() * face * constants.dt;
  reaction.fabric += fabric * face * constants.dt;
  reaction.normals += parts.col(4).cast<double>() * face * constants.dt;
  reaction.arms += parts.col(5).cast<double>() * face * constants.dt;
}

class DeviceStep {
 public:
  DeviceStep(Stream& stream, const SoilStep& step) : stream_(stream), step_(step) {
    for (const DomainStep& own : step.domains) {
      for (const Boundary& boundary : own.boundaries) partials_ += boundary.patch_count;
    }
    for (const DomainStep& own : step.domains) AddDomain(own);
  }

  bool Run(float max_coordinate) {
    const auto is_in_range = [&](const ResidentParticles& domain) {
      return (domain.box.min().array().abs() < max_coordinate).all() &&
             (domain.box.max().array().abs() < max_coordinate).all();
    };
    if (group_domains_.empty()) return true;
    const auto particles = static_cast<uint32_t>(group_domains_.size()) * kGroupSize;
    const uint32_t batch = std::clamp(kMaxBatchParticleSteps / particles, 1U, kMaxBatchSubsteps);
    for (uint32_t first = 0; first < substeps_; first += batch) {
      if (step_.cancelled != nullptr && *step_.cancelled) break;
      RunBatch(first, std::min(batch, substeps_ - first));
      if (!std::ranges::all_of(residents_, is_in_range)) return false;
    }
    for (size_t p = 0; p < residents_.size(); ++p) {
      step_.domains[p].domain->resident = std::make_shared<ResidentParticles>(residents_[p]);
    }
    return true;
  }

 private:
  void AddDomain(const DomainStep& own) {
    const ResidentParticles& resident = residents_.emplace_back(*own.domain->resident);
    const auto substeps =
        static_cast<uint32_t>(SubstepsFor(own.continuum, step_.dt, own.boundaries));
    substeps_ = std::max(substeps_, substeps);
    const uint32_t groups = GroupsFor(resident.count);
    group_domains_.insert(group_domains_.end(), groups, static_cast<uint32_t>(domains_.size()));
    domains_.push_back({.lifted_low = ToFloat4(own.lifted.min()),
                        .lifted_high = ToFloat4(own.lifted.max()),
                        .constants = ConstantsOf(own.continuum, step_.gravity, step_.dt / substeps),
                        .first = resident.first,
                        .count = resident.count,
                        .substeps = substeps,
                        .first_boundary = static_cast<uint32_t>(boundaries_.size()),
                        .boundaries = static_cast<uint32_t>(own.boundaries.size())});
    for (const Boundary& boundary : own.boundaries) AddBoundary(boundary, groups);
  }

  void AddBoundary(const Boundary& boundary, uint32_t groups) {
    const BoundarySurface& surface = boundary.surface;
    BoundaryParams& params = boundaries_.emplace_back(
        BoundaryParams{.smooth_grip = ToFloat4(surface.smooth),
                       .rim_grip = ToFloat4(surface.rim),
                       .sideways_grip = ToFloat4(surface.sideways),
                       .kind = kWheelShape,
                       .belt_speed = boundary.belt_speed,
                       .flat_rate = boundary.flat_rate,
                       .entrainment = static_cast<float>(surface.entrainment),
                       .radius = boundary.radius,
                       .half_width = boundary.half_width,
                       .tip = boundary.tip,
                       .plates = static_cast<uint32_t>(surface.plates),
                       .patches = boundary.patch_count,
                       .first_total = totals_,
                       .first_partial = partials_,
                       .groups = groups});
    totals_ += boundary.patch_count;
    partials_ += groups * boundary.patch_count;
    if (boundary.shape == nullptr) return;
    const Shape& shape = *boundary.shape;
    const auto [first, is_new] = first_data_.emplace(&shape, shape_data_.size());
    if (is_new) shape_data_.insert(shape_data_.end(), shape.data.begin(), shape.data.end());
    params.low = ToFloat4(shape.bounds.min(), shape.cell);
    params.high = ToFloat4(shape.bounds.max());
    params.nodes = {shape.nodes.x(), shape.nodes.y(), shape.nodes.z(), 0};
    params.kind = shape.kind;
    params.first_datum = first->second;
    params.data = static_cast<uint32_t>(shape.data.size());
  }

  // Fits each domain's grid to its particles. Returns the number of tiles.
  uint32_t PlaceGrids() {
    uint32_t cells = 0;
    for (size_t p = 0; p < domains_.size(); ++p) {
      DomainParams& domain = domains_[p];
      const Eigen::AlignedBox3f& box = residents_[p].box;
      const CellGrid grid(box, static_cast<int>(domain.count), domain.constants.spacing);
      domain.grid_corner = ToFloat4(box.min(), grid.cells_per_metre);
      domain.last_place = {grid.last.x(), grid.last.y(), grid.last.z(), 0};
      domain.first_cell = cells;
      domain.z_stride = grid.z_stride;
      domain.y_stride = grid.y_stride;
      cells += static_cast<uint32_t>(grid.cells);
    }
    return cells / kTileCells + 1;  // The start of the cell after the last is read too.
  }

  std::vector<BoundaryPose> Poses(uint32_t first, uint32_t count) const {
    std::vector<BoundaryPose> poses;
    poses.reserve(count * boundaries_.size());
    for (uint32_t index = first; index < first + count; ++index) {
      for (size_t p = 0; p < domains_.size(); ++p) {
        const double time = index * (step_.dt / domains_[p].substeps);
        for (const Boundary& boundary : step_.domains[p].boundaries) {
          poses.push_back(ToBoundaryPose(boundary.PoseAt(time)));
        }
      }
    }
    return poses;
  }

  // These buffers persist across batches.
  void PrepareStep() {
    const size_t particles = group_domains_.size() * kGroupSize;
    stream_.Bind(kParticlesBinding, residents_[0].buffer);
    stream_.Bind(kSourceBinding, nullptr);
    stream_.Bind(kSourceBinding, stream_.Allocate(ParticleBytes(particles)));
    stream_.Reserve(kSortKeysBinding, particles * sizeof(SortKey));
    stream_.Reserve(kNeighboursBinding, particles * kNeighbourRows * sizeof(uint32_t));
    stream_.Reserve(kDerivedBinding, particles * kDerivedRows * sizeof(Float4));
    stream_.Upload(kGroupDomainsBinding, group_domains_);
    stream_.Upload(kBoundariesBinding, boundaries_);
    stream_.Upload(kShapeDataBinding, shape_data_);
    stream_.Clear(kNextSortsBinding, domains_.size() * sizeof(uint32_t));
  }

  void RunBatch(uint32_t first, uint32_t count) {
    SubstepParams substep{.groups = static_cast<uint32_t>(group_domains_.size()),
                          .tiles = PlaceGrids(),
                          .boundaries = static_cast<uint32_t>(boundaries_.size())};
    stream_.Begin();
    if (first == 0) PrepareStep();
    stream_.Upload(kDomainsBinding, domains_);
    stream_.Upload(kPosesBinding, Poses(first, count));
    // Only the device knows whether a sort is due, so the batch's first is always launched.
    std::vector<Launch> launches(count + 1, {{0, 1, 1, 0}, {0, 1, 1, 0}});
    launches[0].over_particles.x = static_cast<int32_t>(substep.groups);
    launches[0].over_tiles.x = static_cast<int32_t>(substep.tiles);
    stream_.Upload(kLaunchesBinding, launches);
    stream_.Clear(kCellCountsBinding, size_t{substep.tiles} * (kTileCells + 1) * sizeof(uint32_t));
    stream_.Reserve(kCellStartsBinding, size_t{substep.tiles} * kTileCells * sizeof(uint32_t));
    constexpr size_t kReactionBytes = kReactionSums * sizeof(float);
    stream_.Clear(kReactionsBinding, partials_ * kReactionBytes);
    BoxMeasurement boxes(stream_, residents_);

    for (; substep.in_batch < count; ++substep.in_batch) {
      substep.index = first + substep.in_batch;
      RecordSubstep(substep);
    }
    stream_.Dispatch("reactions", substep, substep.boundaries);
    const auto* sums = reinterpret_cast<const float*>(
        stream_.Read(kReactionsBinding, 0, totals_ * kReactionBytes));
    boxes.SubmitAndCollect();

    for (size_t p = 0; p < domains_.size(); ++p) {
      for (Boundary& boundary : step_.domains[p].boundaries) {
        for (size_t patch = 0; patch < boundary.patch_count; ++patch, sums += kReactionSums) {
          AddReaction(sums, domains_[p].constants, boundary.patches[patch]);
        }
      }
    }
  }

  void RecordSubstep(const SubstepParams& substep) {
    const auto if_sorting = [&](std::string_view shader, size_t launch) {
      stream_.DispatchIndirect(shader, substep, kLaunchesBinding,
                               substep.in_batch * sizeof(Launch) + launch);
    };
    if_sorting("sort_count", offsetof(Launch, over_particles));
    if_sorting("sort_scan", offsetof(Launch, over_tiles));
    if_sorting("sort_scatter", offsetof(Launch, over_particles));
    if_sorting("sort_gather", offsetof(Launch, over_particles));
    if_sorting("pairs", offsetof(Launch, over_particles));
    stream_.Dispatch("stress", substep, substep.groups);
    stream_.Dispatch("motion", substep, substep.groups);
  }

  Stream& stream_;
  const SoilStep& step_;
  std::vector<ResidentParticles> residents_;  // These two have one for each domain.
  std::vector<DomainParams> domains_;
  std::vector<uint32_t> group_domains_;
  std::vector<BoundaryParams> boundaries_;
  std::vector<float> shape_data_;
  std::map<const Shape*, uint32_t> first_data_;
  uint32_t totals_ = 0;    // Patches so far.
  uint32_t partials_ = 0;  // Reaction slots so far, including all the totals.
  uint32_t substeps_ = 0;  // The maximum over the domains.
};

}  // namespace

bool AdvanceOnDevice(Stream& stream, const SoilStep& step, float max_coordinate) {
  return DeviceStep(stream, step).Run(max_coordinate);
}

}  // namespace rodasolo::sph::vulkan
