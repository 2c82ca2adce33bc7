apiVersion: apps/v1
kind: Deployment
metadata: {name: remit}
spec:
  replicas: 3
  selector: {matchLabels: {app: remit}}
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  template:
    metadata: {labels: {app: remit}}
    spec:
      automountServiceAccountToken: false
      # Otherwise a service named remit would set variables such as REMIT_PORT.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext: {runAsNonRoot: true, fsGroup: 65532, seccompProfile: {type: RuntimeDefault}}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: remit}}}
      containers:
        - name: remit
          image: remit
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{secretRef: {name: remit}}]
          volumeMounts:
            - {name: config, mountPath: /etc/remit, readOnly: true}
            - {name: data, mountPath: /var/lib/remit}
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, failureThreshold: 60}
          livenessProbe: {httpGet: {path: /healthz, port: http}}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 3}
          resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
      volumes:
        - {name: config, configMap: {name: remit}}
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata: {name: remit}
spec:
  selector: {app: remit}
  ports: [{name: http, port: 8080, targetPort: http}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: remit}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: remit}}
