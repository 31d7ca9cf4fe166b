#include "net/remote_soil/solver_link.h"

#include "io/wire/chunks.h"
#include "net/grpc/call.h"

namespace rodasolo {

void SendSavedState(const std::string& simulation, uint64_t epoch, const std::string& saved,
                    const std::function<bool(const v1::RestoreSoilRequest&, bool more)>& send) {
  v1::RestoreSoilRequest part;
  part.set_simulation(simulation);
  part.set_epoch(epoch);
  const auto send_piece = [&](std::string_view piece, bool more) {
    part.mutable_data()->assign(piece);
    return Sent(send(part, more));
  };
  // The first message names the simulation, so even an empty state has one. The reply tells of a
  // failure.
  (saved.empty() ? send_piece(saved, false) : ForEachChunk(saved, send_piece)).IgnoreError();
}

}  // namespace rodasolo
