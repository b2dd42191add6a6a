/** Environment variables that are in no service's schema. A test fails if the code reads one that no list has. */
export const OTHER_VARIABLES: Record<string, Record<string, string>> = {
  'The commands that call a stack': {
    AGORA_URL: 'The stack to call, as with `--url`.',
    NO_COLOR: 'Turns colour off.',
    AGORA_AGENT_TOKEN: 'Has `agora mcp` act as this worker, and register none.',
  },
  '`agora init`': {
    OLLAMA_HOST:
      'The Ollama whose models it offers, written as for Ollama itself. By default `127.0.0.1:11434`.',
  },
  'Set for your bots': {
    AGORA_MOVES: 'The columns played so far, such as `3,3,4`.',
    AGORA_PROCESS_TREE: 'Marks the processes of one call, so that the runner can end them all.',
  },
  'Compose, in `.env`': {
    AGORA_AGENTS_DIR: 'The folder with `agora.yaml` and your bots, in place of `./agents`.',
    AGORA_DASHBOARD_PORT: "The gateway's second port on the host, in place of 3000.",
    AGORA_NATS_PORT: "NATS's port on the host, in place of 4222.",
    AGORA_MONGODB_PORT: "MongoDB's port on the host, in place of 27017.",
    AGORA_POSTGRES_PASSWORD:
      "Postgres's password, in place of the [public or generated one](../guides/run-with-docker.md#the-stores-logins).",
  },
  "NATS's configuration, under compose or on a server of your own": {
    AGORA_NATS_SERVICE_PASSWORD: "The password of the services' login, `agora`.",
    AGORA_NATS_OUTSIDE_PASSWORD: "The password of the consumers' login, `outside`.",
    AGORA_NATS_NODE: "This node's name in a [cluster](../guides/run-a-nats-cluster.md).",
    AGORA_NATS_CLUSTER_LISTEN: 'Where it listens for the other nodes.',
    AGORA_NATS_ROUTES: 'The URLs of all nodes.',
    AGORA_NATS_ROUTE_PASSWORD: 'The password between nodes.',
  },
};
