#!/bin/sh
set -eu
. "$(dirname "$0")/passwords.sh"

generate_password "$NATS_PASSWORD_PATH"
generate_password "$OUTSIDE_PASSWORD_PATH"
service=$(choose_password "$AGORA_NATS_SERVICE_PASSWORD" agora-service "$NATS_PASSWORD_PATH")
outside=$(choose_password "$AGORA_NATS_OUTSIDE_PASSWORD" agora-outside "$OUTSIDE_PASSWORD_PATH")

# NATS parses these values as configuration, where 1234 is a number. The inner quotes keep them strings.
export AGORA_NATS_SERVICE_PASSWORD="\"$service\"" AGORA_NATS_OUTSIDE_PASSWORD="\"$outside\""
exec "$@"
