#pragma once

#include <string>
#include <vector>

#include "base/disk.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "service/call/limits.h"
#include "service/call/registry.h"

namespace rodasolo {

// A client's files, in a private folder that is deleted with this object.
struct Upload {
  std::vector<Quota::Permit> room;
  TemporaryFolder folder;
};

class Uploads {  // Thread-safe.
 public:
  explicit Uploads(Limits& limits);

  // Keeps either all the files of the stream or none, and returns their id.
  absl::StatusOr<std::string> Receive(const Call& call,
                                      const Receiver<v1::UploadFilesRequest>& next);

  Registry<const Upload>& kept() { return kept_; }

 private:
  Limits& limits_;
  Registry<const Upload> kept_;
};

}  // namespace rodasolo
