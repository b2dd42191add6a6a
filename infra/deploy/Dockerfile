# Every image that docker-compose.yml builds. The targets are `service`, `runner`, `nats`, `postgres` and `mongodb`.

FROM node:24.16.0-bookworm-slim AS base
WORKDIR /app

FROM base AS build
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

# Omits the optional packages, which hold the Agent SDK's large binary. Only the runner needs that.
FROM base AS dependencies
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM base AS agent-clis
COPY infra/deploy/agent-clis/package.json infra/deploy/agent-clis/package-lock.json ./
RUN npm ci --no-audit --no-fund

# The image of every service but the runner. Root owns the files, so that a service cannot change its own code.
FROM base AS service
COPY --from=dependencies /app/node_modules node_modules
COPY package.json ./
COPY --from=build /app/dist dist
COPY services/analyst/book/book.bin services/analyst/book/book.bin
COPY services/game-engine/exams/bank-v1.jsonl.gz services/game-engine/exams/bank-v1.jsonl.gz
COPY --chmod=755 infra/deploy/start /opt/agora
ENV NODE_ENV=production
USER node
ENTRYPOINT ["sh", "/opt/agora/service.sh", "node", "--max-semi-space-size=16", "--heap-growing-percent=50", "/app/dist/infra/cli/main.js"]

# Built from base, not from service, so that a change to Agora's code does not rebuild the large layers.
FROM base AS runner
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates python3 \
  && rm -rf /var/lib/apt/lists/*
COPY --from=agent-clis /app/node_modules /opt/agent-clis/node_modules
COPY --from=build /app/node_modules/@anthropic-ai node_modules/@anthropic-ai
COPY --from=service /app /app
COPY --chmod=755 infra/deploy/start /opt/agora
ENV NODE_ENV=production PATH=/opt/agent-clis/node_modules/.bin:$PATH
USER node
ENTRYPOINT ["sh", "/opt/agora/service.sh", "node", "--max-semi-space-size=16", "--heap-growing-percent=50", "/app/dist/infra/cli/main.js"]

# Each store's image creates its data folders, because a new volume takes the owner of the folder it is mounted on.
FROM nats:2.12.15-alpine AS nats
RUN mkdir -p /data /passwords/nats && chown nobody /data /passwords/nats
COPY --chown=nobody infra/deploy/nats/nats.conf infra/deploy/nats/compose.conf /etc/nats/
COPY --chmod=755 infra/deploy/start /opt/agora
USER nobody
ENTRYPOINT ["sh", "/opt/agora/nats.sh"]

FROM postgres:18.6-bookworm AS postgres
RUN mkdir -p /passwords/postgres && chown postgres /passwords/postgres
COPY --chmod=755 infra/deploy/start /opt/agora
USER postgres
ENTRYPOINT ["sh", "/opt/agora/postgres.sh"]

# MongoDB 8.0 does not start on Linux 6.19 to 7.0.13 (MongoDB's SERVER-121912), so this is 7.0.
FROM mongo:7.0.41 AS mongodb
RUN mkdir -p /passwords/mongodb && chown mongodb /passwords/mongodb
COPY --chmod=755 infra/deploy/start /opt/agora
USER mongodb
ENTRYPOINT ["sh", "/opt/agora/mongodb.sh"]
