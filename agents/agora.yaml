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
