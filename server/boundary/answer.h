// Checks a soil's answer, and fills in what it left out.
#pragma once

#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "boundary/soil.h"

namespace rodasolo {

// The error continues a sentence such as "soil X returned ...": "a NaN force".
absl::Status CheckContact(const WheelState& wheel, const ContactResult& contact);

// The same for all of an answer. The error is INTERNAL, and continues "soil X ". `name_of` words a
// wheel's id for it; without one, the id stands as it is.
absl::Status CheckAnswer(std::span<const WheelState> wheels,
                         std::span<const ContactResult> contacts,
                         absl::FunctionRef<std::string(uint32_t)> name_of);
absl::Status CheckAnswer(std::span<const WheelState> wheels,
                         std::span<const ContactResult> contacts);

// Puts "soil NAME" before a soil's own error. A remote soil's errors continue that sentence; any
// other soil may word its errors freely, so they follow a colon.
absl::Status WithSoilName(const Soil& soil, const absl::Status& status);

// Null if there is none.
const WheelState* WheelWithId(std::span<const WheelState> wheels, uint32_t id);

// Gives a checked contact its point, normal, torque, sinkage and in_contact, by the contract's
// defaults, and makes its normal unit. A rigid contact's follow from its surface.
void CompleteContact(const WheelState& wheel, ContactResult& contact);

}  // namespace rodasolo
