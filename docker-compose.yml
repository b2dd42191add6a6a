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
  dockerfile: infra/docker/Dockerfile

x-service: &service
  <<: *container
  build: { <<: *build, target: service }
  depends_on:
    nats: { condition: service_healthy }
  healthcheck:
    <<: *checks
    test:
      - CMD
      - node
      - --eval
      - |
        fetch('http://127.0.0.1:9090/readyz').then(async (answer) => {
          console.log(await answer.text());
          process.exit(answer.ok ? 0 : 1);
        });

x-environment: &environment
  NATS_URL: nats://agora:${AGORA_NATS_SERVICE_PASSWORD:-agora-service}@nats:4222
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
      # A promise about `ports` below. Remove it if you publish on any other address.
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
      AGORA_STORE_MB: ${AGORA_STORE_MB:-}
      AGORA_ABANDON_AFTER_MS: ${AGORA_ABANDON_AFTER_MS:-}

  agent-runner:
    <<: *service
    build: { <<: *build, target: runner }
    command: [serve, agent-runner]
    # All of .env, since agora.yaml may name any variable, less the secrets that are blanked below.
    env_file:
      - { path: .env, required: false }
    environment:
      <<: *environment
      AGORA_CONFIG: /agents/agora.yaml
      # So that a researcher's WebFetch can refuse it.
      AGORA_PUBLIC_URL: ${AGORA_PUBLIC_URL:-}
      AGORA_TOKEN: ""
      AGORA_PLAYGROUND_TOKEN: ""
      AGORA_NATS_SERVICE_PASSWORD: ""
      AGORA_NATS_OUTSIDE_PASSWORD: ""
      AGORA_POSTGRES_PASSWORD: ""
      DATABASE_URL: ""
      MONGODB_URL: ""
    volumes:
      # The folder and not the file: editors save by replacing a file, which a file's mount would miss.
      - { type: bind, source: "${AGORA_AGENTS_DIR:-./agents}", target: /agents, read_only: true }
    extra_hosts: [host.docker.internal:host-gateway]
    # Longer than AGORA_DRAIN_MS. A runner stops as soon as its calls have ended, so this is seldom waited out.
    stop_grace_period: 62m
    depends_on:
      nats: { condition: service_healthy }
      # So that `down` stops these after the runners, which hand their last answers to them.
      game-engine: { condition: service_started }
      squad-coordinator: { condition: service_started, required: false }

  history:
    <<: *service
    command: [serve, history]
    environment:
      <<: *environment
      DATABASE_URL: &database postgres://agora:${AGORA_POSTGRES_PASSWORD:-agora-history}@postgres:5432/history
      AGORA_RETENTION_DAYS: ${AGORA_RETENTION_DAYS:-}
    depends_on:
      nats: { condition: service_healthy }
      # Only started: history waits by itself, and a sick Postgres must not stop `up`.
      postgres: { condition: service_started }
    networks: [default, postgres]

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
      <<: *environment
      # Direct, since the replica set knows its member as 127.0.0.1.
      MONGODB_URL: &mongodb mongodb://mongodb:27017/agora?directConnection=true
      AGORA_MAX_MISSIONS: ${AGORA_MAX_MISSIONS:-}
      AGORA_SQUAD_LEASE_MS: ${AGORA_SQUAD_LEASE_MS:-}
      AGORA_WORKER_LEASE_MS: ${AGORA_WORKER_LEASE_MS:-}
    depends_on:
      nats: { condition: service_healthy }
      mongodb: { condition: service_started }
    networks: [default, mongodb]

  # This and the next publish no port. The gateway finds each replica over NATS, and passes requests on.
  playground:
    <<: *service
    command: [serve, playground]
    environment:
      <<: *environment
      AGORA_BACKEND_HOST: 0.0.0.0
      AGORA_WORLD: ${AGORA_WORLD:+/world.yaml}
    volumes:
      - { type: bind, source: "${AGORA_WORLD:-/dev/null}", target: /world.yaml, read_only: true }

  a2a-gateway:
    <<: *service
    command: [serve, a2a-gateway]
    environment:
      <<: *environment
      AGORA_BACKEND_HOST: 0.0.0.0
      # It creates a database of its own beside this one.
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
    extra_hosts: [host.docker.internal:host-gateway]

  # Not started by `up`. It runs `agora backup` and `agora restore` on the three stores; see docs/backup.md.
  tools:
    <<: *container
    build: { <<: *build, target: service }
    profiles: [tools]
    restart: "no"
    working_dir: /backups
    environment:
      <<: *environment
      DATABASE_URL: *database
      MONGODB_URL: *mongodb
    depends_on:
      nats: { condition: service_healthy }
      postgres: { condition: service_healthy }
      mongodb: { condition: service_healthy }
    networks: [default, postgres, mongodb]

  nats:
    <<: *container
    build: { <<: *build, target: nats }
    command: [nats-server, -c, /etc/nats/agora.conf, -a, 0.0.0.0, -p, "4222", -m, "8222", -sd, /data]
    environment:
      # NATS reads these as configuration, where 1234 is a number; the inner quotes keep them text.
      AGORA_NATS_SERVICE_PASSWORD: '"${AGORA_NATS_SERVICE_PASSWORD:-agora-service}"'
      AGORA_NATS_OUTSIDE_PASSWORD: '"${AGORA_NATS_OUTSIDE_PASSWORD:-agora-outside}"'
    ports: ["127.0.0.1:${AGORA_NATS_PORT:-4222}:4222"]
    volumes: [nats:/data]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  postgres:
    <<: *container
    image: postgres:18.6-bookworm
    user: postgres
    environment:
      POSTGRES_USER: agora
      POSTGRES_PASSWORD: ${AGORA_POSTGRES_PASSWORD:-agora-history}
      POSTGRES_DB: history
    volumes: [postgres:/var/lib/postgresql]
    networks: [postgres]
    healthcheck:
      <<: *checks
      # Over TCP, because the server that the image starts to set itself up listens only on a socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -p, "5432", -U, agora, -d, history]

  mongodb:
    <<: *container
    # Not 8.0, which will not start on Linux 6.19 to 7.0.13 (MongoDB's SERVER-121912).
    image: mongo:7.0.41
    user: mongodb
    command:
      - mongod
      - --replSet=agora
      - --bind_ip_all
      - --quiet
      # A coordinator that freezes inside a transaction holds its mission for this long.
      - --setParameter=transactionLifetimeLimitSeconds=10
    ports: ["127.0.0.1:${AGORA_MONGODB_PORT:-27017}:27017"]
    volumes: [mongodb:/data/db, mongodb-config:/data/configdb]
    networks: [mongodb]
    healthcheck:
      <<: *checks
      interval: 15s
      timeout: 10s
      # The first check also founds the replica set, under an address that is right on the host too.
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - |
          if (!db.hello().setName) rs.initiate({ _id: 'agora', members: [{ _id: 0, host: '127.0.0.1:27017' }] });
          quit(db.hello().isWritablePrimary ? 0 : 1);

# Each store has a network of its own, so only the services that keep data there can open it.
networks:
  postgres:
  mongodb:

volumes:
  nats:
  postgres:
  mongodb:
  mongodb-config:
