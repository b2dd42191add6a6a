# `docker compose up`, then open http://localhost:8080. Settings and keys go in .env; see .env.example.

x-container: &container
  init: true
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  cap_drop: [ALL]
  logging: { driver: local } # rotates, which the default does not

x-checks: &checks
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 60s

x-build: &build
  context: .
  dockerfile: infra/deploy/Dockerfile

# With AGORA_TOKEN set, each store generates a password, and its clients read that from a volume. Without a token
# these paths are empty, and the published default passwords apply. infra/deploy/start/ adds them to the URLs.
x-passwords:
  - &nats-password-path
    NATS_PASSWORD_PATH: ${AGORA_TOKEN:+/passwords/nats/agora}
  - &postgres-password-path
    POSTGRES_PASSWORD_PATH: ${AGORA_TOKEN:+/passwords/postgres/agora}
  - &mongodb-password-path
    MONGODB_PASSWORD_PATH: ${AGORA_TOKEN:+/passwords/mongodb/agora}
  - &nats-password nats-password:/passwords/nats:ro
  - &postgres-password postgres-password:/passwords/postgres:ro
  - &mongodb-password mongodb-password:/passwords/mongodb:ro

x-service: &service
  <<: *container
  build: { <<: *build, target: service }
  depends_on:
    nats: { condition: service_healthy }
  volumes: [*nats-password]
  healthcheck:
    <<: *checks
    test:
      - CMD
      - node
      - --eval
      # Use http.get, because NODE_USE_ENV_PROXY in .env would send fetch through a proxy.
      - |
        http.get('http://127.0.0.1:9090/readyz', { agent: false }, (answer) => {
          process.exitCode = answer.statusCode === 200 ? 0 : 1;
          answer.pipe(process.stdout);
        });

x-environment: &environment
  <<: *nats-password-path
  NATS_URL: nats://agora:${AGORA_NATS_SERVICE_PASSWORD:-}@nats:4222
  AGORA_HEALTH_PORT: 9090
  AGORA_LOG_LEVEL: ${AGORA_LOG_LEVEL:-}
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: ${OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:-}
  OTEL_EXPORTER_OTLP_HEADERS: ${OTEL_EXPORTER_OTLP_HEADERS:-}
  OTEL_EXPORTER_OTLP_TRACES_HEADERS: ${OTEL_EXPORTER_OTLP_TRACES_HEADERS:-}
  OTEL_EXPORTER_OTLP_COMPRESSION: ${OTEL_EXPORTER_OTLP_COMPRESSION:-}
  OTEL_EXPORTER_OTLP_TIMEOUT: ${OTEL_EXPORTER_OTLP_TIMEOUT:-}
  OTEL_TRACES_SAMPLER: ${OTEL_TRACES_SAMPLER:-}
  OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-}
  OTEL_RESOURCE_ATTRIBUTES: ${OTEL_RESOURCE_ATTRIBUTES:-}
  OTEL_SDK_DISABLED: ${OTEL_SDK_DISABLED:-}

services:
  gateway:
    <<: *service
    command: [serve, gateway]
    environment:
      <<: *environment
      AGORA_HOST: 0.0.0.0
      AGORA_PORT: 8080
      # Tells the gateway that `ports` below are on 127.0.0.1 only. Remove it if you publish on any other address.
      AGORA_PUBLISHED_ON_LOOPBACK: "true"
      AGORA_TOKEN: ${AGORA_TOKEN:-}
      AGORA_PUBLIC_URL: ${AGORA_PUBLIC_URL:-}
      AGORA_TRUST_PROXY: ${AGORA_TRUST_PROXY:-}
      AGORA_OPEN_REGISTRATION: ${AGORA_OPEN_REGISTRATION:-}
      AGORA_RECEIVE_MS: ${AGORA_RECEIVE_MS:-}
      AGORA_MAX_CONNECTIONS: ${AGORA_MAX_CONNECTIONS:-}
      AGORA_MAX_OPEN_PER_CLIENT: ${AGORA_MAX_OPEN_PER_CLIENT:-}
      AGORA_CLIENT_RATE: ${AGORA_CLIENT_RATE:-}
    ports:
      - 127.0.0.1:${AGORA_PORT:-8080}:8080
      - 127.0.0.1:${AGORA_DASHBOARD_PORT:-3000}:8080

  game-engine:
    <<: *service
    command: [serve, game-engine]
    environment:
      <<: *environment
      AGORA_MAX_MATCHES: ${AGORA_MAX_MATCHES:-}
      AGORA_MAX_TOURNAMENTS: ${AGORA_MAX_TOURNAMENTS:-}
      AGORA_MAX_EXAMS: ${AGORA_MAX_EXAMS:-}
      AGORA_STORE_MB: ${AGORA_STORE_MB:-}
      AGORA_ABANDON_AFTER_MS: ${AGORA_ABANDON_AFTER_MS:-}

  agent-runner:
    <<: *service
    build: { <<: *build, target: runner }
    command: [serve, agent-runner]
    # The runner gets all of .env, since agora.yaml may name any variable. Agora's own secrets are blanked below.
    env_file:
      - { path: .env, required: false }
    environment:
      <<: *environment
      AGORA_CONFIG: /agents/agora.yaml
      # The WebFetch tool needs Agora's public address in order to refuse requests to it.
      AGORA_PUBLIC_URL: ${AGORA_PUBLIC_URL:-}
      AGORA_TOKEN: ""
      AGORA_PLAYGROUND_TOKEN: ""
      AGORA_NATS_SERVICE_PASSWORD: ""
      AGORA_NATS_OUTSIDE_PASSWORD: ""
      AGORA_POSTGRES_PASSWORD: ""
      DATABASE_URL: ""
      MONGODB_URL: ""
    volumes:
      # Mount the folder, not the file: editors save by replacing a file, and a file mount would keep the old one.
      - { type: bind, source: "${AGORA_AGENTS_DIR:-./agents}", target: /agents, read_only: true }
      - *nats-password
    extra_hosts: [host.docker.internal:host-gateway]
    # Must exceed AGORA_DRAIN_MS. A runner stops as soon as its calls have ended, which is usually much sooner.
    stop_grace_period: 62m
    depends_on:
      nats: { condition: service_healthy }
      # These make `down` stop the runners first, so that the runners can still deliver their last answers.
      game-engine: { condition: service_started }
      squad-coordinator: { condition: service_started, required: false }

  history:
    <<: *service
    command: [serve, history]
    environment:
      <<: [*environment, *postgres-password-path]
      DATABASE_URL: &database postgres://agora:${AGORA_POSTGRES_PASSWORD:-}@postgres:5432/history
      AGORA_RETENTION_DAYS: ${AGORA_RETENTION_DAYS:-}
    depends_on:
      nats: { condition: service_healthy }
      # Not service_healthy: history retries by itself, and an unhealthy Postgres must not block `up`.
      postgres: { condition: service_started }
    networks: [default, postgres]
    volumes: [*nats-password, *postgres-password]

  analyst:
    <<: *service
    command: [serve, analyst]
    environment:
      <<: *environment
      AGORA_ANALYST_THREADS: ${AGORA_ANALYST_THREADS:-}

  squad-coordinator:
    <<: *service
    command: [serve, squad-coordinator]
    environment:
      <<: [*environment, *mongodb-password-path]
      # directConnection is needed, because the replica set advertises its member as 127.0.0.1.
      MONGODB_URL: &mongodb mongodb://${AGORA_TOKEN:+agora:@}mongodb:27017/agora?directConnection=true&authSource=admin
      AGORA_MAX_MISSIONS: ${AGORA_MAX_MISSIONS:-}
      AGORA_SQUAD_LEASE_MS: ${AGORA_SQUAD_LEASE_MS:-}
      AGORA_WORKER_LEASE_MS: ${AGORA_WORKER_LEASE_MS:-}
    depends_on:
      nats: { condition: service_healthy }
      mongodb: { condition: service_started }
    networks: [default, mongodb]
    volumes: [*nats-password, *mongodb-password]

  # The playground and the a2a-gateway publish no port. The gateway finds them over NATS, and proxies to them.
  playground:
    <<: *service
    command: [serve, playground]
    environment:
      <<: *environment
      AGORA_BACKEND_HOST: 0.0.0.0
      AGORA_WORLD: ${AGORA_WORLD:+/world.yaml}
    volumes:
      - { type: bind, source: "${AGORA_WORLD:-/dev/null}", target: /world.yaml, read_only: true }
      - *nats-password

  a2a-gateway:
    <<: *service
    command: [serve, a2a-gateway]
    environment:
      <<: [*environment, *postgres-password-path]
      AGORA_BACKEND_HOST: 0.0.0.0
      # The a2a-gateway creates its own database on the same server.
      DATABASE_URL: *database
      AGORA_PUBLIC_URL: ${AGORA_PUBLIC_URL:-}
      AGORA_PLAYGROUND_URL: ${AGORA_PLAYGROUND_URL:-}
      AGORA_PLAYGROUND_TOKEN: ${AGORA_PLAYGROUND_TOKEN:-}
      AGORA_WEBHOOK_ALLOW: ${AGORA_WEBHOOK_ALLOW:-}
      AGORA_A2A_IDLE_MS: ${AGORA_A2A_IDLE_MS:-}
      AGORA_A2A_REPLY_MS: ${AGORA_A2A_REPLY_MS:-}
      AGORA_A2A_ANSWER_MS: ${AGORA_A2A_ANSWER_MS:-}
      AGORA_RETENTION_DAYS: ${AGORA_RETENTION_DAYS:-}
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_started }
    networks: [default, postgres]
    volumes: [*nats-password, *postgres-password]
    extra_hosts: [host.docker.internal:host-gateway]

  # `up` does not start this container. It runs `agora backup` and `agora restore` on the three stores.
  tools:
    <<: *container
    build: { <<: *build, target: service }
    profiles: [tools]
    restart: "no"
    working_dir: /backups
    environment:
      <<: [*environment, *postgres-password-path, *mongodb-password-path]
      DATABASE_URL: *database
      MONGODB_URL: *mongodb
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_healthy }
      mongodb: { condition: service_healthy }
    networks: [default, postgres, mongodb]
    volumes: [*nats-password, *postgres-password, *mongodb-password]

  nats:
    <<: *container
    build: { <<: *build, target: nats }
    command: [nats-server, -c, /etc/nats/compose.conf, -a, 0.0.0.0, -p, "4222", -sd, /data]
    environment:
      <<: *nats-password-path
      OUTSIDE_PASSWORD_PATH: ${AGORA_TOKEN:+/data/outside-password}
      AGORA_NATS_SERVICE_PASSWORD: ${AGORA_NATS_SERVICE_PASSWORD:-}
      AGORA_NATS_OUTSIDE_PASSWORD: ${AGORA_NATS_OUTSIDE_PASSWORD:-}
      NATS_MONITOR_ADDRESS: 127.0.0.1:8222
    ports: ["127.0.0.1:${AGORA_NATS_PORT:-4222}:4222"]
    volumes: [nats:/data, nats-password:/passwords/nats]
    healthcheck:
      <<: *checks
      # Docker passes its client's proxy variables in, and BusyBox's wget ignores no_proxy.
      test: [CMD, wget, -Y, "off", -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  postgres:
    <<: *container
    build: { <<: *build, target: postgres }
    command: [postgres]
    environment:
      <<: *postgres-password-path
      POSTGRES_USER: agora
      POSTGRES_PASSWORD: ${AGORA_POSTGRES_PASSWORD:-}
      POSTGRES_DB: history
    volumes: [postgres:/var/lib/postgresql, postgres-password:/passwords/postgres]
    networks: [postgres]
    healthcheck:
      <<: *checks
      # Check over TCP, because the temporary server that the image runs during set-up listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, agora, -d, history]

  mongodb:
    <<: *container
    build: { <<: *build, target: mongodb }
    command:
      - mongod
      - --replSet=agora
      - --bind_ip_all
      - --port=27017
      - --dbpath=/data/db
      - --quiet
      # A coordinator that freezes inside a transaction blocks writes to that mission for at most this long.
      - --setParameter=transactionLifetimeLimitSeconds=10
      # Shut down at once: the replica set has no other member that could become primary.
      - --setParameter=shutdownTimeoutMillisForSignaledShutdown=0
    environment:
      <<: *mongodb-password-path
      # Docker passes its client's proxy variables in, and mongosh would reach MongoDB through them.
      NO_PROXY: "*"
      no_proxy: "*"
    ports: ["127.0.0.1:${AGORA_MONGODB_PORT:-27017}:27017"]
    volumes: [mongodb:/data/db, mongodb-config:/data/configdb, mongodb-password:/passwords/mongodb]
    networks: [mongodb]
    healthcheck:
      <<: *checks
      interval: 15s
      timeout: 10s
      test: [CMD, mongosh, --quiet, --port=27017, --file=/opt/agora/mongodb-health.js]

# Each store has a network of its own, so only the services that keep data there can open it.
networks:
  postgres:
  mongodb:

volumes:
  nats:
  postgres:
  mongodb:
  mongodb-config:
  nats-password:
  postgres-password:
  mongodb-password:
