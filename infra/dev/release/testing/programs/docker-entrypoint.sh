#!/bin/sh
# Stands in for the entry points of the official Postgres and MongoDB images. Like the first, it reads the
# password only for a new volume. The second does nothing with the variables that Agora sets.
set -eu
[ "$1" = mongod ] && exec "$@" --nounixsocket

if [ ! -s "$PGDATA/PG_VERSION" ]; then
  password_file=$(mktemp -p "$HOME")
  echo "$POSTGRES_PASSWORD" >"$password_file"
  # The image trusts its own loopback. Here that stands for the bridge, where it asks for the password.
  initdb --username="$POSTGRES_USER" --pwfile="$password_file" --auth=scram-sha-256 --encoding=UTF8
  echo "CREATE DATABASE $POSTGRES_DB" | postgres --single postgres
fi
exec "$@" -c unix_socket_directories=
