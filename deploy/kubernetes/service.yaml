# A headless service. A simulation lives on one server, so a client addresses a pod directly, such
# as rodasolo-0.rodasolo:50051.
apiVersion: v1
kind: Service
metadata:
  name: rodasolo
  labels: {app.kubernetes.io/name: rodasolo}
spec:
  clusterIP: None
  # A solver that attaches must be able to reach a server that is still restoring its simulations.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: rodasolo}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: http, port: 8080, targetPort: http}
