# Three replicas, for a PostgreSQL, an OpenFGA and a NATS that you already run.
# Edit the two files of the config map and the image, make the secret that remit.yaml
# names the variables of, and then: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [workload.yaml]
images: [{name: remit, newName: registry.example.com/remit, newTag: "1"}]
configMapGenerator:
  - {name: remit, files: [remit.yaml, catalog.yaml]}
