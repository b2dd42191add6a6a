"""A command bot: it wins if it can, blocks if it must, and otherwise plays near the centre.

Agora starts it once for each move. AGORA_MOVES holds the columns played so far, such as "3,3,4",
and what it prints is its move. Try it alone: AGORA_MOVES=0,6,0,6,0 python3 bot.py
"""

import os

ROWS = 6
CENTRE_FIRST = [3, 2, 4, 1, 5, 0, 6]
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


def discs_of(moves, player):
    """The (row, column) of each disc of player 0, who starts, or 1. Row 0 is the bottom."""
    return {(moves[:ply].count(moves[ply]), moves[ply]) for ply in range(player, len(moves), 2)}


def has_four(discs):
    return any(
        all((row + up * step, column + right * step) in discs for step in range(4))
        for row, column in discs
        for up, right in DIRECTIONS
    )


def choose(moves):
    open_columns = [column for column in CENTRE_FIRST if moves.count(column) < ROWS]
    me = len(moves) % 2
    for player in (me, 1 - me):
        for column in open_columns:
            if has_four(discs_of(moves, player) | {(moves.count(column), column)}):
                return column
    return open_columns[0]


if __name__ == "__main__":
    played = os.environ.get("AGORA_MOVES", "")
    print(choose([int(column) for column in played.split(",") if column]))
