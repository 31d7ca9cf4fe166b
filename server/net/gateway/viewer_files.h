#pragma once

#include <span>
#include <string_view>

namespace rodasolo {

struct ViewerFile {
  std::string_view path;  // "/index.html".
  std::string_view bytes;
};

// The files of client/web/public, embedded at build time by embed.cmake.
std::span<const ViewerFile> ViewerFiles();

}  // namespace rodasolo
