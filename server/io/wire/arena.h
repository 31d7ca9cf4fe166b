#pragma once

#include <google/protobuf/arena.h>

#include <memory>

namespace rodasolo {

// An empty message whose parts will share a few blocks of memory. A query has ten parts a wheel,
// and on the heap they take longer to make and free than to write and read. Moving this is cheap;
// moving or swapping the message itself makes a copy.
template <typename Message>
class OnArena {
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
