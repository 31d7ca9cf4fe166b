// The CPU backend, which keeps all its particles in Domain::particles.
#include "soil/sph/backend.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/thread_pool.h"
#include "soil/sph/cpu/contact.h"
#include "soil/sph/stepping.h"

namespace rodasolo::sph {
namespace {

// Advances one domain. Its members are scratch space: a step depends only on the particles.
class CpuSolver {
 public:
  void Advance(const SoilStep& step, DomainStep& own, ThreadPool& pool);

 private:
  void SortByCell(Particles& particles);
  void RebuildNeighbours(Particles& particles, ThreadPool& pool);

  KernelData data_ = {};
  Particles sorted_;
  std::vector<int32_t> cells_;  // Of each particle, before the sort.
  std::vector<int32_t> order_;
  std::vector<int32_t> cell_of_;
  std::vector<int32_t> cell_start_;
  std::vector<float> sums_;
  std::vector<Quad> quads_;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<int>> candidates_;  // For each boundary, the particles it may touch.
};

// A stable counting sort. It first refreshes the reference positions.
void CpuSolver::SortByCell(Particles& particles) {
  const int count = data_.count;
  const float tolerance = kRefTolerance * data_.spacing;
  Eigen::AlignedBox3f box;
  for (int i = 0; i < count; ++i) {
    const Eigen::Vector3f at(particles[kX][i], particles[kY][i], particles[kZ][i]);
    Eigen::Vector3f ref(particles[kRefX][i], particles[kRefY][i], particles[kRefZ][i]);
    if ((at - ref).squaredNorm() > tolerance * tolerance) {
      ref = at;
      for (int axis = 0; axis < 3; ++axis) particles[kRefX + axis][i] = at[axis];
    }
    box.extend(ref);
  }
  const CellGrid grid(box, count, data_.spacing);
  data_.z_stride = grid.z_stride;
  data_.y_stride = grid.y_stride;

  cells_.resize(count);
  cell_start_.assign(grid.cells + 2, 0);
  for (int i = 0; i < count; ++i) {
    const auto along = [&](int axis) {
      const float place = (particles[kRefX + axis][i] - box.min()[axis]) * grid.cells_per_metre;
      return 1 + std::clamp(static_cast<int>(place), 0, grid.last[axis]);
    };
    cells_[i] = along(0) + along(1) * data_.y_stride + along(2) * data_.z_stride;
    ++cell_start_[cells_[i] + 2];
  }
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  order_.resize(count);
  for (int i = 0; i < count; ++i) order_[cell_start_[cells_[i] + 1]++] = i;
}

void CpuSolver::RebuildNeighbours(Particles& particles, ThreadPool& pool) {
  SortByCell(particles);
  const int count = data_.count;
  const int blocks = (count + kBlock - 1) / kBlock;
  const int padded = (blocks + 1) * kBlock;
  sorted_.Resize(padded);
  cell_of_.resize(count);
  sums_.resize(size_t{7} * padded);
  quads_.resize(size_t{4} * padded);
  chunks_.resize((blocks + kChunkBlocks - 1) / kChunkBlocks);
  Quad* const refs = quads_.data();
  data_.refs = refs;
  data_.velocities = refs + padded;
  data_.stresses = data_.velocities + padded;
  data_.expansion = &sums_[size_t{6} * padded];
  data_.cell_of = cell_of_.data();
  data_.cell_start = cell_start_.data();
  for (int f = 0; f < kFields; ++f) data_.fields[f] = sorted_[f];
  for (size_t axis = 0; axis < 3; ++axis) {
    data_.gradient_sum[axis] = &sums_[axis * padded];
    data_.drag[axis] = &sums_[(3 + axis) * padded];
  }

  const auto chunks = static_cast<int>(chunks_.size());
  pool.ForEach(chunks, [&](int c) {
    Chunk& chunk = chunks_[c];
    chunk.first = c * kChunk;
    chunk.blocks = std::min(kChunkBlocks, blocks - c * kChunkBlocks);
    const int end = chunk.first + chunk.blocks * kBlock;
    const int real = std::min(end, count);
    const auto& to = data_.fields;
    for (int f = 0; f < kFields; ++f) {
      const float* from = particles[f];
      for (int i = chunk.first; i < real; ++i) to[f][i] = from[order_[i]];
      // The padding of the last block is fixed, and is in no neighbour list.
      std::fill(to[f] + real, to[f] + end, f == kVolume ? 1.0F : 0.0F);
    }
    for (int i = chunk.first; i < real; ++i) cell_of_[i] = cells_[order_[i]];
    for (int i = chunk.first; i < end; ++i) {
      refs[i] = {to[kRefX][i], to[kRefY][i], to[kRefZ][i], to[kVolume][i]};
      data_.velocities[i] = {to[kVx][i], to[kVy][i], to[kVz][i], to[kVolume][i]};
    }
  });
  std::swap(particles, sorted_);
  pool.ForEach(chunks, [&](int c) { FindPairs(data_, chunks_[c]); });
}

void CpuSolver::Advance(const SoilStep& step, DomainStep& own, ThreadPool& pool) {
  Particles& particles = own.domain->particles;
  if (particles.size() == 0) return;
  const auto substeps = static_cast<int>(SubstepsFor(own.continuum, step.dt, own.boundaries));
  const double dt = step.dt / substeps;
  data_ = {ConstantsOf(own.continuum, step.gravity, dt), particles.size()};
  candidates_.resize(own.boundaries.size());
  for (int i = 0; i < particles.size() && !own.lifted.isEmpty(); ++i) {
    const Eigen::Vector3f at(particles[kX][i], particles[kY][i], particles[kZ][i]);
    if (own.lifted.contains(at)) particles[kDamage][i] = kPoured;
  }

  const float max_drift = kMaxDrift * data_.spacing;
  const auto has_drifted = [&](const Chunk& chunk) { return chunk.drift > max_drift * max_drift; };
  for (int substep = 0; substep < substeps; ++substep) {
    if (step.cancelled != nullptr && *step.cancelled) break;
    const double time = substep * dt;
    if (substep == 0 || std::ranges::any_of(chunks_, has_drifted)) {
      RebuildNeighbours(particles, pool);
      for (size_t w = 0; w < candidates_.size(); ++w) {
        FindCandidates(own.boundaries[w], data_, time, step.dt, max_drift, candidates_[w]);
      }
    }
    const auto chunks = static_cast<int>(chunks_.size());
    pool.ForEach(chunks, [&](int c) { UpdateStress(data_, chunks_[c]); });
    pool.ForEach(chunks, [&](int c) { UpdateMotion(data_, chunks_[c]); });
    for (size_t w = 0; w < candidates_.size(); ++w) {
      SolveContacts(own.boundaries[w], candidates_[w], data_, time);
    }
  }
  particles.Resize(data_.count);
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : pool_(threads) {}

  absl::Status Relocate(const Relocation& /*relocation*/,
                        absl::FunctionRef<void()> place) override {
    place();
    return absl::OkStatus();
  }

  absl::Status Advance(const SoilStep& step) override {
    solvers_.resize(step.domains.size());
    pool_.ForEach(static_cast<int>(step.domains.size()),
                  [&](int p) { solvers_[p].Advance(step, step.domains[p], pool_); });
    const auto is_near = [](float metres) { return std::abs(metres) < kMaxCoordinate; };
    for (const DomainStep& own : step.domains) {
      for (const int axis : {kX, kY, kZ}) {
        if (!std::ranges::all_of(own.domain->particles.fields[axis], is_near)) return Diverged();
      }
    }
    return absl::OkStatus();
  }

  Eigen::AlignedBox3f BoundsOf(const Domain& domain) const override {
    const Particles& particles = domain.particles;
    Eigen::AlignedBox3f box;
    for (int i = 0; i < particles.size(); ++i) {
      box.extend(Eigen::Vector3f(particles[kX][i], particles[kY][i], particles[kZ][i]));
    }
    return box;
  }

  absl::Status Download(std::span<Domain> /*domains*/) override { return absl::OkStatus(); }

 private:
  ThreadPool pool_;
  std::vector<CpuSolver> solvers_;  // One for each domain.
};

}  // namespace

std::unique_ptr<Backend> MakeCpuBackend(int threads) {
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace rodasolo::sph
