# The agents that `docker compose up` offers beside the built-in ones. Edits apply without a restart.
# Without Docker: AGORA_CONFIG=agents/agora.yaml npm start

agents:
  # Any program can play. It runs in this folder, with the prompt on stdin and the moves so far in
  # AGORA_MOVES (such as 3,3,4), and prints its column.
  centre:
    kind: command
    command: [python3, centre.py]

  # A key for a bot of your own goes in .env, and is handed over by name.
  # mine:
  #   kind: command
  #   command: [node, mine.mjs]
  #   env: { API_KEY: "${MY_API_KEY}" }

  # claude, gemini, copilot and codex need no entry, only a key in .env. An entry picks another model.
  # opus:
  #   kind: cli
  #   cli: claude
  #   model: opus

  # A model behind an API, with its key in .env. Its price comes from the price table.
  # sonnet:
  #   kind: api
  #   provider: anthropic
  #   model: claude-sonnet-5-5
  #   reasoning_effort: low
  #   concurrency: 4

  # Ollama on the host. Without Docker, its address is 127.0.0.1.
  # qwen:
  #   kind: api
  #   provider: ollama
  #   base_url: http://host.docker.internal:11434
  #   model: qwen3

  # A remote agent that speaks A2A, with its bearer token, if it wants one, in .env.
  # rival:
  #   kind: a2a
  #   url: https://agent.example/
  #   api_key_env: RIVAL_TOKEN

# What fills the roles of a squad. Without this section, each is sonnet on the Claude Agent SDK.
# squad:
#   default: { agent: qwen }
#   director: { model: opus }
#   writer: { prompt: Write in British English. }
