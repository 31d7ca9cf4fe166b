#include "net/uploads.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr size_t kLongestUploadName = 1024;  // Bytes.
constexpr size_t kBytesOfEntry = 4096;       // That a file or a folder takes on a disk, at least.

absl::Status NoSuchUpload(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("no upload has the id \"", id,
                                          "\"; use the one that UploadFiles gave, or send the "
                                          "files again if the server has restarted"));
}

absl::Status CheckUploadName(const std::string& name) {
  const auto is_odd = [](char c) { return absl::ascii_iscntrl(c) || c == '\\'; };
  bool sound = name.size() <= kLongestUploadName && std::ranges::none_of(name, is_odd);
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    sound = sound && !part.empty() && part != "." && part != ".." && part.size() < 256;
  }
  if (sound) return absl::OkStatus();
  return Invalid("name is \"", name,
                 "\"; it must be a relative path such as maps/yard.tif, with no \".\" or \"..\"");
}

absl::StatusOr<GrowingFile> BeginUploadedFile(const std::filesystem::path& folder,
                                              const std::string& name) {
  const std::filesystem::path path = folder / name;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error || std::filesystem::exists(path, error)) {
    return Invalid("name is \"", name, "\", which clashes with an earlier file of this upload");
  }
  return GrowingFile::Create(path);
}

}  // namespace

Uploads::Uploads(Limits& limits) : limits_(limits), kept_(NoSuchUpload) {}

absl::StatusOr<std::string> Uploads::Receive(const Call& call,
                                             const Receiver<v1::UploadFilesRequest>& next) {
  RODASOLO_ASSIGN_OR_RETURN(TemporaryFolder folder, TemporaryFolder::Create());
  const auto upload = std::make_shared<Upload>(Upload{{}, std::move(folder)});
  std::optional<GrowingFile> file;
  for (v1::UploadFilesRequest part; next(&part);) {
    const std::string& name = part.name();
    if (!name.empty()) RODASOLO_RETURN_IF_ERROR(CheckUploadName(name));
    // Even an empty part counts, so that no stream is endless.
    const size_t entries = name.empty() ? 0 : 1 + std::ranges::count(name, '/');
    const size_t bytes = std::max<size_t>(part.data().size() + entries * kBytesOfEntry, 256);
    absl::StatusOr<Quota::Share> room = limits_.AdmitUploaded(bytes);
    if (!room.ok()) return WithAdvice(room.status(), kept_.LongestUnused("DeleteUpload"));
    upload->room.push_back(*std::move(room));
    if (!name.empty()) {
      RODASOLO_ASSIGN_OR_RETURN(file, BeginUploadedFile(upload->folder.path(), name));
    }
    if (!file) return Invalid("UploadFiles's first message must have a `name`");
    RODASOLO_RETURN_IF_ERROR(file->Write(part.data()));
  }
  // A stream that broke ends as a whole one does.
  RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));
  if (!file) return Invalid("the upload has no file; send each one's `name` and `data`");
  std::string id = RandomId("upload-");
  RODASOLO_RETURN_IF_ERROR(kept_.Put(id, upload).status());
  return id;
}

}  // namespace rodasolo
