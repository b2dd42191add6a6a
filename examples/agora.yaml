# AGORA_CONFIG=examples/agora.yaml npm start
agents:
  my-bot: { kind: command, command: [python3, bot.py], price: { call: 0 } }
  my-player: { kind: a2a, url: "http://127.0.0.1:9999/", price: { call: 0 } }
