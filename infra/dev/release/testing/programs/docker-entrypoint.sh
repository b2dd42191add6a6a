#!/bin/sh
# Stands in for the entry points of the official Postgres and MongoDB images. Like Postgres's, it reads the password
# only for a new volume. MongoDB's does nothing with the variables that Agora sets.
set -eu
[ "$1" = mongod ] && exec "$@" --nounixsocket

if [ ! -s "$PGDATA/PG_VERSION" ]; then
  password_file=$(mktemp -p "$HOME")
  echo "$POSTGRES_PASSWORD" >"$password_file"
  # The real image trusts loopback. Here loopback stands for Docker's network, so a password is required.
  initdb --username="$POSTGRES_USER" --pwfile="$password_file" --auth=scram-sha-256 --encoding=UTF8
  echo "CREATE DATABASE $POSTGRES_DB" | postgres --single postgres
fi
exec "$@" -c unix_socket_directories=
