# shellcheck shell=sh
# The stores' passwords under Compose. With AGORA_TOKEN set, docker-compose.yml names a file for each one. A store
# fills its file once, and its clients mount that file read-only. The passwords are random, and not derived from
# the token, so that no container but the gateway needs the token.

PASSWORD_BYTES=24
MAX_WAIT_SECONDS=60

# generate_password FILE: writes a random password to FILE, unless FILE is '' or already holds one.
generate_password() {
  if [ -z "$1" ] || [ -s "$1" ]; then return; fi
  generated=$(od -An -v -N "$PASSWORD_BYTES" -tx1 /dev/urandom | tr -d ' \n')
  [ "${#generated}" -eq $((2 * PASSWORD_BYTES)) ]
  # Write a draft and rename it, so that a waiting client never reads a partial password.
  echo "$generated" >"$1.draft"
  mv "$1.draft" "$1"
}

# choose_password GIVEN PUBLIC FILE
# Prints the operator's password if given, else the generated one, or the public default if no token is set.
choose_password() {
  if [ -n "$1" ] && [ "$1" != "$2" ]; then
    printf '%s' "$1"
  elif [ -z "$3" ]; then
    printf '%s' "$2"
  else
    waited=0
    while [ ! -s "$3" ] && [ "$waited" -lt "$MAX_WAIT_SECONDS" ]; do
      sleep 1
      waited=$((waited + 1))
    done
    grep . "$3"
  fi
}
