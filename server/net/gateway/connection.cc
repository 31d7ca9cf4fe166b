// All that needs Beast is in this one file, since it is slow to compile.
#include "net/gateway/connection.h"

#include <netinet/tcp.h>
#include <unistd.h>

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <chrono>
#include <deque>
#include <utility>

#include "net/gateway/pages.h"

namespace rodasolo {

// Beast finds this by argument-dependent lookup. The WebSocket closing handshake makes a TLS
// shutdown unnecessary.
template <typename Handler>
// NOLINTNEXTLINE(readability-identifier-naming)
void async_teardown(boost::beast::role_type role, Transport& transport, Handler&& handler) {
  boost::beast::websocket::async_teardown(role, transport.next_layer(),
                                          std::forward<Handler>(handler));
}

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kHttpTimeout = 30s;     // To receive a request and send its response.
constexpr auto kCloseTimeout = 500ms;  // For the client's half of a closing handshake.
// Bytes queued in either direction, above which the socket is not read.
constexpr size_t kMaxBacklog = 8 << 20;
// Bytes that the kernel may hold unsent. The default would queue seconds of a slow watcher's
// states.
constexpr int kMaxUnsent = 64 << 10;
// Bytes. A browser sends the cookies of every other program on localhost too.
constexpr uint32_t kMaxHeader = 256 << 10;
constexpr uint64_t kMaxBody = 4096;  // Bytes; no page reads one.

// The close code for an unauthenticated caller: 4000, the private range, plus HTTP's 401.
constexpr auto kUnauthenticated = uint16_t{4401};

// The page may load from and connect to its own server only, and no other page may frame it.
constexpr const char* kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

}  // namespace

// NOLINTBEGIN(bugprone-unused-return-value): Asio returns a copy of the error that it stores.

// One client. It makes HTTP requests, the last of which may upgrade to a WebSocket.
class WebConnection : public std::enable_shared_from_this<WebConnection> {
 public:
  WebConnection(GatewayShared& shared, TcpSocket socket, std::string peer)
      : shared_(shared),
        peer_(std::move(peer)),
        stream_(std::move(socket), shared.identity.get()),
        timer_(shared.context) {}

  void Start() {
    setsockopt(socket().native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMaxUnsent,
               sizeof kMaxUnsent);
    shared_.connections.insert(shared_from_this());
    DropAfter(kHttpTimeout);
    stream_.next_layer().Handshake(Then(&WebConnection::ReadRequest));
  }

  void Close(uint16_t code, absl::string_view reason) {
    if (!accepted_) return Drop();
    if (std::exchange(closing_, true)) return;
    if (relay_ != nullptr) relay_->CancelAll();
    DropAfter(kCloseTimeout);
    stream_.async_close({static_cast<websocket::close_code>(code), {reason.data(), reason.size()}},
                        [self = shared_from_this()](error_code /*error*/) { self->Drop(); });
  }

 private:
  struct Outgoing {
    std::string frame;
    Task sent;
  };

  TcpSocket& socket() { return stream_.next_layer().next_layer(); }

  // Returns a handler that calls `next` on success, and drops the connection on failure.
  std::function<void(error_code, size_t)> Then(void (WebConnection::*next)()) {
    return [self = shared_from_this(), next](error_code error, size_t /*bytes*/) {
      if (error || !self->socket().is_open()) return self->Drop();
      ((*self).*next)();
    };
  }

  void Drop() {
    closing_ = true;
    if (relay_ != nullptr) relay_->CancelAll();
    error_code ignored;
    socket().close(ignored);
    timer_.cancel();
    shared_.connections.erase(shared_from_this());
  }

  void DropAfter(std::chrono::milliseconds timeout) {
    timer_.expires_after(timeout);
    timer_.async_wait([self = shared_from_this()](error_code error) {
      if (!error) self->Drop();
    });
  }

  void ReadRequest() {
    parser_.emplace().header_limit(kMaxHeader);
    parser_->body_limit(kMaxBody);
    DropAfter(kHttpTimeout);
    http::async_read(stream_.next_layer(), buffer_, *parser_, Then(&WebConnection::Route));
  }

  void Route() {
    request_ = parser_->release();
    const std::string target(request_.target());
    PageRequest asked{
        .path = target.substr(0, target.find('?')),
        .reads = request_.method() == http::verb::get || request_.method() == http::verb::head,
        .upgrades = websocket::is_upgrade(request_),
        .is_owner = shared_.port->connections().IsOwner(peer_),
        .host = std::string(request_[http::field::host]),
        .authorization = std::string(request_[http::field::authorization]),
        .subprotocols = std::string(request_[http::field::sec_websocket_protocol])};
    if (request_.count(http::field::origin) > 0)
      asked.origin.emplace(request_[http::field::origin]);
    std::optional<Page> page = AnswerRequest(asked, shared_.settings, shared_.origins);
    return page ? Respond(*std::move(page)) : Upgrade(asked);
  }

  void Respond(Page page) {
    response_ = {static_cast<http::status>(page.status), request_.version()};
    response_.set(http::field::content_type, page.type);
    response_.set(http::field::allow, "GET, HEAD");
    response_.set(http::field::cache_control, "no-cache");
    response_.set("Content-Security-Policy", kContentSecurityPolicy);
    response_.set("X-Content-Type-Options", "nosniff");
    if (page.status == 401) response_.set(http::field::www_authenticate, "Bearer");
    response_.keep_alive(request_.keep_alive());
    response_.content_length(page.body.size());
    if (request_.method() != http::verb::head) response_.body() = std::move(page.body);
    http::async_write(
        stream_.next_layer(), response_,
        Then(request_.keep_alive() ? &WebConnection::ReadRequest : &WebConnection::Drop));
  }

  void Upgrade(const PageRequest& asked) {
    admission_ = CheckSocketCaller(asked, shared_.settings.security);
    if (OffersSubprotocol(asked)) {
      stream_.set_option(websocket::stream_base::decorator([](websocket::response_type& response) {
        response.set(http::field::sec_websocket_protocol, kSubprotocol);
      }));
    }
    stream_.binary(true);
    stream_.auto_fragment(false);
    stream_.read_message_max(shared_.settings.limits.message_bytes() + Relay::kFraming);
    stream_.async_accept(request_,
                         [next = Then(&WebConnection::Open)](error_code error) { next(error, 0); });
  }

  void Open() {
    timer_.cancel();
    buffer_.clear();
    accepted_ = true;
    // Neither a browser nor Godot can read the status of a refused handshake.
    if (!admission_.ok()) return Close(kUnauthenticated, admission_.message());
    const absl::Status admitted = shared_.port->connections().MarkAuthenticated(peer_);
    if (!admitted.ok()) return Close(websocket::close_code::try_again_later, admitted.message());
    // The work guard keeps the thread running until every cancelled call has ended.
    const auto send = [weak = weak_from_this(), work = asio::make_work_guard(shared_.context)](
                          std::string frame, Task sent) {
      if (const auto self = weak.lock()) self->Send({std::move(frame), std::move(sent)});
    };
    const auto drained = [weak = weak_from_this()] {
      if (const auto self = weak.lock()) self->ReadFrame();
    };
    error_code gone;
    const uint16_t peer_port = socket().remote_endpoint(gone).port();
    relay_ =
        std::make_shared<Relay>(*shared_.relay_channel, Relay::Socket{send, drained, peer_port});
    ReadFrame();
  }

  void ReadFrame() {
    if (reading_ || closing_ || relay_->backlog() + unsent_ > kMaxBacklog) return;
    reading_ = true;
    stream_.async_read(buffer_, Then(&WebConnection::OnFrame));
  }

  void OnFrame() {
    if (closing_) return;
    if (stream_.got_text()) {
      return Close(websocket::close_code::unknown_data,
                   "a text message came; send each rodasolo.v1.GatewayFrame as a binary one");
    }
    const absl::Status status =
        relay_->Receive({static_cast<const char*>(buffer_.data().data()), buffer_.size()});
    if (!status.ok()) return Close(websocket::close_code::bad_payload, status.message());
    buffer_.clear();
    if (buffer_.capacity() > kMaxBacklog) buffer_.shrink_to_fit();
    reading_ = false;
    ReadFrame();
  }

  void Send(Outgoing outgoing) {
    if (closing_) return;
    unsent_ += QueueCost(outgoing.frame);
    outbox_.push_back(std::move(outgoing));
    if (outbox_.size() == 1) WriteFrame();
  }

  void WriteFrame() {
    stream_.async_write(asio::buffer(outbox_.front().frame), Then(&WebConnection::OnWritten));
  }

  void OnWritten() {
    if (closing_) return;
    const Outgoing written = std::move(outbox_.front());
    outbox_.pop_front();
    unsent_ -= QueueCost(written.frame);
    if (!outbox_.empty()) WriteFrame();
    if (written.sent) written.sent();
    ReadFrame();
  }

  GatewayShared& shared_;
  const std::string peer_;
  websocket::stream<Transport, /*deflateSupported=*/false> stream_;
  asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::request<http::string_body> request_;
  http::response<http::string_body> response_;

  absl::Status admission_;
  bool accepted_ = false;         // The WebSocket handshake is complete.
  std::shared_ptr<Relay> relay_;  // Null until the WebSocket has authenticated.
  std::deque<Outgoing> outbox_;   // The first is being written.
  size_t unsent_ = 0;
  bool reading_ = false;
  bool closing_ = false;
};

// NOLINTEND(bugprone-unused-return-value)

void OpenConnection(GatewayShared& shared, const TcpPort::Accepted& accepted) {
  TcpSocket socket(shared.context);
  error_code error;
  // Asio needs the family only to open a socket, so this serves IPv6 too.
  if (socket.assign(asio::ip::tcp::v4(), accepted.descriptor, error)) {
    close(accepted.descriptor);
    return;
  }
  std::make_shared<WebConnection>(shared, std::move(socket), accepted.peer)->Start();
}

void CloseConnections(GatewayShared& shared) {
  for (const auto& connection : std::set(shared.connections)) {
    connection->Close(websocket::close_code::going_away, "the server is stopping");
  }
}

}  // namespace rodasolo
