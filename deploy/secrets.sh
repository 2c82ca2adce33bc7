#!/usr/bin/env bash
# Prints a new secret for each variable that the stack needs.
set -euo pipefail
for name in POSTGRES_PASSWORD ACCOUNTS_KEY OPENFGA_TOKEN NATS_{REMIT,OBSERVER,ANNE}_PASSWORD {ORCHESTRATOR,ADMIN,OBSERVER}_TOKEN; do
  echo "$name=s$(od -An -N20 -tx1 /dev/urandom | tr -d ' \n')"
done
