"""An example bot: plays the open column that is nearest the centre."""

import os

ROWS = 6
CENTRE_FIRST = [3, 2, 4, 1, 5, 0, 6]

moves = [int(column) for column in os.environ.get("AGORA_MOVES", "").split(",") if column]

print(next(column for column in CENTRE_FIRST if moves.count(column) < ROWS))
