// Converts a soil's set-up and traits to and from messages. A round trip is bit-exact.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "io/wire/chunks.h"
#include "rodasolo/v1/soil_setup.pb.h"

namespace rodasolo {

// Omits the mesh, which only a set-up carries.
void ToProto(const WheelShape& in, v1::WheelShape* out);

void ToProto(const SoilTraits& in, const std::string& name, v1::SoilTraits* out);

// The error continues a sentence such as "soil X declared ...".
absl::StatusOr<SoilTraits> TraitsFromProto(const v1::SoilTraits& in);

// Omits a grid's heights, which SendHeights sends.
void ToProto(const Surface& in, v1::Surface* out);

// Omits the heights too. Bodies and meshes are withheld if they would make the message over 1 MiB.
void ToProto(const SoilSetup& in, v1::SoilSetup* out);

// The form for a solver that has asked for withheld shapes. Returns the `shape_bytes` to send.
std::string ToProtoWithShapesApart(const SoilSetup& in, v1::SoilSetup* out);

// Fills `chunk` and calls `send`, until a grid's heights are all sent or `send` returns false.
bool SendHeights(const Surface& surface, v1::HeightChunk* chunk, const std::function<bool()>& send);

// Validates a surface, and collects its streamed heights.
class SurfaceReader {
 public:
  // `path` names the message in errors.
  static absl::StatusOr<SurfaceReader> Begin(const v1::Surface& in, const std::string& path,
                                             const ResourceLimits& limits);

  absl::Status Add(const v1::HeightChunk& chunk);

  // Fails if heights are missing.
  absl::StatusOr<Surface> Finish() const;

 private:
  SurfaceReader() = default;
  size_t Nodes() const;

  Surface surface_;
  std::shared_ptr<HeightGrid> grid_;  // What `surface_` holds, if it is a grid.
};

// Validates and converts everything except the surface, which SurfaceReader reads. Wheels share
// their meshes, and bodies share equal hulls.
absl::StatusOr<SoilSetup> SetupFromProto(const v1::SoilSetup& in);

}  // namespace rodasolo
