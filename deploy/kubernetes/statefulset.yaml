# Each server keeps its name and its saved simulations over a restart. Needs Kubernetes 1.29 or later.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: rodasolo
  labels: {app.kubernetes.io/name: rodasolo}
spec:
  replicas: 1
  serviceName: rodasolo
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: rodasolo}
  template:
    metadata:
      labels: {app.kubernetes.io/name: rodasolo}
    spec:
      automountServiceAccountToken: false
      # Service links would set RODASOLO_* variables, which the program would read as flags.
      enableServiceLinks: false
      # Longer than the server's shutdown deadline, which is 160 s unless a scenario raises its
      # solver's timeout or save_timeout. In that case, raise this by the same amount.
      terminationGracePeriodSeconds: 180
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # A sidecar starts before the server and stops after it, so it can restore and save its soil.
        # Scenarios name it as soil: {remote: {address: "127.0.0.1:50061"}}.
        - name: solver
          restartPolicy: Always
          image: rodasolo-python
          command: [python, /opt/rodasolo/sand.py, "127.0.0.1:50061"]
          env:
            - {name: RODASOLO_TOKEN_FILE, value: /etc/rodasolo/token}
          # The kubelet's own probes cannot reach the pod's loopback.
          startupProbe:
            exec:
              command: [python, -c, "import socket; socket.create_connection(('127.0.0.1', 50061))"]
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 60
          resources:
            requests: {cpu: 500m, memory: 256Mi}
            limits: {cpu: 1, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /etc/rodasolo, readOnly: true}
      containers:
        - name: server
          image: rodasolo
          env:
            - {name: RODASOLO_TOKEN_FILE, value: /etc/rodasolo/token}
            - {name: RODASOLO_ALLOW_SOLVER, value: "127.0.0.1:50061"}
            - {name: RODASOLO_STATE_DIR, value: /var/lib/rodasolo/state}
            - {name: RODASOLO_LOG_FORMAT, value: json}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          # The server takes its threads and its memory budget from these limits.
          resources:
            requests: {cpu: 2, memory: 4Gi}
            limits: {cpu: 2, memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: token, mountPath: /etc/rodasolo, readOnly: true}
            - {name: home, mountPath: /var/lib/rodasolo}
            - {name: uploads, mountPath: /tmp}
      volumes:
        - name: token
          secret: {secretName: rodasolo, defaultMode: 0440}
        - name: uploads
          emptyDir: {sizeLimit: 5Gi} # Above --max-upload-mb, so that the server refuses first.
  volumeClaimTemplates:
    - metadata: {name: home}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
