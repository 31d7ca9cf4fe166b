// A client connection, with or without TLS. Beast is slow to compile, so one stream type covers
// both.
#pragma once

// Boost 1.74's Asio needs <utility> first.
// clang-format off
#include <utility>
// clang-format on

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/security.h"

namespace rodasolo {

using TcpSocket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

struct TlsIdentity;

// Returns null if the ports are plain.
absl::StatusOr<std::shared_ptr<TlsIdentity>> MakeTlsIdentity(const Security& security);

// The names in lower case are those of Asio's AsyncStream.
class Transport {
 public:
  using Done = std::function<void(boost::system::error_code, size_t bytes)>;
  using executor_type = TcpSocket::executor_type;

  Transport(TcpSocket socket, TlsIdentity* identity);
  ~Transport();

  // Performs the TLS handshake, if there is TLS.
  void Handshake(const Done& done);

  // NOLINTBEGIN(readability-identifier-naming)
  executor_type get_executor() { return socket_.get_executor(); }
  TcpSocket& next_layer() { return socket_; }

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler handler) {
    Read({boost::asio::buffer_sequence_begin(buffers), boost::asio::buffer_sequence_end(buffers)},
         Copyable(std::move(handler)));
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler handler) {
    Write({boost::asio::buffer_sequence_begin(buffers), boost::asio::buffer_sequence_end(buffers)},
          Copyable(std::move(handler)));
  }

  // NOLINTEND(readability-identifier-naming)

 private:
  struct Tls;

  template <typename Handler>
  static Done Copyable(Handler handler) {
    return [shared = std::make_shared<Handler>(std::move(handler))](
               boost::system::error_code error, size_t bytes) { (*shared)(error, bytes); };
  }

  void Read(const std::vector<boost::asio::mutable_buffer>& buffers, Done done);
  void Write(const std::vector<boost::asio::const_buffer>& buffers, Done done);

  TcpSocket socket_;
  std::unique_ptr<Tls> tls_;
};

}  // namespace rodasolo
