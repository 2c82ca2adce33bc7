#!/usr/bin/env bash
# Runs the stack of compose.yaml without Docker, on loopback and in a temporary
# folder. With a command, it runs that beside the stack and then stops.
# It needs bin/remit, bin/openfga, bin/nats-server, curl and PostgreSQL.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
port=${STACK_PORT:-18080}
PATH=$root/bin:$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
command -v initdb >/dev/null || { echo "PostgreSQL is not installed. On Debian: apt-get install postgresql" >&2; exit 1; }

dir=$(mktemp -d)
pids=()
# PostgreSQL refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- env PATH="$PATH" "$@"); else "$@"; fi; }
stop() {
  kill "${pids[@]}" 2>/dev/null || true
  wait
  as_owner pg_ctl stop --pgdata "$dir/postgres/data" --mode immediate >/dev/null || true
  rm -rf "$dir"
}
trap stop EXIT
start() { "${@:2}" >"$dir/$1.log" 2>&1 & pids+=($!); }
await() { curl --silent --fail --retry 60 --retry-delay 1 --retry-all-errors --output /dev/null "$2" || { cat "$dir/$1.log" >&2; exit 1; }; }

(umask 077 && "$root/deploy/secrets.sh" | sed 's/^/export /' >"$dir/secrets")
# shellcheck source=/dev/null
. "$dir/secrets"

install -d -m 700 "$dir/postgres"
echo "$POSTGRES_PASSWORD" >"$dir/postgres/password"
if [ "$(id -u)" = 0 ]; then chmod 711 "$dir" && chown -R nobody "$dir/postgres"; fi
as_owner initdb --pgdata "$dir/postgres/data" --username remit --pwfile "$dir/postgres/password" --auth scram-sha-256 \
  --encoding UTF8 --no-locale --no-sync >/dev/null
as_owner pg_ctl start --pgdata "$dir/postgres/data" --log "$dir/postgres/log" --wait \
  --options "-h 127.0.0.1 -p $((port + 3)) -k '' -c max_connections=300 -c shared_buffers=512MB -c max_wal_size=4GB" >/dev/null
export DATABASE_URL="postgres://remit:$POSTGRES_PASSWORD@127.0.0.1:$((port + 3))/postgres?sslmode=disable"

openfga_url=http://127.0.0.1:$((port + 4))
openfga=(env OPENFGA_DATASTORE_ENGINE=postgres OPENFGA_DATASTORE_URI="$DATABASE_URL" OPENFGA_AUTHN_PRESHARED_KEYS="$OPENFGA_TOKEN" openfga)
"${openfga[@]}" migrate >"$dir/migrate.log" 2>&1 || { cat "$dir/migrate.log" >&2; exit 1; }
start openfga "${openfga[@]}" run --http-addr "${openfga_url#*//}" --grpc-addr "127.0.0.1:$((port + 5))" --authn-method preshared \
  --metrics-enabled=false --playground-enabled=false --log-level error --datastore-max-idle-conns 30
start nats nats-server --config "$root/deploy/nats.conf" --addr 127.0.0.1 --port $((port + 6)) --store_dir "$dir/nats"
await openfga "$openfga_url/healthz"

cp "$root/cmd/remit/sample/catalog.yaml" "$dir"
sed -e "s|http://openfga:8080|$openfga_url|; s|nats:4222|127.0.0.1:$((port + 6))|; s|/var/lib/remit|data|" "$root/deploy/remit.yaml" >"$dir/remit.yaml"
for n in 1 2; do start "remit-$n" remit serve --config "$dir/remit.yaml" --listen "127.0.0.1:$((port + n))"; done
for n in 1 2; do await "remit-$n" "http://127.0.0.1:$((port + n))/readyz"; done

if [ $# -gt 0 ]; then
  REMIT_TEST_POSTGRES=$DATABASE_URL REMIT_TEST_OPENFGA=$openfga_url REMIT_TEST_REPLICAS="http://127.0.0.1:$((port + 1)) http://127.0.0.1:$((port + 2))" "$@"
else
  echo "Two replicas serve at http://127.0.0.1:$((port + 1)) and :$((port + 2)). Logs and tokens are in $dir. Ctrl-C stops and deletes it all."
  wait
fi
