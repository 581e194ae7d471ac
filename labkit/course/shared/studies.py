"""Made-up studies, and made-up numbers that are already rounded as they will be printed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from numpy.random import Generator

from labkit.page.errors import listing

Item = TypeVar("Item")


def whole(rng: Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def decimal(rng: Generator, least: float, most: float, places: int = 2) -> float:
    return round(float(rng.uniform(least, most)), places)


def either_sign(rng: Generator, least: float, most: float, places: int = 2) -> float:
    return one_of(rng, (-1, 1)) * decimal(rng, least, most, places)


def one_of(rng: Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


def shuffled(rng: Generator, items: Sequence[Item]) -> list[Item]:
    return [items[place] for place in rng.permutation(len(items))]


@dataclass(frozen=True)
class Survey:
    """Questionnaire scores. Those in `rising` go with a higher outcome, and with the event."""

    people: str
    outcome: str
    rising: Sequence[str]
    falling: Sequence[str]
    groups: tuple[str, str]
    event: str
    predictors: Sequence[str] = ()

    def opening(self, n: int, k: int, also: str = "") -> str:
        predictors = listing([*self.predictors[:k], *filter(None, [also])])
        return f"A made-up survey of {n} {self.people} predicts {self.outcome} from {predictors}."

    def logistic_opening(self, n: int, predictors: Sequence[str]) -> str:
        return (
            f"A made-up survey of {n} {self.people} uses logistic regression to predict {self.event} (the event) "
            f"from {listing(predictors)}."
        )

    def slope(self, rng: Generator, predictor: str, least: float = 0.2, most: float = 0.95) -> float:
        return decimal(rng, least, most) * (1 if predictor in self.rising else -1)


@dataclass(frozen=True)
class Experiment:
    """Levels are in alphabetical order, as labkit would take them."""

    people: str
    outcome: str
    factor: str
    levels: Sequence[str]
    other: str
    other_levels: Sequence[str]

    def opening(self, n: int, crossed: bool = False) -> str:
        given = f"one {self.factor} ({listing(self.levels, last='or')})"
        if crossed:
            given = f"{given} and one {self.other} ({listing(self.other_levels, last='or')})"
        return (
            f"A made-up experiment gives each of {n} {self.people} {given}, and scores their {self.outcome}."
        )


# fmt: off
_SURVEYS = [
    Survey("students", "wellbeing", ["optimism", "gratitude", "resilience"],
           ["loneliness", "worry", "perfectionism"], ("campus", "online"), "graduating on time"),
    Survey("nurses", "burnout", ["workload", "rumination", "conflict"],
           ["autonomy", "support", "hardiness"], ("clinic", "hospital"), "taking sick leave"),
    Survey("musicians", "stage fright", ["perfectionism", "shyness", "worry"],
           ["confidence", "preparation", "mindfulness"], ("amateur", "professional"), "cancelling a concert"),
    Survey("teachers", "job satisfaction", ["autonomy", "recognition", "support"],
           ["workload", "fatigue", "cynicism"], ("primary", "secondary"), "staying in the job"),
    Survey("athletes", "motivation", ["enjoyment", "confidence", "encouragement"],
           ["boredom", "fatigue", "pressure"], ("junior", "senior"), "finishing the season"),
    Survey("parents", "stress", ["sleeplessness", "isolation", "guilt"],
           ["patience", "support", "humour"], ("rural", "urban"), "calling a helpline"),
]
_EXPERIMENTS = [
    Experiment("students", "recall", "study method", ["copying", "drawing", "quizzing", "rereading"],
               "room", ["canteen", "library", "lounge"]),
    Experiment("volunteers", "calmness", "pastime", ["colouring", "knitting", "reading", "walking"],
               "time slot", ["afternoon", "evening", "morning"]),
    Experiment("office workers", "concentration", "soundtrack", ["birdsong", "chatter", "jazz", "rain"],
               "drink", ["coffee", "tea", "water"]),
    Experiment("children", "persistence", "reward", ["badges", "praise", "stickers", "tokens"],
               "puzzle", ["jigsaw", "maze", "riddle"]),
    Experiment("shoppers", "trust", "adviser", ["celebrity", "expert", "friend", "stranger"],
               "channel", ["phone", "text", "video"]),
]
# fmt: on


def survey(rng: Generator) -> Survey:
    study = one_of(rng, _SURVEYS)
    return replace(study, predictors=shuffled(rng, [*study.rising, *study.falling]))


def experiment(rng: Generator, levels: int, other_levels: int = 2) -> Experiment:
    study = one_of(rng, _EXPERIMENTS)
    return replace(
        study,
        levels=sorted(shuffled(rng, study.levels)[:levels]),
        other_levels=sorted(shuffled(rng, study.other_levels)[:other_levels]),
    )


def intercept_for(rng: Generator, *slopes: float) -> float:
    """An intercept that puts the outcome near 50 when the predictors are near 20."""
    return round(decimal(rng, 45, 60) - 20 * sum(slopes), 2)


def left_by(rng: Generator, rss: float, least: float, most: float) -> float:
    """What remains of a sum of squares, or a deviance, when more predictors take a share of it."""
    return round(rss * (1 - float(rng.uniform(least, most))), 1)


def total_squares(rng: Generator, n: int) -> float:
    return round((n - 1) * decimal(rng, 4, 9) ** 2, 1)
