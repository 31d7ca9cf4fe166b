// The soil that takes over when a solver fails.
#pragma once

#include <functional>
#include <string>

#include "io/scenario/soil_factory.h"
#include "rodasolo/v1/state.pb.h"

namespace rodasolo {

// The same factory, but that it honours `remote.fallback`. From the first query that the solver
// fails or answers badly, the fallback answers, on fresh soil, until the next SetUp or Restore.
// `log` is told of each take-over. A solver that fails in its set-up is still an error.
SoilFactory WithFallbacks(SoilFactory soils, std::function<void(const std::string& line)> log);

// Null unless the soil has a fallback, and that has taken over.
const v1::Fallback* FallbackOf(const Soil& soil);

// Sets the message's `fallback`, if there is one to tell of.
template <typename Message>
void ReportFallback(const Soil& soil, Message* out) {
  if (const v1::Fallback* fallback = FallbackOf(soil)) *out->mutable_fallback() = *fallback;
}

}  // namespace rodasolo
