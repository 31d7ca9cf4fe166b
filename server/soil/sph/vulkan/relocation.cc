#include "soil/sph/vulkan/relocation.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "soil/sph/vulkan/resident.h"

namespace rodasolo::hybrid::vulkan {
namespace {

// So that no dispatch has over 65,535 workgroups, which is all that a device must allow.
constexpr uint32_t kMaxParticles = 5'000'000;

void AppendColumns(const Plot& plot, double spacing, std::vector<ColumnHeights>& table) {
  const std::vector<double> hold = HoldHeights(plot, spacing);
  const auto relative = [&](double z) {
    return static_cast<float>(std::min<double>(z - plot.origin.z(), kNoHeight));
  };
  for (size_t index = 0; index < hold.size(); ++index) {
    const Column& column = plot.columns[index];
    table.push_back(
        {column.layers > 0 ? relative(column.Bottom(spacing)) : kNoHeight, relative(hold[index])});
  }
}

class Relocator {
 public:
  Relocator(Stream& stream, const Relocation& relocation)
      : stream_(stream), handovers_(relocation.handovers), plots_(relocation.plots) {
    if (handovers_.empty()) return;
    source_ = handovers_[0].from->resident->buffer;
    std::vector<uint32_t> first_columns;
    for (const Plot& plot : plots_) {
      first_columns.push_back(static_cast<uint32_t>(columns_.size()));
      AppendColumns(plot, relocation.spacing, columns_);
    }
    for (const auto& [from, to] : handovers_) {
      Transfer& transfer = transfers_.emplace_back(Transfer{
          .first = from->resident->first,
          .count = from->resident->count,
          .spacing = static_cast<float>(relocation.spacing),
          .squared_flying_speed =
              static_cast<float>(SquaredFlyingSpeed(relocation.spacing, relocation.gravity)),
          .holds_edges = from != to ? 1U : 0U});
      if (to == nullptr) continue;
      const Eigen::Vector3f shift = (from->origin - to->origin).cast<float>();
      transfer.shift = {shift.x(), shift.y(), shift.z(), 0};
      transfer.first_column = first_columns[to - plots_.data()];
      transfer.columns_x = to->size[0];
      transfer.columns_y = to->size[1];
    }
  }

  // Adds to each plot of the last layout those of its resident particles that leave it.
  void ExtractStrays() {
    if (handovers_.empty()) return;
    size_t particles = 0;
    for (const Transfer& transfer : transfers_) particles += transfer.count;
    stream_.Begin();
    stream_.Bind(kSourceBinding, source_);
    stream_.Upload(kColumnsBinding, columns_);
    stream_.Clear(kStrayIndicesBinding, sizeof(uint32_t));
    const auto* strays = reinterpret_cast<const Stray*>(
        stream_.ReserveShared(kStraysBinding, particles * sizeof(Stray)));
    for (const Transfer& transfer : transfers_) {
      stream_.Dispatch("extract", transfer, GroupsFor(transfer.count));
    }
    const auto* count =
        reinterpret_cast<const uint32_t*>(stream_.Read(kStrayIndicesBinding, 0, sizeof(uint32_t)));
    stream_.Submit();

    // The dispatches ran in turn, so each plot's strays are side by side.
    std::vector<std::pair<uint32_t, const Stray*>> sorted;
    const Stray* next = strays;
    for (size_t h = 0; h < handovers_.size(); ++h) {
      Transfer& transfer = transfers_[h];
      sorted.clear();
      for (; next != strays + *count && next->index - transfer.first < transfer.count; ++next) {
        sorted.emplace_back(next->index, next);
      }
      std::ranges::sort(sorted);
      transfer.first_stray = static_cast<uint32_t>(stray_indices_.size());
      transfer.strays = static_cast<uint32_t>(sorted.size());
      for (const auto& [index, stray] : sorted) {
        stray_indices_.push_back(index);
        handovers_[h].from->particles.Add(Unpack(*stray));
      }
    }
  }

  // Each plot gets the host's particles, and then the resident ones that it is heir to.
  void Assemble() {
    if (plots_.empty()) return;
    std::vector<ResidentParticles> residents(plots_.size());
    for (size_t p = 0; p < plots_.size(); ++p) residents[p].count = plots_[p].particles.size();
    for (size_t h = 0; h < handovers_.size(); ++h) {
      if (handovers_[h].to == nullptr) continue;
      uint32_t& count = residents[handovers_[h].to - plots_.data()].count;
      transfers_[h].destination = count;
      count += transfers_[h].count - transfers_[h].strays;
    }
    uint32_t end = 0;
    for (ResidentParticles& resident : residents) {
      resident.first = end;
      end += GroupsFor(resident.count) * kGroupSize;
    }
    if (end > kMaxParticles) {
      throw std::length_error("its windows have grown past " + std::to_string(kMaxParticles) +
                              " particles; raise soil.hybrid.spacing");
    }

    stream_.Begin();
    stream_.Bind(kParticlesBinding, nullptr);
    const std::shared_ptr<Buffer> buffer = stream_.Allocate(ParticleBytes(end));
    stream_.Bind(kParticlesBinding, buffer);
    stream_.Upload(kStrayIndicesBinding, stray_indices_);
    for (size_t p = 0; p < plots_.size(); ++p) {
      WriteParticles(stream_, plots_[p].particles, residents[p].first);
    }
    BoxMeasurement boxes(stream_, residents);
    for (size_t h = 0; h < handovers_.size(); ++h) {
      if (handovers_[h].to == nullptr) continue;
      transfers_[h].destination += residents[handovers_[h].to - plots_.data()].first;
      stream_.Dispatch("carry", transfers_[h], GroupsFor(transfers_[h].count));
    }
    boxes.SubmitAndCollect();
    for (size_t p = 0; p < plots_.size(); ++p) {
      residents[p].buffer = buffer;
      plots_[p].resident = std::make_shared<ResidentParticles>(residents[p]);
      plots_[p].particles = {};
    }
  }

 private:
  Stream& stream_;
  std::span<const Handover> handovers_;
  std::span<Plot> plots_;
  std::shared_ptr<Buffer> source_;
  std::vector<ColumnHeights> columns_;
  std::vector<Transfer> transfers_;  // One for each handover.
  std::vector<uint32_t> stray_indices_;
};

}  // namespace

void RelocateOnDevice(Stream& stream, const Relocation& relocation,
                      absl::FunctionRef<void()> place) {
  Relocator relocator(stream, relocation);
  relocator.ExtractStrays();
  place();
  relocator.Assemble();
}

}  // namespace rodasolo::hybrid::vulkan
