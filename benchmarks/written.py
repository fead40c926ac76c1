"""Simulates varied answers to ps5's three written questions, each with the rubric items that it deserves."""

import random

# For each question and each of its items in turn: ways to make the point, and ways to miss it.
POINTS = {
    "best-order": [
        (
            [
                "Order 2 is best, since a constant or a line cannot follow the bend.",
                "I would take $k = 2$: at 0 and 1 the curve misses the turn in the points.",
                "Probably 3. The straight lines are all wrong in the same way, they can't curve.",
                "A parabola, because lower orders are too stiff for the arch in the data.",
            ],
            ["Order 2.", "Order 9, because it goes through every point.", "The second one looks nicest."],
        ),
        (
            [
                "At high orders the grey curves swing wildly between the points.",
                "Beyond about 5 each set gives a completely different curve, so they fit noise.",
                "Large $k$ chases the noise and shoots off at the ends.",
            ],
            ["Higher orders take longer to compute.", "High orders are more accurate.", "The rest is bad."],
        ),
    ],
    "training-error": [
        (
            [
                "The training error only falls, since order $k+1$ contains order $k$.",
                "More coefficients give more freedom, so the training MSE goes down to 0.",
            ],
            ["The training error goes down.", "Both errors get smaller."],
        ),
        (
            [
                "The test error dips near $k=2$ and then climbs, as the extra terms fit noise.",
                "Test MSE is U-shaped: past the minimum the model learns the noise of its sample.",
            ],
            ["The test error is random.", "The red line goes up."],
        ),
        (
            [
                "No: training error would always pick the most flexible model.",
                "So no, it rewards memorising.",
            ],
            ["Yes, a lower error is better.", "It depends."],
        ),
        (["Use held-out data.", "Cross-validation is a fairer judge."], ["We need a faster optimiser."]),
    ],
    "trade-off": [
        (
            [
                "At $k \\le 1$ bias$^2$ dominates: all the grey curves miss the bend alike.",
                "Low orders are mostly bias, the grey lines agree with each other but not with the data.",
            ],
            ["Variance is largest for small k.", "Low orders are bad."],
        ),
        (
            [
                "At high orders variance takes over and the grey curves fan out.",
                "Later the fits scatter: variance.",
            ],
            ["Bias explodes at high order.", "Then it overfits."],
        ),
        (
            [
                "Since $$E = \\text{bias}^2 + \\text{var} + \\sigma^2$$ "
                "the error falls with bias and rises with variance.",
                "The fall of the test error is bias going away, the rise is variance growing.",
            ],
            ["The table shows the numbers."],
        ),
        (
            [
                "The truth is a parabola, so past 2 there is no bias left to remove.",
                "2 is the simplest true model.",
            ],
            ["It is lowest in the middle.", "The minimum is luck."],
        ),
    ],
}
OPENINGS = [
    "",
    "",
    "",
    "I think this: ",
    "From the figure: ",
    "**Answer.** ",
    "Looking at the plots, ",
    "My view: ",
]
CLOSINGS = [
    "",
    "",
    "",
    " That is what I saw.",
    " (I tried all the sets.)",
    " Not sure though.",
    " See above.",
]
SHRUGS = ["I don't know.", "Overfitting.", "Ran out of time, sorry."]


def written_answer(question: str, chance: random.Random) -> tuple[str, list[int]]:
    """The text, and the numbers of the items that it makes."""
    if chance.random() < 0.06:
        return chance.choice(SHRUGS), []
    skill, sentences, items = chance.betavariate(4, 2), [], []
    for number, (right, wrong) in enumerate(POINTS[question], start=1):
        if chance.random() < skill:
            sentences.append(chance.choice(right))
            items.append(number)
        elif chance.random() < 0.7 or not sentences:
            sentences.append(chance.choice(wrong))
    text = (
        chance.choice(OPENINGS) + chance.choice([" ", " ", "\n\n"]).join(sentences) + chance.choice(CLOSINGS)
    )
    if chance.random() < 0.4 and (place := text.find(" the ", chance.randrange(len(text)))) > 0:
        text = f"{text[:place]} teh {text[place + 5 :]}"
    return text, items
