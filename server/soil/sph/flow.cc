#include "soil/sph/flow.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "soil/sph/stepping.h"

namespace rodasolo::hybrid {

// A counting sort, which keeps the order within a cell.
void Flow::SortByCell(Particles& particles) {
  const int count = data_.count;
  const float play = kSitePlay * data_.spacing;
  Eigen::AlignedBox3f box;
  for (int i = 0; i < count; ++i) {
    const Eigen::Vector3f at(particles[kX][i], particles[kY][i], particles[kZ][i]);
    Eigen::Vector3f site(particles[kSiteX][i], particles[kSiteY][i], particles[kSiteZ][i]);
    if ((at - site).squaredNorm() > play * play) {
      site = at;
      for (int axis = 0; axis < 3; ++axis) particles[kSiteX + axis][i] = at[axis];
    }
    box.extend(site);
  }
  const CellGrid grid(box, count, data_.spacing);
  data_.z_stride = grid.z_stride;
  data_.y_stride = grid.y_stride;

  cells_.resize(count);
  cell_start_.assign(grid.cells + 2, 0);
  for (int i = 0; i < count; ++i) {
    const auto along = [&](int axis) {
      const float place = (particles[kSiteX + axis][i] - box.min()[axis]) * grid.cells_per_metre;
      return 1 + std::clamp(static_cast<int>(place), 0, grid.last[axis]);
    };
    cells_[i] = along(0) + along(1) * data_.y_stride + along(2) * data_.z_stride;
    ++cell_start_[cells_[i] + 2];
  }
  std::partial_sum(cell_start_.begin(), cell_start_.end(), cell_start_.begin());
  order_.resize(count);
  for (int i = 0; i < count; ++i) order_[cell_start_[cells_[i] + 1]++] = i;
}

void Flow::Arrange(Particles& particles, ThreadPool& crew) {
  SortByCell(particles);
  const int count = data_.count;
  const int blocks = (count + kBlock - 1) / kBlock;
  const int padded = (blocks + 1) * kBlock;
  sorted_.Resize(padded);
  cell_of_.resize(count);
  sums_.resize(size_t{7} * padded);
  quads_.resize(size_t{4} * padded);
  chunks_.resize((blocks + kChunkBlocks - 1) / kChunkBlocks);
  Quad* const sites = quads_.data();
  data_.sites = sites;
  data_.velocities = sites + padded;
  data_.stresses = data_.velocities + padded;
  data_.swelling = &sums_[size_t{6} * padded];
  data_.cell_of = cell_of_.data();
  data_.cell_start = cell_start_.data();
  for (int f = 0; f < kFields; ++f) data_.fields[f] = sorted_[f];
  for (size_t axis = 0; axis < 3; ++axis) {
    data_.openness[axis] = &sums_[axis * padded];
    data_.drag[axis] = &sums_[(3 + axis) * padded];
  }

  const auto chunks = static_cast<int>(chunks_.size());
  crew.ForEach(chunks, [&](int c) {
    Chunk& chunk = chunks_[c];
    chunk.first = c * kChunk;
    chunk.blocks = std::min(kChunkBlocks, blocks - c * kChunkBlocks);
    const int end = chunk.first + chunk.blocks * kBlock;
    const int real = std::min(end, count);
    const auto& to = data_.fields;
    for (int f = 0; f < kFields; ++f) {
      const float* from = particles[f];
      for (int i = chunk.first; i < real; ++i) to[f][i] = from[order_[i]];
      // Those that fill the last block are held still, and are nobody's neighbours.
      std::fill(to[f] + real, to[f] + end, f == kVolume ? 1.0F : 0.0F);
    }
    for (int i = chunk.first; i < real; ++i) cell_of_[i] = cells_[order_[i]];
    for (int i = chunk.first; i < end; ++i) {
      sites[i] = {to[kSiteX][i], to[kSiteY][i], to[kSiteZ][i], to[kVolume][i]};
      data_.velocities[i] = {to[kVx][i], to[kVy][i], to[kVz][i], to[kVolume][i]};
    }
  });
  std::swap(particles, sorted_);
  crew.ForEach(chunks, [&](int c) { FindPairs(data_, chunks_[c]); });
}

void Flow::Advance(const FlowStep& step, Particles& particles) {
  if (particles.size() == 0) return;
  const auto substeps = static_cast<int>(SubstepsFor(step.medium, step.dt, step.treads));
  const double dt = step.dt / substeps;
  data_ = {ConstantsOf(step.medium, step.gravity, dt), particles.size()};

  const float max_drift = kMaxDrift * data_.spacing;
  const auto has_drifted = [&](const Chunk& chunk) { return chunk.drift > max_drift * max_drift; };
  for (int substep = 0; substep < substeps; ++substep) {
    if (step.cancelled != nullptr && *step.cancelled) break;
    const double time = substep * dt;
    if (substep == 0 || std::ranges::any_of(chunks_, has_drifted)) {
      Arrange(particles, step.crew);
      for (Tread& tread : step.treads) tread.FindNear(data_, time, step.dt, max_drift);
    }
    const auto chunks = static_cast<int>(chunks_.size());
    step.crew.ForEach(chunks, [&](int c) { UpdateStress(data_, chunks_[c]); });
    step.crew.ForEach(chunks, [&](int c) { UpdateMotion(data_, chunks_[c]); });
    for (Tread& tread : step.treads) tread.Push(data_, time);
  }
  particles.Resize(data_.count);
}

}  // namespace rodasolo::hybrid
