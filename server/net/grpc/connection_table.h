#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <string>

#include "absl/status/status.h"
#include "service/call/address.h"
#include "service/call/call.h"

namespace rodasolo {

// Limits the connections of one port. It does not own their sockets, and looks for closed ones only
// when it needs the room. A peer is named by its "host:port". Thread-safe.
class ConnectionTable {
 public:
  ConnectionTable(uint64_t max_authenticated, uint64_t max_unauthenticated)
      : max_authenticated_(max_authenticated), max_unauthenticated_(max_unauthenticated) {}

  // Adds a new connection as unauthenticated. If there are too many of those, it evicts the oldest
  // one of the source that has the most, so that a flood displaces only itself.
  void Add(int descriptor, const Address& peer);

  // Whether the peer is a process of this program's own user, or of root.
  bool IsOwner(const std::string& peer) const;

  // Protects the peer's connection from being displaced. Fails if too many are protected already.
  absl::Status MarkAuthenticated(const std::string& peer);

  // Ends a connection that has never authenticated if its calls come in a flood. Each call takes
  // memory while it waits for a thread to refuse it.
  void CountUnauthenticatedCall(const std::string& peer);

 private:
  struct Entry {
    int descriptor = -1;
    ino_t inode = 0;  // Detects that the descriptor was closed and reused.
    uint64_t arrival = 0;
    std::string host;
    bool is_owner = false;
    WallClock::time_point counted_since;
    int calls = 0;
  };
  using Entries = std::map<std::string, Entry>;

  static bool HasRoom(Entries& entries, uint64_t limit);
  void EvictOne();
  void Disconnect(Entries::iterator unauthenticated);

  const uint64_t max_authenticated_;
  const uint64_t max_unauthenticated_;
  mutable std::mutex mutex_;
  Entries authenticated_;
  Entries unauthenticated_;
  uint64_t arrivals_ = 0;
};

}  // namespace rodasolo
