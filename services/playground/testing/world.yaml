start: deck
game_room: galley
rooms:
  - id: galley
    name: The Café Below
    exits:
      - direction: up
        targetRoomId: deck
        description: A wet ladder
  - id: deck
    name: The Deck
    description: Wind, ropes and gulls.
    exits:
      below: galley
