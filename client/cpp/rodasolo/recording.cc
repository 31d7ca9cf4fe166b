#include <thread>
#include <tuple>
#include <utility>

#include "rodasolo/client.h"
#include "rodasolo/connection.h"

namespace rodasolo {

struct Recording::Impl {
  std::shared_ptr<Connection> connection;
  v1::StopRecordingRequest stop;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReader<v1::RecordResponse>> reader;
  absl::Status outcome;  // Owned by the thread until it is joined.
  std::thread thread;
};

Recording::Recording(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Recording::Recording(Recording&& other) noexcept = default;

Recording::~Recording() {
  if (impl_ != nullptr) std::ignore = Stop();
}

absl::Status Recording::Stop() {
  if (!impl_->thread.joinable()) return impl_->outcome;
  const absl::Status asked =
      impl_->connection->Invoke(&Simulations::StopRecording, impl_->stop, kRetryIfLost).status();
  // NOT_FOUND means that the recording has already ended; its stream has the status.
  const bool ends = asked.ok() || absl::IsNotFound(asked);
  if (!ends) impl_->context.TryCancel();
  impl_->thread.join();
  if (!ends && absl::IsCancelled(impl_->outcome)) impl_->outcome = asked;
  impl_->connection->recording_errors().Unregister(impl_->stop.simulation(), impl_->outcome);
  return impl_->outcome;
}

absl::StatusOr<Recording> Recording::Start(const std::shared_ptr<Connection>& connection,
                                           const std::string& simulation,
                                           const std::filesystem::path& path) {
  RODASOLO_RETURN_IF_ERROR(connection->Await());
  auto impl = std::make_unique<Recording::Impl>();
  v1::RecordRequest request;
  request.set_simulation(simulation);
  impl->reader = connection->stub<Simulations>().Record(&impl->context, request);
  v1::RecordResponse first;
  if (!impl->reader->Read(&first)) {
    RODASOLO_RETURN_IF_ERROR(FromGrpc(impl->reader->Finish()));
    return absl::InternalError("the server sent no recording");
  }
  // The file is created only now, so that a refused call does not overwrite an earlier one.
  absl::StatusOr<GrowingFile> file = GrowingFile::Create(path);
  absl::Status begun = file.ok() ? file->Write(first.data()) : file.status();
  if (!begun.ok()) {
    impl->context.TryCancel();
    std::ignore = WriteStream(impl->context, *impl->reader,
                              [&begun](std::string_view /*bytes*/) { return begun; });
    return begun;
  }
  impl->connection = connection;
  impl->stop.set_simulation(simulation);
  impl->stop.set_recording(first.recording());
  connection->recording_errors().Register(simulation);
  impl->thread = std::thread([&held = *impl, path, file = *std::move(file)]() mutable {
    absl::Status status = WriteStream(
        held.context, *held.reader, [&file](std::string_view bytes) { return file.Write(bytes); });
    status.Update(file.Close());
    if (status.ok()) return;
    held.outcome =
        Prefixed(status, path.string(), " was cut short, and opens up to its last whole step: ");
    // Only Stop cancels the stream, and it reports the outcome itself.
    if (!absl::IsCancelled(status))
      held.connection->recording_errors().Report(held.stop.simulation(), held.outcome);
  });
  return Recording(std::move(impl));
}

}  // namespace rodasolo
