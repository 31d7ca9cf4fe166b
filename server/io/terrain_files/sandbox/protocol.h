// What a program and its raster reader say to each other.
//
// The program sends a job. The reader then sends requests, each of which gets a reply, and at last
// the result with its heights. It then waits for the next job.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "io/terrain_files/elevation.h"

namespace rodasolo::sandbox {

inline constexpr const char* kReaderRole = "raster";

enum class Message : uint64_t {
  kOpen,        // A path. The reply is an errno, with the open file if that is 0.
  kStat,        // The same, but the file can only be described.
  kCheckNodes,  // A count of grid nodes to allocate. The reply is 0.
  kConnect,     // The reader tried to create an internet socket.
  kResult,
};

struct Header {
  Message kind;
  uint64_t bytes;  // That follow.
};

struct Job {
  std::string path;
  ElevationOptions options;
};

struct Result {
  int code = 0;  // An absl::StatusCode.
  std::string message;
  Elevation elevation;  // Its heights follow the message.
};

// Writes values, or reads them back. Bytes that are damaged or missing give values that are
// wrong, but no more of them than there are bytes.
class Archive {
 public:
  template <typename Value>
  static std::string Write(Value& value) {
    Archive archive;
    archive.Visit(value);
    return std::move(archive.written_);
  }

  template <typename Value>
  static Value Read(std::string_view bytes) {
    Archive archive;
    archive.unread_ = bytes;
    Value value{};
    archive.Visit(value);
    return value;
  }

 private:
  template <typename... Values>
  void VisitAll(Values&... values) {
    (Visit(values), ...);
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void Visit(Number& number) {
    if (!unread_) {
      written_.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if (unread_->size() >= sizeof number) {
      unread_->copy(reinterpret_cast<char*>(&number), sizeof number);
      unread_->remove_prefix(sizeof number);
    }
  }

  void Visit(bool& flag) {
    uint8_t byte = flag ? 1 : 0;
    Visit(byte);
    flag = byte != 0;
  }

  template <typename List>
    requires requires(List list) { list.push_back(list.front()); }
  void Visit(List& list) {
    uint64_t size = list.size();
    Visit(size);
    if (unread_) list.resize(std::min<uint64_t>(size, unread_->size()));
    for (auto& item : list) Visit(item);
  }

  template <typename Value>
  void Visit(std::optional<Value>& value) {
    bool is_set = value.has_value();
    Visit(is_set);
    if (is_set) Visit(value ? *value : value.emplace());
  }

  void Visit(Vec2& vector) { VisitAll(vector.x(), vector.y()); }

  // Structured bindings stop compiling if a struct gains a field.
  void Visit(PixelWindow& value) {
    auto& [column, row, columns, rows] = value;
    VisitAll(column, row, columns, rows);
  }

  void Visit(MapFrame& value) {
    auto& [system, origin, x_axis, y_axis, low, high] = value;
    VisitAll(system, origin, x_axis, y_axis, low, high);
  }

  void Visit(Job& job) {
    auto& [window, cell, size, nodata, body_radius, columns, mesh, is_categorical, classes, terrain,
           as_release] = job.options;
    VisitAll(job.path, window, cell, size, nodata, body_radius, columns, is_categorical, classes,
             terrain, as_release);
  }

  void Visit(Result& result) {
    auto& [grid, format, has_size, warnings, frame, body_radius, absent_classes, holds_depths] =
        result.elevation;
    VisitAll(result.code, result.message, grid.columns, grid.rows, grid.cell, grid.corner, format,
             has_size, warnings, frame, body_radius, absent_classes, holds_depths);
  }

  std::string written_;
  std::optional<std::string_view> unread_;
};

}  // namespace rodasolo::sandbox
