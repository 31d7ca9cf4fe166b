# A server, a Python soil solver, and a client that drives a rover on that soil:
#
#   docker compose -f deploy/compose.yaml up
#
# The first run compiles the server. The driver then prints the viewer's link, and the token.
#
#   the viewer                http://127.0.0.1:8080/
#   Godot's WebSocket         ws://127.0.0.1:8080/ws
#   gRPC                      127.0.0.1:50051
#   the token, for all three  docker compose -f deploy/compose.yaml exec server cat token
#   the Python soil           soil: {remote: {address: "solver:50061"}}
#
# The token is generated at the first start, and lasts until `down --volumes`.
name: rodasolo

x-service: &service
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-python: &python
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile, target: python}
  environment:
    RODASOLO_TOKEN_FILE: /var/lib/rodasolo/token
  volumes: ["home:/var/lib/rodasolo:ro"]
  depends_on:
    server: {condition: service_healthy}

services:
  server:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile, target: server}
    entrypoint:
      - sh
      - -ec
      - |
        test -s token || (umask 077 && od -An -N16 -tx1 /dev/urandom | tr -d ' ' >token)
        exec sh /entrypoint.sh serve
    environment:
      RODASOLO_TOKEN_FILE: /var/lib/rodasolo/token
      RODASOLO_ALLOW_SOLVER: solver:50061
    volumes: ["home:/var/lib/rodasolo"]
    ports:
      - 127.0.0.1:${GRPC_PORT:-50051}:50051
      - 127.0.0.1:${HTTP_PORT:-8080}:8080

  solver:
    <<: *python
    command: [python, /opt/rodasolo/sand.py, "0.0.0.0:50061"]

  driver:
    <<: *python
    command:
      - python
      - /opt/rodasolo/driver.py
      - --server=server:50051
      - --solver=solver:50061
      - --viewer=http://127.0.0.1:${HTTP_PORT:-8080}/

volumes:
  home:
