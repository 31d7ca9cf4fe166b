extends RefCounted
## Connects a WebSocket to a server, with its URL, token and TLS certificate authority.
##
## An empty setting is taken from the environment variable that the server reads for it.

var address: String  # HOST:PORT, or a URL.
var token: String
var token_file: String
var tls_ca: String  # A PEM file, or "system".


func _init(server_address: String, secret: String, secret_file: String, ca_file: String) -> void:
	address = server_address
	token = secret
	token_file = secret_file
	tls_ca = ca_file


func url() -> String:
	var result: String = address
	if not "://" in result:
		result = ("ws://" if _certificate_authority().is_empty() else "wss://") + result
	elif result.begins_with("http"):  # The server prints its address in this form.
		result = "ws" + result.trim_prefix("http")
	result = result.trim_suffix("/")
	return result + "/ws" if result.count("/") == 2 else result


func uses_tls() -> bool:
	return url().begins_with("wss://")


## Starts to connect [param socket]. Returns an error message, or "" on success.
func connect_socket(socket: WebSocketPeer) -> String:
	var secret: String = token
	if secret.is_empty() and token_file.is_empty():
		secret = OS.get_environment("RODASOLO_TOKEN")
	var file: String = _setting_or_environment(token_file, "RODASOLO_TOKEN_FILE")
	if secret.is_empty() and not file.is_empty():
		secret = _read_file(file)
		if secret.is_empty():
			return "the token file %s is empty or cannot be read" % file
	if not secret.is_empty():
		# A web export cannot set HTTP headers, so the token is sent as a WebSocket subprotocol, in
		# base64url.
		var text: String = Marshalls.utf8_to_base64(secret.strip_edges())
		text = text.replace("+", "-").replace("/", "_").rstrip("=")
		socket.supported_protocols = ["rodasolo", "bearer." + text]

	var trusted: X509Certificate = null
	var authority: String = _certificate_authority()
	if uses_tls() and not authority in ["", "system"]:
		trusted = X509Certificate.new()
		var pem: String = _read_file(authority)
		if not "BEGIN CERTIFICATE" in pem or trusted.load_from_string(pem) != OK:
			return "%s cannot be read as a PEM certificate; check tls_ca" % authority
	return (
		"" if socket.connect_to_url(url(), TLSOptions.client(trusted)) == OK else connection_error()
	)


## The error message for a socket that never opened. Godot does not report the cause.
func connection_error() -> String:
	if uses_tls():
		return (
			"no TLS server at %s, or its certificate is for another name or not signed by tls_ca"
			% address
		)
	return (
		"no server at %s; start one with: rodasolo serve --http %s (if it uses TLS, set tls_ca)"
		% [address, address]
	)


func _certificate_authority() -> String:
	return _setting_or_environment(tls_ca, "RODASOLO_TLS_CA")


func _setting_or_environment(value: String, variable: String) -> String:
	return value if not value.is_empty() else OS.get_environment(variable)


func _read_file(path: String) -> String:
	return FileAccess.get_file_as_string(path).strip_edges() if FileAccess.file_exists(path) else ""
