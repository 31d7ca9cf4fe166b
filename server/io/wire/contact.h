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

// Checks a ground that a client sent. `path` names it in the error.
absl::StatusOr<Ground> GroundFromProto(const v1::Ground& in, const std::string& path);

// Replaces all of `out`, and reuses its memory.
void QueryToProto(const ContactQuery& query, const std::string& simulation,
                  v1::QueryWheelContactRequest* out);

// Validates every field. The query points into `wheels`.
absl::StatusOr<ContactQuery> QueryFromProto(const v1::QueryWheelContactRequest& in,
                                            std::vector<WheelState>& wheels);

// Replaces all of `out`. Values that a contact does not set stay absent.
void AnswerToProto(std::span<const ContactResult> contacts, v1::QueryWheelContactResponse* out);

// Appends the contacts. CheckContact validates their values. The error, for a contact with no
// wheel_id, continues a sentence such as "soil X returned ...".
absl::Status AnswerFromProto(const v1::QueryWheelContactResponse& in,
                             std::span<const WheelState> wheels,
                             std::vector<ContactResult>& contacts);

}  // namespace rodasolo
