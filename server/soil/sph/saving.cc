#include <algorithm>
#include <cmath>
#include <string_view>

#include "base/error.h"
#include "soil/bytes.h"
#include "soil/sph/state.h"

namespace rodasolo::hybrid {
namespace {

// The saved form is the tag, the version, the spacing, both states, the Bekker soil's own saved
// form, and a checksum. Any change to it, or to what it copies whole, needs a new version.
constexpr std::string_view kHybridTag = "rodasolo.hybrid\n";
constexpr uint32_t kHybridVersion = 2;
// Version 1 differs only in that a Runner ends after the first three fields of its switch.
constexpr size_t kRunnerBytesInVersion1 = 32 * sizeof(double);
constexpr double kMaxInWindow = 5e7;  // Particles; more than the deepest wheel that set-up allows.
static_assert(sizeof(Runner) == 40 * sizeof(double) && sizeof(Column) == 3 * sizeof(double));
static_assert(kFields == 20);

template <typename Item>
void PutList(std::string& out, const std::vector<Item>& items) {
  PutBytes(out, uint64_t{items.size()});
  for (const Item& item : items) PutBytes(out, item);
}

// Takes something that is made of Numbers, all of which must be finite and of a size that a soil
// could have made.
template <typename Number, typename Item>
bool TakeNumbers(std::string_view& in, Item& item) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): an item may be one number.
  std::array<Number, sizeof(Item) / sizeof(Number)> numbers;
  std::string_view again = in;
  return TakeBytes(again, numbers) && TakeBytes(in, item) &&
         std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e15; });
}

template <typename Number, typename Item>
bool TakeList(std::string_view& in, std::vector<Item>& items) {
  uint64_t count = 0;
  if (!TakeBytes(in, count) || count > in.size() / sizeof(Item)) return false;
  items.resize(count);
  return std::ranges::all_of(items, [&](Item& item) { return TakeNumbers<Number>(in, item); });
}

void PutState(std::string& out, const State& state) {
  PutBytes(out, uint64_t{state.runners.size()}, uint64_t{state.heaps.size()},
           uint64_t{state.plots.size()});
  for (const auto& [id, runner] : state.runners) PutBytes(out, id, runner);
  for (const auto& [cell, height] : state.heaps) PutBytes(out, cell, height);
  for (const Plot& plot : state.plots) {
    PutBytes(out, plot.first, plot.size, plot.origin, plot.plane);
    PutList(out, plot.wheels);
    PutList(out, plot.columns);
    for (const std::vector<float>& field : plot.particles.fields) PutList(out, field);
  }
}

bool TakePlot(std::string_view& in, double spacing, Plot& plot) {
  if (!TakeBytes(in, plot.first, plot.size) || !TakeNumbers<double>(in, plot.origin) ||
      !TakeNumbers<double>(in, plot.plane) || !TakeList<uint32_t>(in, plot.wheels) ||
      !TakeList<double>(in, plot.columns)) {
    return false;
  }
  Particles& particles = plot.particles;
  for (std::vector<float>& field : particles.fields) {
    if (!TakeList<float>(in, field) || std::ssize(field) != particles.size()) return false;
  }
  for (int i = 0; i < particles.size(); ++i) {
    for (int field = kX; field <= kSiteZ; ++field) {
      if (std::abs(particles[field][i]) > 1e6 * spacing) return false;
    }
    if (particles[kVolume][i] < 0.1F || particles[kVolume][i] > 10) return false;
  }
  const auto is_near = [](double cell) { return std::abs(cell) < 2e9; };
  return std::ranges::all_of(plot.first, is_near) && !plot.wheels.empty() && plot.size[0] > 0 &&
         int64_t{plot.size[0]} * plot.size[1] == std::ssize(plot.columns);
}

bool TakeRunner(std::string_view& in, uint32_t version, Runner& runner) {
  if (version > 1) return TakeNumbers<double>(in, runner);
  if (in.size() < kRunnerBytesInVersion1) return false;
  std::string padded(in.substr(0, kRunnerBytesInVersion1));
  in.remove_prefix(padded.size());
  padded.resize(sizeof runner);
  std::string_view bytes = padded;
  return TakeNumbers<double>(bytes, runner);
}

bool TakeState(std::string_view& in, uint32_t version, double spacing, State& state) {
  uint64_t runners = 0;
  uint64_t heaps = 0;
  uint64_t plots = 0;
  if (!TakeBytes(in, runners, heaps, plots)) return false;
  for (uint32_t id = 0; runners > 0; --runners) {
    if (!TakeBytes(in, id) || !TakeRunner(in, version, state.runners[id])) return false;
    // It is seeded as it stands, once the wheel moves on.
    const Window& window = state.runners[id].window;
    const double columns = (2 * window.half.array().abs() / spacing + 1).prod();
    if (columns * std::max(window.layers, 1.0) > kMaxInWindow) return false;
  }
  for (Cell cell; heaps > 0; --heaps) {
    if (!TakeBytes(in, cell) || !TakeNumbers<double>(in, state.heaps[cell])) return false;
  }
  for (; plots > 0; --plots) {
    if (!TakePlot(in, spacing, state.plots.emplace_back())) return false;
  }
  return true;
}

}  // namespace

std::string SaveState(const Memory& memory) {
  std::string out(kHybridTag);
  PutBytes(out, kHybridVersion, memory.bekker.map.cell());
  PutState(out, memory.committed);
  PutState(out, memory.pending);
  out += SaveMemory(memory.bekker);
  Seal(out);
  return out;
}

absl::StatusOr<Memory> RestoreState(const std::string& saved, std::optional<double> spacing) {
  uint32_t version = 0;
  RODASOLO_ASSIGN_OR_RETURN(std::string_view in,
                            Unseal(saved, "hybrid", kHybridTag, kHybridVersion, version));
  double saved_spacing = 0;
  if (!TakeNumbers<double>(in, saved_spacing) || saved_spacing <= 0) return SavedSoilIsDamaged();
  if (spacing && saved_spacing != *spacing) {
    return Invalid("the saved soil has a spacing of ", saved_spacing, " m, and this one of ",
                   *spacing, " m; give soil.hybrid.spacing the same value");
  }
  State committed;
  State pending;
  if (!TakeState(in, version, saved_spacing, committed) ||
      !TakeState(in, version, saved_spacing, pending)) {
    return SavedSoilIsDamaged();
  }
  RODASOLO_ASSIGN_OR_RETURN(BekkerMemory bekker, RestoreMemory(std::string(in), saved_spacing));
  return Memory{std::move(bekker), std::move(committed), std::move(pending)};
}

}  // namespace rodasolo::hybrid
