# Two replicas on PostgreSQL, OpenFGA and NATS, at 127.0.0.1:8081 and 8082.
#   deploy/secrets.sh > deploy/.env && docker compose -f deploy/compose.yaml up --build
name: remit

x-remit: &remit
  build: {context: .., dockerfile: deploy/Dockerfile}
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 30s
  tmpfs: ["/var/lib/remit:uid=65532"]
  volumes:
    - ./remit.yaml:/etc/remit/remit.yaml:ro
    - ../cmd/remit/sample/catalog.yaml:/etc/remit/catalog.yaml:ro
  environment:
    DATABASE_URL: postgres://remit:${POSTGRES_PASSWORD:?}@postgres/remit?sslmode=disable
    ACCOUNTS_KEY: ${ACCOUNTS_KEY:-}
    OPENFGA_TOKEN: ${OPENFGA_TOKEN:?}
    NATS_REMIT_PASSWORD: ${NATS_REMIT_PASSWORD:?}
    ORCHESTRATOR_TOKEN: ${ORCHESTRATOR_TOKEN:?}
    ADMIN_TOKEN: ${ADMIN_TOKEN:?}
    OBSERVER_TOKEN: ${OBSERVER_TOKEN:?}
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  depends_on:
    openfga: {condition: service_healthy}
    nats: {condition: service_started}

x-openfga: &openfga
  image: openfga/openfga:v1.23.1
  environment:
    OPENFGA_DATASTORE_ENGINE: postgres
    OPENFGA_DATASTORE_URI: postgres://remit:${POSTGRES_PASSWORD:?}@postgres/remit?sslmode=disable
    OPENFGA_AUTHN_METHOD: preshared
    OPENFGA_AUTHN_PRESHARED_KEYS: ${OPENFGA_TOKEN:?}
    OPENFGA_PLAYGROUND_ENABLED: "false"

services:
  remit-1:
    <<: *remit
    ports: ["127.0.0.1:8081:8080"]
  remit-2:
    <<: *remit
    ports: ["127.0.0.1:8082:8080"]

  postgres:
    image: postgres:17
    environment: {POSTGRES_USER: remit, POSTGRES_PASSWORD: "${POSTGRES_PASSWORD:?}"}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: {test: [CMD, pg_isready, --host, 127.0.0.1], interval: 2s, retries: 30}

  openfga-migrate:
    <<: *openfga
    command: migrate
    depends_on: {postgres: {condition: service_healthy}}
  openfga:
    <<: *openfga
    command: run
    depends_on: {openfga-migrate: {condition: service_completed_successfully}}
    healthcheck: {test: [CMD, /usr/local/bin/grpc_health_probe, "-addr=127.0.0.1:8081"], interval: 2s, retries: 30}

  nats:
    image: nats:2.15
    command: [--config, /etc/nats/remit.conf, --store_dir, /data]
    environment:
      NATS_REMIT_PASSWORD: ${NATS_REMIT_PASSWORD:?}
      NATS_OBSERVER_PASSWORD: ${NATS_OBSERVER_PASSWORD:?}
      NATS_ANNE_PASSWORD: ${NATS_ANNE_PASSWORD:?}
    volumes: ["./nats.conf:/etc/nats/remit.conf:ro", nats:/data]
    ports: ["127.0.0.1:4222:4222"]

volumes:
  postgres:
  nats:
