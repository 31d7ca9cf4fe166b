#include "service/access/uploads.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxUploadName = 1024;  // Bytes.
constexpr size_t kBytesPerEntry = 4096;  // The minimum disk space of a file or a folder.

absl::Status NoSuchUpload(const std::string& id) {
  return absl::NotFoundError(absl::StrCat("no upload has the id \"", id,
                                          "\"; use the one that UploadFiles gave, or send the "
                                          "files again if the server has restarted"));
}

absl::Status CheckUploadName(const std::string& name) {
  const auto is_forbidden = [](char c) { return absl::ascii_iscntrl(c) || c == '\\'; };
  bool valid = name.size() <= kMaxUploadName && std::ranges::none_of(name, is_forbidden);
  for (const absl::string_view part : absl::StrSplit(name, '/')) {
    valid = valid && !part.empty() && part != "." && part != ".." && part.size() < 256;
  }
  if (valid) return absl::OkStatus();
  return InvalidField(
      "name", " is \"", name,
      "\"; it must be a relative path such as maps/yard.tif, with no \".\" or \"..\"");
}

absl::StatusOr<GrowingFile> BeginUploadedFile(const std::filesystem::path& folder,
                                              const std::string& name) {
  const std::filesystem::path path = folder / name;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error || std::filesystem::exists(path, error)) {
    return InvalidField("name", " is \"", name,
                        "\", which clashes with an earlier file of this upload");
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
    const size_t bytes = std::max<size_t>(part.data().size() + entries * kBytesPerEntry, 256);
    RODASOLO_ASSIGN_OR_RETURN(upload->room.emplace_back(),
                              WithAdvice(limits_.AdmitUploaded(bytes),
                                         [this] { return kept_.LongestUnused("DeleteUpload"); }));
    if (!name.empty()) {
      RODASOLO_ASSIGN_OR_RETURN(file, BeginUploadedFile(upload->folder.path(), name));
    }
    if (!file) return Invalid("UploadFiles's first message must have a `name`");
    RODASOLO_RETURN_IF_ERROR(file->Write(part.data()));
  }
  // A broken stream ends just like a complete one.
  RODASOLO_RETURN_IF_ERROR(Sent(!call.cancelled()));
  if (!file) return Invalid("the upload has no file; send each one's `name` and `data`");
  std::string id = RandomId("upload-");
  RODASOLO_RETURN_IF_ERROR(kept_.Put(id, upload).status());
  return id;
}

}  // namespace rodasolo
