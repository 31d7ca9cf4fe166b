#include "service/expiry.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace rodasolo {
namespace {

// A sweep visits everything, so sweeps are only as frequent as the shortest timeout needs.
WallClock::duration SweepPeriod(const ExpirySettings& settings) {
  double period = 10;  // Seconds.
  for (const double timeout : {settings.idle_timeout, settings.disconnect_timeout}) {
    if (timeout > 0) period = std::min(period, timeout / 10);
  }
  return WallDuration(std::max(period, 0.05));
}

void Sweep(const ExpirySettings& settings, SimulationDirectory& simulations, SoilHost& soils) {
  const HostServices& services = simulations.services();
  std::string why;
  const auto report = [&](const std::vector<Expired>& expired, bool are_simulations) {
    for (const auto& [id, name] : expired) {
      ++services.counts.expired;
      services.log({LogLevel::kWarning, "expired", are_simulations ? id : "",
                    absl::StrCat(id, " is deleted, ", why, NameInLog(name))});
    }
  };
  if (const double timeout = settings.disconnect_timeout; timeout > 0) {
    why = absl::StrCat(timeout, " s after its client disconnected (--disconnect-timeout)");
    report(soils.ExpireAbandoned(timeout), true);
  }
  if (const double timeout = settings.idle_timeout; timeout > 0) {
    why = absl::StrCat("after ", timeout, " s out of use (--idle-timeout)");
    report(simulations.Expire(timeout), true);
    report(soils.Expire(timeout), true);
    report(simulations.snapshots().Expire(timeout), false);
    report(services.access.uploads().kept().Expire(timeout), false);
  }
}

}  // namespace

std::unique_ptr<PeriodicTask> StartExpiry(const ExpirySettings& settings,
                                          SimulationDirectory& simulations, SoilHost& soils) {
  return std::make_unique<PeriodicTask>(SweepPeriod(settings),
                                        [&, settings] { Sweep(settings, simulations, soils); });
}

}  // namespace rodasolo
