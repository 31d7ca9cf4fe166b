#include "base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/machine.h"

namespace rodasolo {

// Neither OpenMP, which keeps a team for each calling thread, nor Highway 1.0 has one to share.
class Pool {
 public:
  void Run(ThreadPool& crew, int count, absl::FunctionRef<void(int)> task) {
    Lock lock(mutex_);
    Job job{crew, task, count, ++jobs_posted_};
    const int wanted = std::min(crew.threads_, count) - 1;
    Hire(reserved_ + wanted);
    open_.push_back(&job);
    const int reserves = crew.tasks_ == ThreadPool::Tasks::kMayWait ? wanted : 0;
    reserved_ += reserves;
    kept_ = std::max(kept_, reserves > 0 ? ComputeThreads() - 1 : wanted);
    Announce();  // Even to a full crew: its caller may be waiting, and can help.
    while (job.done < count) {
      // Its own tasks first, and then any that those in other hands have split into.
      Job* next = Find([&](const Job& open) { return &open.crew == &crew && open.id >= job.id; });
      if (next != nullptr) {
        RunOne(*next, lock);
      } else {
        Await(lock);
      }
    }
    reserved_ -= reserves;
    if (job.failure) std::rethrow_exception(job.failure);
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = std::chrono::steady_clock;

  // Longer than most gaps between a substep's loops, and far shorter than a step.
  static constexpr std::chrono::microseconds kSpin{60};
  static constexpr std::chrono::seconds kIdleLife{2};

  struct Job {
    ThreadPool& crew;
    absl::FunctionRef<void(int)> task;
    int count;
    uint64_t id;
    int begun = 0;
    int done = 0;
    std::exception_ptr failure;
  };

  Job* Find(absl::FunctionRef<bool(const Job&)> suits) const {
    const auto found = std::ranges::find_if(open_, [&](const Job* job) { return suits(*job); });
    return found == open_.end() ? nullptr : *found;
  }

  // The job may be gone as soon as the lock is next released.
  void RunOne(Job& job, Lock& lock) {
    const int index = job.begun++;
    if (job.begun == job.count) std::erase(open_, &job);
    lock.unlock();
    std::exception_ptr failure;
    try {
      job.task(index);
    } catch (...) {
      failure = std::current_exception();
    }
    Take(lock);
    if (failure) job.failure = std::move(failure);
    if (++job.done == job.count) Announce();
  }

  // It is held for far less time than a sleep would take.
  static void Take(Lock& lock) {
    for (int tries = 0; tries < 200; ++tries) {
      if (lock.try_lock()) return;
    }
    lock.lock();
  }

  void Announce() {
    ++news_;
    wake_.notify_all();
  }

  // Returns whether there was news.
  bool Await(Lock& lock) {
    const uint64_t known = news_;
    lock.unlock();
    const Clock::time_point until = Clock::now() + kSpin;
    while (news_ == known && Clock::now() < until) {
    }
    Take(lock);
    return wake_.wait_for(lock, kIdleLife, [&] { return news_ != known; });
  }

  void Hire(int wanted) {
    for (; hired_ < wanted; ++hired_) {
      try {
        std::thread([this] { Help(); }).detach();
      } catch (const std::system_error&) {
        return;  // The callers do the work themselves.
      }
    }
  }

  void Help() {
    Lock lock(mutex_);
    for (;;) {
      Job* job = Find([](const Job& open) { return open.crew.helpers_ < open.crew.threads_ - 1; });
      if (job != nullptr) {
        ThreadPool& crew = job->crew;
        ++crew.helpers_;
        RunOne(*job, lock);
        --crew.helpers_;
      } else if (hired_ > reserved_ + kept_ || !Await(lock)) {
        --hired_;
        return;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<uint64_t> news_ = 0;  // Rises when a job is posted or finished.
  std::vector<Job*> open_;          // With tasks that are not begun; oldest first.
  uint64_t jobs_posted_ = 0;
  int hired_ = 0;
  int reserved_ = 0;  // Of those, for tasks that may wait.
  int kept_ = 0;      // The most others that stay when idle, since each news wakes them all.
};

void ThreadPool::ForEach(int count, absl::FunctionRef<void(int)> task) {
  if (threads_ <= 1 || count <= 1) {
    for (int i = 0; i < count; ++i) task(i);
    return;
  }
  // Never destroyed, since helpers may outlive main.
  static auto* const kPool = new Pool;
  kPool->Run(*this, count, task);
}

}  // namespace rodasolo
