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
#include "service/call/call.h"
#include "service/call/quota.h"

namespace rodasolo {

// Something that was deleted for being idle.
struct Expired {
  std::string id;
  std::string name;  // The one that a client gave it, if any.
};

// On an error, appends advice, such as that of Registry::LongestUnused, to its message.
template <typename Value, typename Advice>
absl::StatusOr<Value> WithAdvice(absl::StatusOr<Value> result, const Advice& advice) {
  if (result.ok()) return result;
  return absl::Status(result.status().code(), absl::StrCat(result.status().message(), advice()));
}

// The objects that a server keeps for its clients, by id, with the time of each one's last use. It
// is thread-safe, and never destroys an object under its lock.
template <typename Object>
class Registry {
 public:
  using Pointer = std::shared_ptr<Object>;
  struct Item {
    std::string id;
    Pointer object;
  };

  // `missing` makes the error for an id that is not here.
  explicit Registry(std::function<absl::Status(const std::string&)> missing)
      : missing_(std::move(missing)) {}

  // Returns the object that it replaces, if any, and inherits that one's permit if none is given. A
  // `pinned` object never expires.
  absl::StatusOr<Pointer> Put(const std::string& id, const Pointer& object,
                              Quota::Permit permit = {}, bool pinned = false) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    Entry& entry = entries_[id];
    if (!permit) permit = std::move(entry.permit);
    return std::exchange(entry, {object, std::move(permit), ++count_, pinned}).object;
  }

  // The object counts as in use for as long as the result lives.
  absl::StatusOr<Pointer> Use(const std::string& id) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    const auto found = entries_.find(id);
    if (found == entries_.end()) return Missing(id);
    const Entry& entry = found->second;
    ++entry.usage->users;
    return Pointer(entry.object.get(),
                   [object = entry.object, usage = entry.usage](Object* /*same*/) {
                     usage->last = WallClock::now();
                     --usage->users;
                   });
  }

  // If `only` is given, a different object with that id is not removed.
  absl::StatusOr<Pointer> Remove(const std::string& id, const Object* only = nullptr) {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    const auto found = entries_.find(id);
    if (found == entries_.end() || (only && found->second.object.get() != only)) return Missing(id);
    return std::move(entries_.extract(found).mapped().object);
  }

  // Removes those that have been unused for that long. One that is `busy` counts as in use.
  std::vector<Item> RemoveIdle(double seconds, const std::function<bool(Object&)>& busy = {}) {
    return RemoveIf([&](Object& object, Usage& usage) {
      if (busy && busy(object)) {
        usage.last = WallClock::now();
        return false;
      }
      return SecondsSince(usage.last) >= seconds;
    });
  }

  // Destroys those that have been neither used nor `owned` for that long.
  std::vector<Expired> ExpireAbandoned(double seconds, const std::function<bool(Object&)>& owned) {
    return Destroy(RemoveIf([&](Object& object, Usage& usage) {
      if (owned(object)) usage.last_owned = WallClock::now();
      return SecondsSince(std::max(usage.last.load(), usage.last_owned)) >= seconds;
    }));
  }

  // Destroys those that have been unused for that long.
  std::vector<Expired> Expire(double seconds) { return Destroy(RemoveIdle(seconds)); }

  // A sentence that names the few objects unused for longest, and the call that deletes them. It is
  // empty if there are none.
  std::string LongestUnused(const char* delete_call) const {
    constexpr size_t kNamed = 3;
    std::multimap<WallClock::time_point, std::string> oldest;
    const std::lock_guard lock(mutex_);
    for (const auto& [id, entry] : entries_) {
      if (entry.pinned || entry.usage->users > 0) continue;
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

  // Oldest first. Listing does not count as use.
  absl::StatusOr<std::vector<Item>> List() const {
    const std::lock_guard lock(mutex_);
    if (closed_) return ShuttingDown();
    return OldestFirst(entries_);
  }

  // Removes and returns them all, oldest first, and refuses later calls.
  std::vector<Item> Close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    return OldestFirst(std::exchange(entries_, {}));
  }

  bool closed() const { return closed_; }

 private:
  static std::vector<Expired> Destroy(std::vector<Item> items) {
    std::vector<Expired> expired;
    expired.reserve(items.size());
    for (Item& item : items) expired.push_back({std::move(item.id)});
    return expired;
  }

  struct Usage {
    std::atomic<int> users = 0;
    std::atomic<WallClock::time_point> last = WallClock::now();
    WallClock::time_point last_owned;  // Under the registry's lock.
  };
  struct Entry {
    Pointer object;
    Quota::Permit permit;
    uint64_t number = 0;
    bool pinned = false;
    std::shared_ptr<Usage> usage = std::make_shared<Usage>();
  };

  absl::Status Missing(const std::string& id) const {
    if (std::ranges::find(expired_, id) == expired_.end()) return missing_(id);
    return absl::NotFoundError(absl::StrCat(
        "\"", id, "\" has expired: the server deleted it after its --idle-timeout, or its ",
        "--disconnect-timeout if its client had gone"));
  }

  // `has_expired` is called only for objects that are neither pinned nor in use.
  std::vector<Item> RemoveIf(const std::function<bool(Object&, Usage&)>& has_expired) {
    constexpr size_t kMaxRemembered = 1024;
    std::vector<Item> removed;
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& pair) {
      const auto& [id, entry] = pair;
      if (entry.pinned || entry.usage->users > 0 || !has_expired(*entry.object, *entry.usage)) {
        return false;
      }
      removed.push_back({id, entry.object});
      expired_.push_back(id);
      if (expired_.size() > kMaxRemembered) expired_.pop_front();
      return true;
    });
    return removed;
  }

  static std::vector<Item> OldestFirst(const std::map<std::string, Entry>& entries) {
    std::map<uint64_t, Item> numbered;
    for (const auto& [id, entry] : entries) numbered[entry.number] = {id, entry.object};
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
