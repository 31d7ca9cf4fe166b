class_name RodasoloClient
extends RefCounted
## A WebSocket connection to [code]rodasolo serve --http[/code], for calling any of its RPCs.
##
## Messages are dictionaries with the field names of the .proto files, in the server's axes (Z up).
## No method blocks: the client connects, reconnects and delivers responses only within
## [method poll].
## [codeblock]
## var reply: RodasoloClient.ServerCall = await client.start(&"ListSimulations", {}).wait()
## print(reply.error if reply.code else reply.response.simulations)
## [/codeblock]

## Emitted when the socket opens, also after a reconnection.
signal connected
## Emitted when the socket closes or cannot be opened, after all pending calls have ended.
signal disconnected(reason: String)
## Emitted instead of [signal disconnected] when the token is missing or wrong. The client does not
## reconnect until [method close] is called.
signal token_refused(reason: String)

## The gRPC status codes that the addon handles.
enum Code {
	OK = 0, CANCELLED = 1, INVALID_ARGUMENT = 3, NOT_FOUND = 5, UNIMPLEMENTED = 12, UNAVAILABLE = 14
}

const _Pb := preload("wire/messages.gd")
const _Encoder := preload("wire/encoder.gd")
const _Decoder := preload("wire/decoder.gd")
const _Writer := preload("wire/writer.gd")
const _Reader := preload("wire/reader.gd")
const _Endpoint := preload("endpoint.gd")
const _RETRY_MSEC: int = 500
const _TLS_RETRY_MSEC: int = 2000  # Longer, because Godot logs every failed handshake.
const _UNAUTHENTICATED: int = 4401  # The gateway's WebSocket close code for a bad token.
const _PING_AFTER_MSEC: int = 1000  # The server is pinged after this long without a message.

## See [member RodasoloSession.address]. The address, token and TLS settings are read on each
## connection attempt.
var address: String
## See [member RodasoloSession.token].
var token: String = ""
## See [member RodasoloSession.token_file].
var token_file: String = ""
## See [member RodasoloSession.tls_ca].
var tls_ca: String = ""
## Seconds to wait for a connection or a ping before the server counts as lost. A slow solver does
## not delay a ping.
var timeout: float = 10.0
## The maximum size of a request or a response, in bytes. It takes effect at the next connection.
var buffer_size: int = 4 << 20

var _endpoint: _Endpoint
var _socket: WebSocketPeer
var _open: bool = false
var _is_refused: bool = false
var _retry_msec: int = 0
var _last_received_msec: int = 0
var _ping_sent_msec: int = -1  # When the pending ping or connection attempt began, or -1.
var _calls: Dictionary[int, ServerCall] = {}
var _last_id: int = 0
var _encoder: _Encoder = _Encoder.new()
var _decoder: _Decoder = _Decoder.new()
var _writer: _Writer = _Writer.new()
var _reader: _Reader = _Reader.new()
var _continuation_header: PackedByteArray = _frame_header("", false)


func _init(server_address: String = "127.0.0.1:8080") -> void:
	address = server_address


## Whether calls can be made.
func is_open() -> bool:
	return _open


## Starts a call, such as [code]&"Step"[/code]. The request is a dictionary or an encoded message.
## To stream more requests with [method send], set [param last] to false.
func start(method: StringName, request: Variant, last: bool = true) -> ServerCall:
	if not _Pb.METHODS.has(method):
		return ServerCall._failed(Code.UNIMPLEMENTED, "there is no method %s" % method)
	if not _open:
		return ServerCall._failed(Code.UNAVAILABLE, "not connected to %s" % address)
	var started: ServerCall = ServerCall.new()
	_last_id += 1
	started._id = _last_id
	started._types = _Pb.METHODS[method]
	started._decoder = _decoder
	started._header = _frame_header(started._types[0], last)
	_calls[started._id] = started
	_send(started, started._header, request)
	return started


## Sends the next request of a stream.
func send(stream: ServerCall, request: Variant, last: bool = false) -> void:
	if not stream.done:
		_send(stream, _frame_header("", true) if last else _continuation_header, request)


## Cancels a call. It ends at once, with the code CANCELLED.
func cancel(server_call: ServerCall) -> void:
	_abort(server_call, Code.CANCELLED, "the call was cancelled")


## Connects if necessary and delivers responses, without blocking. Call it every frame.
func poll() -> void:
	var now: int = Time.get_ticks_msec()
	if _socket == null:
		if now >= _retry_msec and not _is_refused:
			_connect_socket(now)
		return
	_socket.poll()
	var state: WebSocketPeer.State = _socket.get_ready_state()
	if state == WebSocketPeer.STATE_OPEN and not _open:
		_open = true
		_last_received_msec = now
		_ping_sent_msec = -1
		_socket.set_no_delay(true)
		connected.emit()
	while _open and _socket.get_available_packet_count() > 0:
		_last_received_msec = now
		_ping_sent_msec = -1
		_receive(_socket.get_packet())
	if _socket == null:
		return
	if state == WebSocketPeer.STATE_CLOSED:
		_on_closed()
	elif _ping_sent_msec >= 0 and now - _ping_sent_msec > timeout * 1000.0:
		_disconnect_with_error("%s has not answered for %s s" % [address, timeout])
	elif _open and _ping_sent_msec < 0 and now - _last_received_msec > _PING_AFTER_MSEC:
		_ping_sent_msec = now
		start(&"ListSimulations", {})


## Closes the socket and ends its calls, without emitting a signal. A later [method poll]
## reconnects.
func close() -> void:
	_is_refused = false
	_close_socket("the connection was closed")


# Like start, for a call that is made every tick. To save allocations, it reuses `previous` (the
# last such call, or null) if that succeeded.
func _start_reusing(
	previous: ServerCall, method: StringName, request: PackedByteArray
) -> ServerCall:
	if previous == null or not previous.done or previous.code != Code.OK or not _open:
		return start(method, request)
	_last_id += 1
	previous._id = _last_id
	previous.done = false
	_calls[_last_id] = previous
	_send_frame(_last_id, previous._header, request)
	return previous


func _connect_socket(now: int) -> void:
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = buffer_size
	_socket.outbound_buffer_size = buffer_size
	_ping_sent_msec = now
	_endpoint = _Endpoint.new(address, token, token_file, tls_ca)
	var problem: String = _endpoint.connect_socket(_socket)
	if not problem.is_empty():
		_disconnect_with_error(problem)


func _on_closed() -> void:
	var close_reason: String = _socket.get_close_reason()
	if _socket.get_close_code() == _UNAUTHENTICATED:
		var advice: String = "Set RODASOLO_TOKEN, or the session's token_file or token."
		var reason: String = "%s refused the token (%s). %s" % [address, close_reason, advice]
		_is_refused = true
		_close_socket(reason)
		token_refused.emit(reason)
	elif _open:
		_disconnect_with_error(("lost %s. " % address + close_reason).strip_edges())
	else:
		_disconnect_with_error(_endpoint.connection_error())
		if _endpoint.uses_tls():
			_retry_msec = Time.get_ticks_msec() + _TLS_RETRY_MSEC


func _disconnect_with_error(reason: String) -> void:
	_close_socket(reason)
	disconnected.emit(reason)


func _close_socket(reason: String) -> void:
	if _socket != null:
		_socket.close()
	_socket = null
	_open = false
	_retry_msec = Time.get_ticks_msec() + _RETRY_MSEC
	var ended: Array[ServerCall] = _calls.values()
	_calls.clear()
	for server_call: ServerCall in ended:
		server_call._end(Code.UNAVAILABLE, reason)


# Encodes a GatewayFrame up to the content of its message. Its first field is the call id.
func _frame_header(path: String, last: bool) -> PackedByteArray:
	_writer.put_varint(_Pb.GatewayFrame.CALL)
	_writer.put_bytes(_Pb.GatewayFrame.METHOD, path.to_ascii_buffer())
	_writer.put_varint(_Pb.GatewayFrame.LAST, int(last))
	_writer.begin_message(_Pb.GatewayFrame.MESSAGE)
	return _writer.take()


func _send(server_call: ServerCall, header: PackedByteArray, request: Variant) -> void:
	var problem: String = ""
	if request is Dictionary:
		request = _encoder.encode(server_call._types[1], request)
		problem = _encoder.error
	var bytes: PackedByteArray = request
	if bytes.size() > _socket.get_outbound_buffer_size() - 1024:
		problem = "the request has %d bytes; raise the client's buffer_size" % bytes.size()
	if problem.is_empty():
		_send_frame(server_call._id, header, bytes)
	else:
		_abort(server_call, Code.INVALID_ARGUMENT, problem, header != server_call._header)


# If the socket has closed, the frame is dropped and the next poll reports it.
func _send_frame(id: int, header: PackedByteArray, message: PackedByteArray) -> void:
	_writer.bytes = header + message
	_writer.set_varint(0, id)
	_writer.end_message(header.size() - _Writer.HEADER_SIZE)
	var frame: PackedByteArray = _writer.take()
	if _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_socket.send(frame)


func _abort(server_call: ServerCall, code: int, reason: String, was_sent: bool = true) -> void:
	if not _calls.erase(server_call._id):
		return
	if was_sent and _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		_socket.send(_encoder.encode(&"GatewayFrame", {&"call": server_call._id, &"cancel": true}))
	server_call._end(code, reason)


# A fast path for the usual frame: a call id, a message, and optionally an OK status.
func _receive(packet: PackedByteArray) -> void:
	var size: int = packet.size()
	# Padding that terminates any varint.
	var bytes: PackedByteArray = packet + PackedByteArray([0, 0, 0, 0])
	_reader.bytes = bytes
	var id: int = _reader.read_varint(1)
	var has_message: bool = bytes[_reader.varint_end] == _Pb.GatewayFrame.MESSAGE << 3 | 2
	var end: int = _reader.read_varint(_reader.varint_end + 1) + _reader.varint_end
	if bytes[0] != _Pb.GatewayFrame.CALL << 3 or not has_message or end < 0 or end > size:
		_receive_decoded(packet)
	elif end < size and bytes.decode_u16(end) != _Pb.GatewayFrame.STATUS << 3 | 2:
		_receive_decoded(packet)
	elif _calls.has(id):
		var server_call: ServerCall = _calls[id]
		server_call._add_response(bytes.slice(_reader.varint_end, end))
		if end < size and _calls.erase(id):
			server_call._end(Code.OK, "")


func _receive_decoded(packet: PackedByteArray) -> void:
	var frame: Dictionary = _decoder.decode(&"GatewayFrame", packet)
	var server_call: ServerCall = _calls.get(frame.call)
	if _decoder.failed:
		_disconnect_with_error("%s does not speak Rodasolo's protocol" % address)
	elif server_call != null:
		if frame.has(&"message"):
			server_call._add_response(frame.message)
		if frame.has(&"status") and _calls.erase(server_call._id):
			server_call._end(frame.status.code, frame.status.message)


## One RPC, with its status and its latest response.
class ServerCall:
	extends RefCounted

	## Emitted for each response. A stream may have many.
	signal received
	## Emitted when the call ends, whether it succeeded or failed.
	signal finished

	## Whether the call has ended.
	var done: bool = false
	## The gRPC status code, which is 0 unless the call has failed.
	var code: int = 0
	## The error message, if the call has failed.
	var error: String = ""
	## The latest response, still encoded.
	var bytes: PackedByteArray = []
	## The latest response. It is decoded when it is first read.
	var response: Dictionary = {}:
		get:
			if _needs_decoding:
				_needs_decoding = false
				response = _decoder.decode(_types[2], bytes)
			return response
	var _id: int = 0  # Unique within the connection.
	var _types: Array = []  # The method's path, its request type and its response type.
	var _decoder: _Decoder  # Shared with the client.
	var _header: PackedByteArray  # The header of the call's first frame.
	var _needs_decoding: bool = false

	## A coroutine that returns all the responses of a stream once it has ended.
	func all() -> Array[Dictionary]:
		var responses: Array[Dictionary] = []
		var collect: Callable = func() -> void: responses.append(response)
		received.connect(collect)
		await wait()
		received.disconnect(collect)
		return responses

	## A coroutine that returns this call once it has ended.
	func wait() -> ServerCall:
		if not done:
			await finished
		return self

	# Returns a call that failed before it was sent.
	static func _failed(status: int, message: String) -> ServerCall:
		var failed_call: ServerCall = ServerCall.new()
		failed_call._end(status, message)
		return failed_call

	func _add_response(message: PackedByteArray) -> void:
		bytes = message
		_needs_decoding = true
		received.emit()

	func _end(status: int, message: String) -> void:
		done = true
		code = status
		error = message
		finished.emit()
