#include "net/gateway/transport.h"

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include "base/error.h"

namespace rodasolo {

struct TlsIdentity {
  boost::asio::ssl::context context{boost::asio::ssl::context::tls_server};
};

struct Transport::Tls {
  Tls(TcpSocket& socket, TlsIdentity& identity) : stream(socket, identity.context) {}
  boost::asio::ssl::stream<TcpSocket&> stream;
};

absl::StatusOr<std::shared_ptr<TlsIdentity>> MakeTlsIdentity(const Security& security) {
  if (!security.ListensWithTls()) return std::shared_ptr<TlsIdentity>();
  auto identity = std::make_shared<TlsIdentity>();
  boost::asio::ssl::context& context = identity->context;
  SSL_CTX_set_min_proto_version(context.native_handle(), TLS1_2_VERSION);
  try {
    context.use_certificate_chain(boost::asio::buffer(security.certificate));
    context.use_private_key(boost::asio::buffer(security.key), boost::asio::ssl::context::pem);
  } catch (const boost::system::system_error& error) {
    return Invalid("--tls-cert and --tls-key cannot serve HTTPS: ", error.what());
  }
  return identity;
}

Transport::Transport(TcpSocket socket, TlsIdentity* identity)
    : socket_(std::move(socket)),
      tls_(identity ? std::make_unique<Tls>(socket_, *identity) : nullptr) {}

Transport::~Transport() = default;

void Transport::Handshake(const Done& done) {
  if (tls_ == nullptr) return done({}, 0);
  tls_->stream.async_handshake(boost::asio::ssl::stream_base::server,
                               [done](boost::system::error_code error) { done(error, 0); });
}

void Transport::Read(const std::vector<boost::asio::mutable_buffer>& buffers, Done done) {
  if (tls_ == nullptr) return socket_.async_read_some(buffers, std::move(done));
  tls_->stream.async_read_some(buffers, std::move(done));
}

void Transport::Write(const std::vector<boost::asio::const_buffer>& buffers, Done done) {
  if (tls_ == nullptr) return socket_.async_write_some(buffers, std::move(done));
  tls_->stream.async_write_some(buffers, std::move(done));
}

}  // namespace rodasolo
