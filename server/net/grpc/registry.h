#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "net/grpc/call.h"
#include "net/grpc/quota.h"

namespace rodasolo {

// Something that was deleted because it was out of use.
struct Expired {
  std::string id;
  std::string name;  // The one that a client gave it, if any.
};

// Adds to a refusal what the caller can do about it, such as Registry::LongestUnused gives.
inline absl::Status WithAdvice(const absl::Status& refusal, const std::string& advice) {
  return {refusal.code(), absl::StrCat(refusal.message(), advice)};
}

// The things that a server keeps for its clients, by id, with when each was last used. Any thread
// may call it, and nothing is destroyed under its lock.
template <typename Thing>
class Registry {
 public:
  using Held = std::shared_ptr<Thing>;
  struct Item {
    std::string id;
    Held thing;
  };

  // `missing` makes the error for an id that is not here.
  explicit Registry(std::function<absl::Status(const std::string&)> missing)
      : missing_(std::move(missing)) {}

  // Gives what had that id before, if anything; with no `share`, the new one takes over its. One
  // that is `lasting` is never idle.
  absl::StatusOr<Held> Put(const std::string& id, const Held& thing, Quota::Share share = {},
                           bool lasting = false) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    Entry& entry = entries_[id];
    if (!share) share = std::move(entry.share);
    return std::exchange(entry, {thing, std::move(share), ++count_, lasting}).thing;
  }

  // It is in use, and so not idle, for as long as the result lives.
  absl::StatusOr<Held> Use(const std::string& id) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    const auto found = entries_.find(id);
    if (found == entries_.end()) return Missing(id);
    const Entry& entry = found->second;
    ++entry.usage->users;
    return Held(entry.thing.get(), [thing = entry.thing, usage = entry.usage](Thing* /*same*/) {
      usage->last = WallClock::now();
      --usage->users;
    });
  }

  // If `only` is given, any other thing with that id stays.
  absl::StatusOr<Held> Take(const std::string& id, const Thing* only = nullptr) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    const auto found = entries_.find(id);
    if (found == entries_.end() || (only && found->second.thing.get() != only)) return Missing(id);
    return std::move(entries_.extract(found).mapped().thing);
  }

  // Takes those that have not been used for that long. One that is `busy` by itself counts as being
  // used now.
  std::vector<Item> TakeIdle(double seconds, const std::function<bool(Thing&)>& busy = {}) {
    return TakeIf([&](Thing& thing, Usage& usage) {
      if (busy && busy(thing)) {
        usage.last = WallClock::now();
        return false;
      }
      return SecondsSince(usage.last) >= seconds;
    });
  }

  // Takes those that have been neither used nor `owned` for that long.
  std::vector<Item> TakeAbandoned(double seconds, const std::function<bool(Thing&)>& owned) {
    return TakeIf([&](Thing& thing, Usage& usage) {
      if (owned(thing)) usage.last_owned = WallClock::now();
      return SecondsSince(std::max(usage.last.load(), usage.last_owned)) >= seconds;
    });
  }

  // Destroys those that have not been used for that long.
  std::vector<Expired> Expire(double seconds) { return Destroy(TakeIdle(seconds)); }

  static std::vector<Expired> Destroy(std::vector<Item> items) {
    std::vector<Expired> expired;
    expired.reserve(items.size());
    for (Item& item : items) expired.push_back({std::move(item.id)});
    return expired;
  }

  // A sentence that names a few that no call has used for the longest, and the call that deletes
  // them; empty if there are none.
  std::string LongestUnused(const char* delete_call) const {
    constexpr size_t kNamed = 3;
    std::multimap<WallClock::time_point, std::string> oldest;
    const std::lock_guard lock(mutex_);
    for (const auto& [id, entry] : entries_) {
      if (entry.lasting || entry.usage->users > 0) continue;
      oldest.emplace(entry.usage->last, id);
      if (oldest.size() > kNamed) oldest.erase(std::prev(oldest.end()));
    }
    std::string text;
    for (const auto& [last, id] : oldest) {
      absl::StrAppend(&text, text.empty() ? "" : ", ", id, " (",
                      static_cast<int64_t>(SecondsSince(last)), " s)");
    }
    return text.empty() ? ""
                        : absl::StrCat(". Longest with no call, for ", delete_call, ": ", text);
  }

  // Oldest first. A look is no use.
  absl::StatusOr<std::vector<Item>> List() const {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    return OldestFirst(entries_);
  }

  // Takes them all, oldest first, and refuses later calls.
  std::vector<Item> Close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    return OldestFirst(std::exchange(entries_, {}));
  }

  bool closed() const { return closed_; }

 private:
  struct Usage {
    std::atomic<int> users = 0;
    std::atomic<WallClock::time_point> last = WallClock::now();
    WallClock::time_point last_owned;  // Under the registry's lock.
  };
  struct Entry {
    Held thing;
    Quota::Share share;
    uint64_t number = 0;
    bool lasting = false;
    std::shared_ptr<Usage> usage = std::make_shared<Usage>();
  };

  absl::Status Missing(const std::string& id) const {
    if (std::ranges::find(expired_, id) == expired_.end()) return missing_(id);
    return absl::NotFoundError(absl::StrCat(
        "\"", id, "\" has expired: the server deleted it after its --idle-timeout, or its ",
        "--disconnect-timeout if its client had gone"));
  }

  // It asks only about those that are not lasting, and that no call is using.
  std::vector<Item> TakeIf(const std::function<bool(Thing&, Usage&)>& has_expired) {
    constexpr size_t kMaxRemembered = 1024;
    std::vector<Item> taken;
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& pair) {
      const auto& [id, entry] = pair;
      if (entry.lasting || entry.usage->users > 0 || !has_expired(*entry.thing, *entry.usage)) {
        return false;
      }
      taken.push_back({id, entry.thing});
      expired_.push_back(id);
      if (expired_.size() > kMaxRemembered) expired_.pop_front();
      return true;
    });
    return taken;
  }

  static std::vector<Item> OldestFirst(const std::map<std::string, Entry>& entries) {
    std::map<uint64_t, Item> numbered;
    for (const auto& [id, entry] : entries) numbered[entry.number] = {id, entry.thing};
    std::vector<Item> items;
    items.reserve(numbered.size());
    for (auto& [number, item] : numbered) items.push_back(std::move(item));
    return items;
  }

  const std::function<absl::Status(const std::string&)> missing_;
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::deque<std::string> expired_;  // The latest ids, so that a late caller learns what happened.
  uint64_t count_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace rodasolo
