"""How the calls that come before a model grow with the rows. Run it with: python benchmarks/before_the_model.py"""

import contextlib
import io
import time

import labkit as lk

ITEMS = ["A1", "A2", "A3", "A4", "A5"]
SIZES = (200, 20_000, 200_000)
CALLS = {
    "score": lambda data: lk.score(data, ITEMS, reverse=["A1"], scale=(1, 6)),
    "reliability": lambda data: repr(lk.reliability(data, ITEMS, reverse=["A1"], scale=(1, 6))),
    "exclude": lambda data: lk.exclude(data, {"young": data["age"] < 18}),
    "correlations": lambda data: lk.correlations(data[ITEMS], method="spearman").tests,
    "plot": lambda data: lk.plot(data, "A2 ~ sex").savefig(io.BytesIO()),
}


def milliseconds(call, data):
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        call(data)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    answers = lk.load("personality_items")
    tables = [answers.sample(size, replace=True, random_state=1, ignore_index=True) for size in SIZES]
    print(f"CPU milliseconds at {SIZES} rows")
    for name, call in CALLS.items():
        print(name, [round(min(milliseconds(call, data) for _ in range(3)), 1) for data in tables])
