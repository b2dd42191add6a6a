#!/bin/sh
# Puts the stores' passwords into the URLs that docker-compose.yml left without one, and runs the command.
set -eu
. "$(dirname "$0")/passwords.sh"

# with_password URL PUBLIC FILE: prints URL, replacing an empty or PUBLIC (default) password with FILE's, if named.
with_password() {
  case $1 in
  *://agora:@* | *://agora:"$2"@*)
    password=$(choose_password '' "$2" "$3") || exit
    printf '%s' "${1%%://*}://agora:$password@${1#*@}"
    ;;
  *) printf '%s' "$1" ;;
  esac
}

NATS_URL=$(with_password "${NATS_URL:-}" agora-service "${NATS_PASSWORD_PATH:-}")
DATABASE_URL=$(with_password "${DATABASE_URL:-}" agora-history "${POSTGRES_PASSWORD_PATH:-}")
MONGODB_URL=$(with_password "${MONGODB_URL:-}" '' "${MONGODB_PASSWORD_PATH:-}")
exec "$@"
