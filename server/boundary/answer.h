// Validates a soil's answer, and fills in its defaults.
#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "boundary/soil.h"

namespace rodasolo {

// The message is a noun phrase, such as "a NaN force", to follow "soil X returned ".
absl::Status CheckContact(const WheelState& wheel, const ContactResult& contact);

// Names a contact's wheel or body in an error, as in `wheel "fl"`.
using ContactNamer = absl::FunctionRef<std::string(const ContactResult&)>;

// "wheel 3" or "body 0".
std::string NameById(const ContactResult& contact);

// Checks a whole answer. The error is INTERNAL, and its message follows "soil X ".
absl::Status CheckAnswer(const ContactQuery& query, std::span<const ContactResult> contacts,
                         ContactNamer name_of = NameById);

// Puts "soil NAME" before a soil's error, with a colon unless the soil is remote.
absl::Status WithSoilName(const Soil& soil, const absl::Status& status);

// Null if there is none.
const WheelState* WheelWithId(std::span<const WheelState> wheels, uint32_t id);
const BodyState* BodyWithId(std::span<const BodyState> bodies, uint32_t id);

// Fills in the default point, normal, torque, sinkage and in_contact of a checked contact, and
// normalises its normal. A rigid contact's come from its surface.
void CompleteContact(const WheelState& wheel, ContactResult& contact);
void CompleteContact(const BodyState& body, ContactResult& contact);

}  // namespace rodasolo
