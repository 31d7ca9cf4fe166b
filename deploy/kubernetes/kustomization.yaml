# kubectl create secret generic rodasolo --from-literal=token="$(openssl rand -hex 16)"
# kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - service.yaml
  - statefulset.yaml
# Set each image's newName to the repository that you pushed it to.
images:
  - {name: rodasolo, newTag: 0.1.0}
  - {name: rodasolo-python, newTag: 0.1.0}
