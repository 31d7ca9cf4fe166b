#!/bin/sh
# The image's entry point. Only `serve` defaults to a non-loopback address. If the variable were set
# for the whole image, `soil` would listen on the server's port, and could not attach to a server.
if [ "${1-}" = serve ]; then
  export RODASOLO_LISTEN="${RODASOLO_LISTEN:-0.0.0.0:50051}"
  export RODASOLO_HTTP="${RODASOLO_HTTP-0.0.0.0:8080}"
fi
exec rodasolo "$@"
