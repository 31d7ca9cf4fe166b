#pragma once

namespace rodasolo {

// A row that fails sets `failed`.
void AddContactBenchmarks(bool& failed);

}  // namespace rodasolo
