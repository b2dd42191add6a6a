"""Uses the solver's exact values as a reward, and trains a small policy on it with REINFORCE.

    agora export --rows positions --output positions.jsonl
    python3 reward.py positions.jsonl

`reward` is the part to copy. To train a language model, put a row's `board` and `player` in its prompt,
and pass the column that it names.
"""

import json
import math
import random
import sys
from collections import defaultdict

WORTH = {"win": 1.0, "draw": 0.5, "loss": 0.0}
ILLEGAL = -1.0
DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]
EPOCHS = 20
LEARNING_RATE = 0.2


def reward(row, column):
    """0 for a move that keeps the position's value, down to -1 for an illegal one or the worst blunder."""
    value = row["columns"][column] if column in range(7) else None
    return ILLEGAL if value is None else WORTH[value] - WORTH[row["value"]]


def features(row, column):
    """The column, and the length of each line of either player that a disc in it would touch."""
    lines = row["board"].split("\n")[::-1]
    board = {(y, x): disc for y, line in enumerate(lines) for x, disc in enumerate(line.split())}
    height = row["position"].count(column)

    def run(disc, up, right):
        length = 0
        while board.get((height + up * (length + 1), column + right * (length + 1))) == disc:
            length += 1
        return length

    return [("column", column), ("height", height)] + [
        (disc == row["player"], min(3, run(disc, up, right) + run(disc, -up, -right)))
        for disc in "XO"
        for up, right in DIRECTIONS
    ]


def policy(weights, choices):
    """The chance of each column: a softmax over the summed weights of its features."""
    scores = [sum(weights[feature] for feature in choice) for choice in choices]
    odds = [math.exp(score - max(scores)) for score in scores]
    return [each / sum(odds) for each in odds]


def train(weights, examples, rng):
    for row, choices in rng.sample(examples, len(examples)):
        chances = policy(weights, choices)
        [played] = rng.choices(range(7), chances)
        advantage = reward(row, played) - expected_reward(row, chances)
        for column, choice in enumerate(choices):
            for feature in choice:
                weights[feature] += LEARNING_RATE * advantage * ((column == played) - chances[column])


def expected_reward(row, chances):
    return sum(chance * reward(row, column) for column, chance in enumerate(chances))


def mean_reward(weights, examples):
    return sum(expected_reward(row, policy(weights, choices)) for row, choices in examples) / len(examples)


def main(path):
    with open(path, encoding="utf-8-sig") as file:
        rows = [json.loads(line) for line in file if line.strip()]
    # In a lost position every move is worth the same, so there is nothing to learn.
    examples = [(row, [features(row, c) for c in range(7)]) for row in rows if row["value"] != "loss"]
    if len(examples) < 10:
        sys.exit(f"{path} has too few positions. Run a tournament, and export them again.")
    held_out, training = examples[: len(examples) // 5], examples[len(examples) // 5 :]
    weights = defaultdict(float)
    rng = random.Random(1)
    print(f"Mean reward on {len(held_out)} held-out positions")
    print(f"before training: {mean_reward(weights, held_out):.3f}")
    for _ in range(EPOCHS):
        train(weights, training, rng)
    print(f"after training: {mean_reward(weights, held_out):.3f}")


if __name__ == "__main__":
    main(sys.argv[1])
