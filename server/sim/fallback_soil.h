#pragma once

#include <functional>
#include <string>

#include "io/scenario/soil_factory.h"
#include "rodasolo/v1/state.pb.h"

namespace rodasolo {

using FallbackLog = std::function<void(const std::string& line)>;

// Adds support for `remote.fallback` to a factory. From the first query that the solver fails or
// answers badly, the fallback answers, on undisturbed soil, until the next SetUp or Restore. Each
// failover is logged. A solver that fails in its set-up is still an error. Bodies that the
// solver took meet rigid ground after a failover to a soil that takes none.
SoilFactory WithFallbacks(SoilFactory soils, FallbackLog log);

// Null unless the soil's fallback has taken over.
const v1::Fallback* FallbackOf(const Soil& soil);

template <typename Message>
void ReportFallback(const Soil& soil, Message* out) {
  if (const v1::Fallback* fallback = FallbackOf(soil)) *out->mutable_fallback() = *fallback;
}

}  // namespace rodasolo
