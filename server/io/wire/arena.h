#pragma once

#include <google/protobuf/arena.h>

#include <memory>

namespace rodasolo {

// A message that owns its arena. A query has ten submessages per wheel, which would take longer to
// allocate and free on the heap than to fill and read. Moving the wrapper is cheap; moving or
// swapping the message itself copies it.
template <typename Message>
class ArenaMessage {
 public:
  Message* get() const { return message_; }
  Message* operator->() const { return message_; }
  Message& operator*() const { return *message_; }

 private:
  static google::protobuf::ArenaOptions Options() {
    google::protobuf::ArenaOptions options;
    options.start_block_size = 4 << 10;  // Bytes; a rover of four wheels needs no more.
    options.max_block_size = 64 << 10;
    return options;
  }

  std::unique_ptr<google::protobuf::Arena> arena_ =
      std::make_unique<google::protobuf::Arena>(Options());
  Message* message_ = Message::default_instance().New(arena_.get());
};

}  // namespace rodasolo
