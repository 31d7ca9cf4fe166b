#include "base/disk.h"
#include "base/error.h"
#include "rodasolo/client.h"
#include "rodasolo/connection.h"

namespace rodasolo {
namespace {

// A stream that refuses a write has ended, and its status says why.
absl::Status SendFile(const std::filesystem::path& folder, const std::string& name,
                      grpc::ClientWriter<v1::UploadFilesRequest>& writer) {
  RODASOLO_ASSIGN_OR_RETURN(const ByteSource source, ReadFromFile(folder / name));
  v1::UploadFilesRequest part;
  part.set_name(name);
  do {
    absl::StatusOr<std::string> bytes = source();
    RODASOLO_RETURN_IF_ERROR(Prefixed(bytes.status(), (folder / name).string(), " "));
    part.set_data(*std::move(bytes));
    if (!writer.Write(part)) break;
    part.clear_name();
  } while (!part.data().empty());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> Client::Upload(const std::filesystem::path& folder,
                                           const std::vector<std::string>& names) const {
  RODASOLO_RETURN_IF_ERROR(connection_->Await());
  grpc::ClientContext context;
  connection_->Limit(context);
  v1::UploadFilesResponse response;
  const auto writer = connection_->stub<Connection::Simulations>().UploadFiles(&context, &response);
  absl::Status status;
  for (const std::string& name : names) {
    if (status.ok()) status = SendFile(folder, name, *writer);
  }
  if (!status.ok()) context.TryCancel();
  writer->WritesDone();
  status.Update(FromGrpc(writer->Finish()));
  RODASOLO_RETURN_IF_ERROR(status);
  return response.upload();
}

absl::Status Client::DeleteUpload(const std::string& upload) const {
  v1::DeleteUploadRequest request;
  request.set_upload(upload);
  return connection_->Ask(&Connection::Simulations::DeleteUpload, request, Connection::Tries::kOnce)
      .status();
}

}  // namespace rodasolo
