#pragma once

namespace rodasolo::sph {

// Registers those named hybrid/*. Any that fails sets `failed`.
void AddBenchmarks(bool& failed);

}  // namespace rodasolo::sph
