// The soils that release 0.1 saved, and ways to pass bytes through a soil.
#pragma once

#include <fstream>
#include <iterator>

#include "io/builtin_soils/soils.h"
#include "rodasolo/soil_state/v1/soil_state.pb.h"
#include "rodasolo/v1/snapshot.pb.h"
#include "soil/saved/envelope.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {

// The soil's own bytes, from the frames of the release's snapshot.
inline std::string ReleaseBytes(const std::string& kind) {
  std::ifstream file(SourcePath("tests/saved/format1/" + kind + ".snap"), std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::string saved;
  for (std::string_view in = std::string_view(bytes).substr(20); !in.empty();) {
    const auto size = TakeLittleEndian<uint32_t>(in);
    v1::SnapshotPart part;
    EXPECT_TRUE(part.ParseFromString(std::string(in.substr(8, size))));
    saved += part.soil_state();
    in.remove_prefix(8 + size);
  }
  return saved;
}

inline std::string Sealed(const std::string& kind, uint32_t format, const std::string& body) {
  std::string out = "rodasolo." + kind + "\n";
  AppendLittleEndian(format, out);
  out += body;
  AppendLittleEndian(Fnv1a(out), out);
  return out;
}

inline soil_state::v1::SoilState Parse(const std::string& kind, const std::string& saved) {
  soil_state::v1::SoilState state;
  EXPECT_TRUE(state.ParseFromString(std::string(Must(OpenEnvelope(kind, saved, 4)).body)));
  return state;
}

inline std::unique_ptr<Soil> FreshSoil(const std::string& kind) {
  v1::Soil description;
  v1::Soil::GetReflection()->MutableMessage(&description,
                                            v1::Soil::descriptor()->FindFieldByName(kind));
  std::unique_ptr<Soil> soil = Must(MakeBuiltinSoil(description, kNoLimits));
  Must(soil->SetUp({.dt = 1.0 / 60}));
  return soil;
}

// Restores the bytes into a soil of that kind, and saves it again.
inline absl::StatusOr<std::string> Resave(const std::string& kind, const std::string& saved) {
  const std::unique_ptr<Soil> soil = FreshSoil(kind);
  RODASOLO_RETURN_IF_ERROR(soil->Restore(saved, 0));
  return soil->Save();
}

}  // namespace rodasolo::test
