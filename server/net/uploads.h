#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/disk.h"
#include "net/grpc/limits.h"
#include "net/grpc/registry.h"
#include "rodasolo/v1/simulation_service.pb.h"

namespace rodasolo {

// Files that a client has sent, in a private folder of their own, which goes with this.
struct Upload {
  std::vector<Quota::Share> room;
  TemporaryFolder folder;
};

// Any thread may call it.
class Uploads {
 public:
  explicit Uploads(Limits& limits);

  // Keeps all the files of the stream, or none, and gives their id.
  absl::StatusOr<std::string> Receive(const Call& call,
                                      const Receiver<v1::UploadFilesRequest>& next);

  Registry<const Upload>& kept() { return kept_; }

 private:
  Limits& limits_;
  Registry<const Upload> kept_;
};

}  // namespace rodasolo
