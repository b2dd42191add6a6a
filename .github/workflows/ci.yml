name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # .ci/run expects Debian and root. Its tests make namespaces, and leave orphans for an init to reap.
    container:
      image: node:20-bookworm
      options: --privileged --init
    env:
      # GitHub mounts Docker's socket here, which would have the tests start their servers as containers.
      AGORA_TEST_SERVERS: local
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The upgrade tests build the released commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - name: Let root use git in the runner's checkout
        run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - name: Let bubblewrap make user namespaces, which Ubuntu's kernel restricts
        run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: .ci/run

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: docker compose up --build --wait --wait-timeout 300
      - name: Play a match
        run: node .github/play-match.mjs http://127.0.0.1:8080 centre
      - if: failure()
        run: docker compose ps --all && docker compose logs --no-color
      - if: always()
        run: docker compose down --volumes --timeout 30
