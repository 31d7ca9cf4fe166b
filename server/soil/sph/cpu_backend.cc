#include <algorithm>
#include <cmath>

#include "soil/sph/backend.h"
#include "soil/sph/flow.h"

namespace rodasolo::hybrid {
namespace {

// All its particles are in Plot::particles.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : crew_(threads) {}

  absl::Status Relocate(const Relocation& /*relocation*/,
                        absl::FunctionRef<void()> place) override {
    place();
    return absl::OkStatus();
  }

  absl::Status Advance(const SoilStep& step) override {
    flows_.resize(step.plots.size());
    crew_.ForEach(static_cast<int>(step.plots.size()), [&](int p) {
      PlotStep& own = step.plots[p];
      flows_[p].Advance({own.medium, step.gravity, step.dt, own.treads, crew_, step.cancelled},
                        own.plot->particles);
    });
    const auto is_near = [](float metres) { return std::abs(metres) < kMaxCoordinate; };
    for (const PlotStep& own : step.plots) {
      for (const int axis : {kX, kY, kZ}) {
        if (!std::ranges::all_of(own.plot->particles.fields[axis], is_near)) return Diverged();
      }
    }
    return absl::OkStatus();
  }

  absl::Status Download(std::span<Plot> /*plots*/) override { return absl::OkStatus(); }

 private:
  ThreadPool crew_;
  std::vector<Flow> flows_;  // One for each plot.
};

}  // namespace

std::unique_ptr<Backend> MakeCpuBackend(int threads) {
  return std::make_unique<CpuBackend>(threads);
}

}  // namespace rodasolo::hybrid
