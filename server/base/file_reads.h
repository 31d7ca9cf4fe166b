// Lets a program learn which files it has read, by whichever reader and on whichever thread, so
// that it writes over none of them.
#pragma once

#include <filesystem>
#include <functional>

namespace rodasolo {

using FileReadObserver = std::function<void(const std::filesystem::path&)>;

// For the whole process. Call it before any other thread starts.
void ObserveFileReads(FileReadObserver observer);

// Every reader of a user's file calls this, directly or through ResourceLimits::CheckFile.
void NoteFileRead(const std::filesystem::path& path);

}  // namespace rodasolo
