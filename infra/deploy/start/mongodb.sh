#!/bin/sh
set -eu
. "$(dirname "$0")/passwords.sh"

if [ -n "$MONGODB_PASSWORD_PATH" ]; then
  generate_password "$MONGODB_PASSWORD_PATH"
  # A key file turns logins on. MongoDB refuses one that other users can read, so it gets a copy.
  install -m 600 "$MONGODB_PASSWORD_PATH" "$MONGODB_PASSWORD_PATH.key"
  set -- "$@" --keyFile="$MONGODB_PASSWORD_PATH.key" --setParameter=enableLocalhostAuthBypass=false
fi
exec docker-entrypoint.sh "$@"
