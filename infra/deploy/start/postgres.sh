#!/bin/sh
set -eu
. "$(dirname "$0")/passwords.sh"

generate_password "$POSTGRES_PASSWORD_PATH"
POSTGRES_PASSWORD=$(choose_password "$POSTGRES_PASSWORD" agora-history "$POSTGRES_PASSWORD_PATH")

# The image sets the password only on a new volume. Single-user mode sets it on an old one, before any client can connect.
if [ -s "$PGDATA/PG_VERSION" ]; then
  postgres --single -c exit_on_error=true -c log_min_error_statement=panic postgres >/dev/null <<SQL
ALTER ROLE "$POSTGRES_USER" PASSWORD \$password\$$POSTGRES_PASSWORD\$password\$
SQL
fi
exec docker-entrypoint.sh "$@"
