#include "base/thread_pool.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace rodasolo {

// OpenMP keeps a team for each calling thread, and Highway 1.0 has no shared pool.
class JobScheduler {
 public:
  void Run(ThreadPool& pool, int count, absl::FunctionRef<void(int)> task) {
    Lock lock(mutex_);
    Job job{pool, task, count, ++jobs_posted_};
    const int wanted = std::min(pool.threads_, count) - 1;
    SpawnWorkers(reserved_ + wanted);
    queue_.push_back(&job);
    const int reserves = pool.tasks_ == ThreadPool::Tasks::kMayWait ? wanted : 0;
    reserved_ += reserves;
    max_idle_ = std::max(max_idle_, reserves > 0 ? ComputeThreads() - 1 : wanted);
    NotifyAll();  // Even if the pool is full: its caller may be waiting, and can help.
    while (job.done < count) {
      // Run this job's tasks first, then those of jobs nested in it.
      Job* next =
          Find([&](const Job& other) { return &other.pool == &pool && other.id >= job.id; });
      if (next != nullptr) {
        RunOne(*next, lock);
      } else {
        Wait(lock);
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
  static constexpr std::chrono::seconds kIdleTimeout{2};

  struct Job {
    ThreadPool& pool;
    absl::FunctionRef<void(int)> task;
    int count;
    uint64_t id;
    int started = 0;
    int done = 0;
    std::exception_ptr failure;
  };

  Job* Find(absl::FunctionRef<bool(const Job&)> matches) const {
    const auto found = std::ranges::find_if(queue_, [&](const Job* job) { return matches(*job); });
    return found == queue_.end() ? nullptr : *found;
  }

  // The job may be destroyed as soon as the lock is next released.
  void RunOne(Job& job, Lock& lock) {
    const int index = job.started++;
    if (job.started == job.count) std::erase(queue_, &job);
    lock.unlock();
    std::exception_ptr failure;
    try {
      job.task(index);
    } catch (...) {
      failure = std::current_exception();
    }
    SpinLock(lock);
    if (failure) job.failure = std::move(failure);
    if (++job.done == job.count) NotifyAll();
  }

  // Spins first, since the mutex is held for far less time than a sleep takes.
  static void SpinLock(Lock& lock) {
    for (int tries = 0; tries < 200; ++tries) {
      if (lock.try_lock()) return;
    }
    lock.lock();
  }

  void NotifyAll() {
    ++generation_;
    wake_.notify_all();
  }

  // Returns false on a timeout.
  bool Wait(Lock& lock) {
    const uint64_t seen = generation_;
    lock.unlock();
    const Clock::time_point until = Clock::now() + kSpin;
    while (generation_ == seen && Clock::now() < until) {
    }
    SpinLock(lock);
    return wake_.wait_for(lock, kIdleTimeout, [&] { return generation_ != seen; });
  }

  void SpawnWorkers(int wanted) {
    for (; workers_ < wanted; ++workers_) {
      try {
        std::thread([this] { WorkerLoop(); }).detach();
      } catch (const std::system_error&) {
        return;  // The callers do the work themselves.
      }
    }
  }

  void WorkerLoop() {
    Lock lock(mutex_);
    for (;;) {
      Job* job = Find(
          [](const Job& other) { return other.pool.active_workers_ < other.pool.threads_ - 1; });
      if (job != nullptr) {
        ThreadPool& pool = job->pool;
        ++pool.active_workers_;
        RunOne(*job, lock);
        --pool.active_workers_;
      } else if (workers_ > reserved_ + max_idle_ || !Wait(lock)) {
        --workers_;
        return;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<uint64_t> generation_ = 0;  // Rises when a job is posted or finished.
  std::vector<Job*> queue_;               // Jobs with unstarted tasks; oldest first.
  uint64_t jobs_posted_ = 0;
  int workers_ = 0;
  int reserved_ = 0;  // Workers reserved for tasks that may block.
  int max_idle_ = 0;  // A cap on the others, since each notification wakes them all.
};

void ThreadPool::ForEach(int count, absl::FunctionRef<void(int)> task) {
  if (threads_ <= 1 || count <= 1) {
    for (int i = 0; i < count; ++i) task(i);
    return;
  }
  // Never destroyed, since workers may outlive main.
  static auto* const kScheduler = new JobScheduler;
  kScheduler->Run(*this, count, task);
}

}  // namespace rodasolo
