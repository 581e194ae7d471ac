"""errors="robust" against sandwich, lmtest, car and emmeans. No verb may ignore it in silence."""

import inspect
from functools import partial

import pytest

import labkit as lk
from tests import test_contract as contract
from tests.reference import assert_agrees, reference

R, DATA = reference("robust"), contract.DATA
robust = partial(lk.lm, errors="robust")
FULL, SMALL = robust("score ~ g + x * w", DATA), robust("score ~ x + w", DATA)
VERBS = [verb for verb in contract.VERBS if verb != "lr_test"]


@pytest.fixture
def result_of(monkeypatch):
    monkeypatch.setitem(contract.FITS, "robust", (robust, "score"))
    return lambda verb: contract.VERBS[verb]("robust")


@pytest.mark.parametrize("verb", ["means", "pairwise", "contrast", "slopes", "standardise"])
def test_tables_agree_with_r(verb, result_of):
    assert_agrees(result_of(verb).table, R[verb])


def test_tests_and_intervals_agree_with_r():
    assert_agrees(FULL.coefficients, R["model"])
    assert_agrees(lk.f_test(FULL).f, R["overall"])
    assert f"= {R['overall']:.2f}," in repr(FULL)
    assert_agrees(lk.anova(FULL).table["f"][:-1], R["anova"])
    assert_agrees(lk.anova(robust("score ~ g * x", DATA), type=3).table["f"][:-1], R["type_3"])
    assert_agrees(lk.anova(robust("score ~ x", DATA), SMALL, FULL).table, R["anova_sequence"])
    assert_agrees(lk.f_test(robust("score ~ x + w", DATA[::-1]), FULL).f, R["anova_sequence"]["f"][2])
    assert_agrees(FULL.predict(DATA.head(3)).eval("high - fit"), R["margin"])
    assert_agrees(lk.johnson_neyman(FULL, "x", by="w").bounds, R["bounds"])
    assert_agrees(lk.sensitivity(FULL, [0, 1]).refitted.coefficients["p"], R["without_first_two"])
    assert [each.errors for each in lk.same_rows(SMALL, FULL)] == ["robust", "robust"]


@pytest.mark.parametrize("verb", VERBS)
def test_every_verb_names_the_errors_or_refuses(verb, result_of):
    if verb == "compare":
        with pytest.raises(lk.LabkitError, match="robust"):
            result_of(verb)
        return
    result = result_of(verb)
    said = "not use the model's robust" if verb in ("bootstrap", "influence", "vif") else "robust (HC3)"
    assert said in repr(result)
    for way in ("explain", "report", "apa_table"):
        try:
            shown = repr(getattr(lk, way)(result))
        except lk.LabkitError:
            assert verb in contract.NOT_SHOWN[way]
        else:
            assert said in shown or (way == "apa_table" and "not use" in said), way
            assert "residual SD, " not in shown or verb == "influence"
    if verb not in contract.NOT_SHOWN["check_report"]:
        assert contract.check_own_report(result).correct


def test_the_walk_covers_every_call_that_takes_a_model():
    takes_a_model = {
        name
        for name in lk.__all__
        if inspect.isfunction(call := getattr(lk, name))
        and {"model", "models", "reduced"} & set(inspect.signature(call).parameters)
    }
    assert takes_a_model <= {*contract.VERBS, "same_rows", "apa_table"}


@pytest.mark.parametrize(
    "call",
    [
        lambda: FULL.predict(interval="prediction"),
        lambda: lk.plot(robust("score ~ x", DATA), "bands"),
        lambda: lk.anova(FULL, type=1),
        lambda: lk.f_test(lk.lm("score ~ x", DATA), FULL),
        lambda: lk.lm("score ~ x", DATA, errors="HC1"),
        lambda: robust("score ~ g", DATA.assign(g=["alone", *DATA["g"][1:]])),
        lambda: robust("score ~ g", DATA.assign(score=DATA["score"].where(DATA["g"] != "a", 3))),
    ],
)
def test_what_cannot_honour_it_refuses(call):
    with pytest.raises(lk.LabkitError, match="robust"):
        call()
