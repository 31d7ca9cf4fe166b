// Moves resident particles from one layout to the next. Only migrants pass through the host.
#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "soil/sph/vulkan/resident.h"

namespace rodasolo::sph::vulkan {
namespace {

// So that no dispatch has over 65,535 workgroups, which is all that a device must allow.
constexpr uint32_t kMaxParticles = 5'000'000;

void AppendColumns(const Domain& domain, double spacing, std::vector<ColumnHeights>& table) {
  const std::vector<double> floors = FloorHeights(domain, spacing);
  const auto relative = [&](double z) {
    return static_cast<float>(std::min<double>(z - domain.origin.z(), kNoHeight));
  };
  for (size_t index = 0; index < floors.size(); ++index) {
    const Column& column = domain.columns[index];
    table.push_back({column.layers > 0 ? relative(column.Bottom(spacing)) : kNoHeight,
                     relative(floors[index])});
  }
}

class Relocator {
 public:
  Relocator(Stream& stream, const Relocation& relocation)
      : stream_(stream), successions_(relocation.successions), domains_(relocation.domains) {
    if (successions_.empty()) return;
    source_ = successions_[0].from->resident->buffer;
    std::vector<uint32_t> first_columns;
    for (const Domain& domain : domains_) {
      first_columns.push_back(static_cast<uint32_t>(columns_.size()));
      AppendColumns(domain, relocation.spacing, columns_);
    }
    for (const auto& [from, to] : successions_) {
      Transfer& transfer = transfers_.emplace_back(Transfer{
          .first = from->resident->first,
          .count = from->resident->count,
          .spacing = static_cast<float>(relocation.spacing),
          .squared_flying_speed =
              static_cast<float>(SquaredFlyingSpeed(relocation.spacing, relocation.gravity)),
          .fixes_boundary = from != to ? 1U : 0U});
      if (to == nullptr) continue;
      const Eigen::Vector3f shift = (from->origin - to->origin).cast<float>();
      transfer.shift = {shift.x(), shift.y(), shift.z(), 0};
      transfer.first_column = first_columns[to - domains_.data()];
      transfer.columns_x = to->size[0];
      transfer.columns_y = to->size[1];
    }
  }

  // Copies the migrants to the host.
  void ExtractMigrants() {
    if (successions_.empty()) return;
    size_t particles = 0;
    for (const Transfer& transfer : transfers_) particles += transfer.count;
    stream_.Begin();
    stream_.Bind(kSourceBinding, source_);
    stream_.Upload(kColumnsBinding, columns_);
    stream_.Clear(kMigrantIndicesBinding, sizeof(uint32_t));
    const auto* migrants = reinterpret_cast<const Migrant*>(
        stream_.ReserveShared(kMigrantsBinding, particles * sizeof(Migrant)));
    for (const Transfer& transfer : transfers_) {
      stream_.Dispatch("extract", transfer, GroupsFor(transfer.count));
    }
    const auto* count = reinterpret_cast<const uint32_t*>(
        stream_.Read(kMigrantIndicesBinding, 0, sizeof(uint32_t)));
    stream_.Submit();

    // The dispatches ran in turn, so each domain's migrants are side by side.
    std::vector<std::pair<uint32_t, const Migrant*>> sorted;
    const Migrant* next = migrants;
    for (size_t h = 0; h < successions_.size(); ++h) {
      Transfer& transfer = transfers_[h];
      sorted.clear();
      for (; next != migrants + *count && next->index - transfer.first < transfer.count; ++next) {
        sorted.emplace_back(next->index, next);
      }
      std::ranges::sort(sorted);
      transfer.first_migrant = static_cast<uint32_t>(migrant_indices_.size());
      transfer.migrants = static_cast<uint32_t>(sorted.size());
      for (const auto& [index, migrant] : sorted) {
        migrant_indices_.push_back(index);
        successions_[h].from->particles.Add(Unpack(*migrant));
      }
    }
  }

  // Each domain gets the host's particles, and then the resident ones that it inherits.
  void Assemble() {
    if (domains_.empty()) return;
    std::vector<ResidentParticles> residents(domains_.size());
    for (size_t p = 0; p < domains_.size(); ++p) residents[p].count = domains_[p].particles.size();
    for (size_t h = 0; h < successions_.size(); ++h) {
      if (successions_[h].to == nullptr) continue;
      uint32_t& count = residents[successions_[h].to - domains_.data()].count;
      transfers_[h].destination = count;
      count += transfers_[h].count - transfers_[h].migrants;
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
    stream_.Upload(kMigrantIndicesBinding, migrant_indices_);
    for (size_t p = 0; p < domains_.size(); ++p) {
      WriteParticles(stream_, domains_[p].particles, residents[p].first);
    }
    BoxMeasurement boxes(stream_, residents);
    for (size_t h = 0; h < successions_.size(); ++h) {
      if (successions_[h].to == nullptr) continue;
      transfers_[h].destination += residents[successions_[h].to - domains_.data()].first;
      stream_.Dispatch("carry", transfers_[h], GroupsFor(transfers_[h].count));
    }
    boxes.SubmitAndCollect();
    for (size_t p = 0; p < domains_.size(); ++p) {
      residents[p].buffer = buffer;
      domains_[p].resident = std::make_shared<ResidentParticles>(residents[p]);
      domains_[p].particles = {};
    }
  }

 private:
  Stream& stream_;
  std::span<const Succession> successions_;
  std::span<Domain> domains_;
  std::shared_ptr<Buffer> source_;
  std::vector<ColumnHeights> columns_;
  std::vector<Transfer> transfers_;  // One for each succession.
  std::vector<uint32_t> migrant_indices_;
};

}  // namespace

void RelocateOnDevice(Stream& stream, const Relocation& relocation,
                      absl::FunctionRef<void()> place) {
  Relocator relocator(stream, relocation);
  relocator.ExtractMigrants();
  place();
  relocator.Assemble();
}

}  // namespace rodasolo::sph::vulkan
