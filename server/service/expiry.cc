#include "service/expiry.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "service/access/client_access.h"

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

}  // namespace

Expiry::Expiry(const ExpirySettings& settings, SimulationDirectory& simulations, SoilHost& soils)
    : settings_(settings),
      simulations_(simulations),
      soils_(soils),
      timer_(SweepPeriod(settings), [this] { Sweep(); }) {}

void Expiry::Sweep() {
  if (const double timeout = settings_.disconnect_timeout; timeout > 0) {
    Report(soils_.ExpireAbandoned(timeout), true,
           absl::StrCat(timeout, " s after its client disconnected (--disconnect-timeout)"));
  }
  if (const double timeout = settings_.idle_timeout; timeout > 0) {
    const std::string why = absl::StrCat("after ", timeout, " s out of use (--idle-timeout)");
    Report(simulations_.Expire(timeout), true, why);
    Report(soils_.Expire(timeout), true, why);
    Report(simulations_.snapshots().Expire(timeout), false, why);
    Report(simulations_.services().access.uploads().kept().Expire(timeout), false, why);
  }
}

void Expiry::Report(const std::vector<Expired>& expired, bool are_simulations,
                    const std::string& why) const {
  const HostServices& services = simulations_.services();
  for (const auto& [id, name] : expired) {
    ++services.counts.expired;
    services.log({LogLevel::kWarning, "expired", are_simulations ? id : "",
                  absl::StrCat(id, " is deleted, ", why, NameInLog(name))});
  }
}

}  // namespace rodasolo
