#include "net/grpc/connection_table.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "service/call/peers.h"

namespace rodasolo {
namespace {

// Returns 0 if the descriptor is not an open socket.
ino_t SocketInode(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
}

}  // namespace

void ConnectionTable::Add(int descriptor, const Address& peer) {
  const std::optional<uid_t> user = PeerUser(descriptor);
  Entry entry{.descriptor = descriptor,
              .inode = SocketInode(descriptor),
              .host = peer.host,
              .is_owner = user == geteuid() || user == uid_t{0}};
  const std::string name = peer.ToString();
  const std::lock_guard lock(mutex_);
  entry.arrival = ++arrivals_;
  authenticated_.erase(name);  // An earlier connection from the same port.
  if (!HasRoom(unauthenticated_, max_unauthenticated_)) EvictOne();
  unauthenticated_[name] = std::move(entry);
}

bool ConnectionTable::IsOwner(const std::string& peer) const {
  const std::lock_guard lock(mutex_);
  for (const Entries* entries : {&authenticated_, &unauthenticated_}) {
    if (const auto found = entries->find(peer); found != entries->end()) {
      return found->second.is_owner;
    }
  }
  return false;
}

absl::Status ConnectionTable::MarkAuthenticated(const std::string& peer) {
  const std::lock_guard lock(mutex_);
  if (!unauthenticated_.contains(peer)) return absl::OkStatus();
  if (!HasRoom(authenticated_, max_authenticated_)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("this port has room for ", max_authenticated_,
                     " connections; close one, or start the server with a higher "
                     "--max-connections"));
  }
  authenticated_.insert(unauthenticated_.extract(peer));
  return absl::OkStatus();
}

void ConnectionTable::CountUnauthenticatedCall(const std::string& peer) {
  constexpr int kMaxCallsPerSecond = 128;
  const std::lock_guard lock(mutex_);
  const auto found = unauthenticated_.find(peer);
  if (found == unauthenticated_.end()) return;
  Entry& entry = found->second;
  if (SecondsSince(entry.counted_since) > 1) {
    entry.counted_since = WallClock::now();
    entry.calls = 0;
  }
  if (++entry.calls > kMaxCallsPerSecond) Disconnect(found);
}

bool ConnectionTable::HasRoom(Entries& entries, uint64_t limit) {
  if (entries.size() < limit) return true;
  std::erase_if(entries, [](const auto& named) {
    return SocketInode(named.second.descriptor) != named.second.inode;
  });
  return entries.size() < limit;
}

void ConnectionTable::EvictOne() {
  std::map<std::pair<std::string_view, bool>, uint64_t> counts;
  for (const auto& [name, entry] : unauthenticated_) ++counts[{entry.host, entry.is_owner}];
  const auto evicted = std::ranges::max_element(unauthenticated_, {}, [&](const auto& named) {
    const Entry& entry = named.second;
    return std::pair(counts[{entry.host, entry.is_owner}], arrivals_ - entry.arrival);
  });
  Disconnect(evicted);
}

void ConnectionTable::Disconnect(Entries::iterator unauthenticated) {
  const Entry& entry = unauthenticated->second;
  // Its holder may close the descriptor at any time, so the check and the reset use a copy.
  if (const int copy = fcntl(entry.descriptor, F_DUPFD_CLOEXEC, 0); copy >= 0) {
    // See connect(2). Unlike shutdown, this also discards what the peer has already sent.
    const sockaddr nowhere{.sa_family = AF_UNSPEC};
    if (SocketInode(copy) == entry.inode) std::ignore = connect(copy, &nowhere, sizeof nowhere);
    close(copy);
  }
  unauthenticated_.erase(unauthenticated);
}

}  // namespace rodasolo
