#include "base/file_reads.h"

#include <utility>

namespace rodasolo {
namespace {

FileReadObserver& Observer() {
  static FileReadObserver observer;
  return observer;
}

}  // namespace

void ObserveFileReads(FileReadObserver observer) { Observer() = std::move(observer); }

void NoteFileRead(const std::filesystem::path& path) {
  if (Observer()) Observer()(path);
}

}  // namespace rodasolo
