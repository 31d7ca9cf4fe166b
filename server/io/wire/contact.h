// Converts contact queries and their answers to and from messages. A round trip is bit-exact.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "boundary/soil.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

void ToProto(GuardSet guards, google::protobuf::RepeatedField<int>* out);

// Leaves a smooth surface's grousers absent. `out` is a message that has such a field.
template <typename Message>
void GrousersToProto(const Grousers& in, Message* out) {
  if (in.count <= 0 && in.height <= 0) return;
  out->mutable_grousers()->set_count(in.count);
  out->mutable_grousers()->set_height(in.height);
}

inline Grousers FromProto(const v1::Grousers& in) {
  return {static_cast<int>(in.count()), in.height()};
}

// Checks a ground that a client sent. `path` names it in the error.
absl::StatusOr<Ground> GroundFromProto(const v1::Ground& in, const std::string& path);

// Replaces all of `out`, and reuses its memory.
void QueryToProto(const ContactQuery& query, const std::string& simulation,
                  v1::QueryWheelContactRequest* out);

// Validates every field. The query points into `wheels` and `bodies`. If `bodies` is null, a query
// that has any is refused.
absl::StatusOr<ContactQuery> QueryFromProto(const v1::QueryWheelContactRequest& in,
                                            std::vector<WheelState>& wheels,
                                            std::vector<BodyState>* bodies = nullptr);

// Replaces all of `out`. Values that a contact does not set stay absent.
void AnswerToProto(std::span<const ContactResult> contacts, v1::QueryWheelContactResponse* out);

// Appends the contacts. CheckAnswer validates their values. The error, for a contact that lacks a
// required field, continues a sentence such as "soil X returned ...".
absl::Status AnswerFromProto(const v1::QueryWheelContactResponse& in,
                             std::span<const WheelState> wheels,
                             std::vector<ContactResult>& contacts);

}  // namespace rodasolo
