// Moves one body of particles through time, by smoothed particle hydrodynamics.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "soil/sph/kernels.h"
#include "soil/sph/medium.h"
#include "soil/sph/tread.h"

namespace rodasolo::hybrid {

struct FlowStep {
  const Medium& medium;
  Vec3 gravity;  // m/s².
  double dt;     // s.
  std::span<Tread> treads;
  ThreadPool& crew;
  const std::atomic<bool>* cancelled = nullptr;  // Once it is true, the step is left unfinished.
};

// It holds only working space: a step depends on nothing but the particles.
class Flow {
 public:
  // Reorders the particles.
  void Advance(const FlowStep& step, Particles& particles);

 private:
  void SortByCell(Particles& particles);
  void Arrange(Particles& particles, ThreadPool& crew);

  KernelData data_ = {};
  Particles sorted_;
  std::vector<int32_t> cells_;  // Of each particle, before the sort.
  std::vector<int32_t> order_;
  std::vector<int32_t> cell_of_;
  std::vector<int32_t> cell_start_;
  std::vector<float> sums_;
  std::vector<Quad> quads_;
  std::vector<Chunk> chunks_;
};

}  // namespace rodasolo::hybrid
