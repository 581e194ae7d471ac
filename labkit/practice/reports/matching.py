"""Decide which finding each run of statistics is about, by its numbers and the names beside it."""

from dataclasses import dataclass

from labkit.practice.reports.agreement import INTERVALS, agrees, evidence
from labkit.practice.reports.findings import Finding
from labkit.practice.reports.naming import Subject
from labkit.practice.reports.typed import TESTS, Run, Statistic


@dataclass(frozen=True, eq=False)
class Match:
    run: Run
    statistics: list[Statistic]
    finding: Finding

    @property
    def symbols(self) -> set[str]:
        return {each.symbol for each in self.statistics}

    @property
    def agreeing(self) -> list[Statistic]:
        return [each for each in self.statistics if agrees(each, self.finding)]

    @property
    def is_exact(self) -> bool:
        return len(self.agreeing) == len(self.statistics)

    @property
    def weight(self) -> tuple[float, float]:
        """The evidence for this match, and the evidence that was possible."""
        found, possible = zip(*(evidence(each, self.finding) for each in self.statistics), strict=True)
        return sum(found), sum(possible)

    @property
    def is_likely(self) -> bool:
        found, possible = self.weight
        return found >= max(1, possible / 2)


class Matcher:
    """Pairs the surest runs first, so that a doubtful one is not blamed for a finding that is already right."""

    def __init__(self, runs: list[Run], results: list[list[Finding]], steps: list[set[float]]) -> None:
        """`steps` holds the steps in a predictor that each sentence names."""
        self.left = {run: list(run.statistics) for run in runs}
        self.matches: list[Match] = []
        findings = [finding for result in results for finding in result]
        self.subjects = {
            run: Subject(f"{run.lead}, {run.tail}, {run.statistics[0].text}", findings, steps[run.sentence])
            for run in runs
        }
        for run in runs:
            while (best := self._best(run, findings)) and best.is_exact and best.is_likely:
                self._keep(best)
        for run in runs:
            self._follow_neighbours(run)
            while (best := self._best(run, findings, only_free=True)) and best.is_likely:
                self._keep(best)
        for result in results:
            self._find_the_only_test(result)
        for run in runs:
            self._follow_neighbours(run)
            self._settle(run, findings)

    def belongs_elsewhere(self, run: Run, findings: list[Finding]) -> Finding | None:
        """The finding whose numbers these are, though the words are about another."""
        for finding in filter(self.subjects[run].rules_out, findings):
            match = Match(run, run.statistics, finding)
            if match.symbols <= finding.values.keys() and match.is_exact and match.is_likely:
                return finding
        return None

    def _settle(self, run: Run, findings: list[Finding]) -> None:
        """A lone p or a bound goes to the finding that is named, or else to any of which it is true."""
        if not self.left[run] or run.is_of_other_test or self.belongs_elsewhere(run, findings):
            return
        whole = [
            match
            for finding in findings
            if (match := self._candidate(run, finding)) and match.statistics == self.left[run]
        ]
        fit = self.subjects[run].fit
        named = [each for each in whole if fit(each.finding) and not each.symbols & {"F", "χ²"}]
        if named:
            best = max(named, key=lambda each: (each.is_exact, fit(each.finding)))
            # Numbers that are all different may be another result's, so this row's are not offered in their place.
            if best.is_exact or best.symbols == {"p"}:
                self._keep(best)
        elif exact := [each for each in whole if each.is_exact]:
            self._keep(exact[0])

    def about(self, finding: Finding) -> list[Statistic]:
        """All that was said of a finding. Two results may share one, as a model and its F-test do."""
        return [
            each
            for match in self.matches
            if match.finding is finding
            or (
                match.symbols <= finding.values.keys()
                and (twin := Match(match.run, match.statistics, finding)).is_exact
                and twin.is_likely
            )
            for each in match.statistics
        ]

    def _candidate(self, run: Run, finding: Finding) -> Match | None:
        statistics = [each for each in self.left[run] if each.symbol in finding.values]
        # A p belongs to the test beside it.
        if any(each.symbol in TESTS and each.symbol not in finding.values for each in run.statistics):
            statistics = [each for each in statistics if each.symbol != "p"]
        if not statistics or self.subjects[run].rules_out(finding):
            return None
        return Match(run, statistics, finding)

    def _best(self, run: Run, findings: list[Finding], *, only_free: bool = False) -> Match | None:
        def merit(match: Match) -> tuple[float, ...]:
            is_new = all(each.finding is not match.finding for each in self.matches)
            is_near = any(each.finding is match.finding for each in self._beside(run))
            fit = self.subjects[run].fit(match.finding)
            return match.weight[0], len(match.agreeing), is_near, fit, match.finding.is_main, is_new

        candidates = (self._candidate(run, finding) for finding in findings) if self.left[run] else ()
        allowed = (each for each in candidates if each and (not only_free or self._is_free(each)))
        return max(allowed, key=merit, default=None)

    def _is_free(self, match: Match) -> bool:
        """Whether its finding has not already been given these statistics, unless this is the same test again."""
        if match.is_exact or any(each.symbol in TESTS for each in match.agreeing):
            return True
        wrong = match.symbols - {each.symbol for each in match.agreeing}
        surer = (each for each in self.matches if each.finding is match.finding)
        return not any(wrong & each.symbols and each.weight[0] > match.weight[0] for each in surer)

    def _beside(self, run: Run) -> list[Match]:
        return [each for each in self.matches if each.run.sentence == run.sentence]

    def _follow_neighbours(self, run: Run) -> None:
        """Words may come between a test and its p, its interval or its effect size."""
        order = list(self.left)
        place = order.index(run)
        for other in [run, *order[max(place - 1, 0) : place + 2]]:
            for neighbour in [each for each in self._beside(run) if each.run is other]:
                match = self._candidate(run, neighbour.finding)
                if (
                    not match
                    or run.is_of_other_test
                    or any(
                        match.symbols & each.symbols
                        for each in self._beside(run)
                        if each.finding is match.finding
                    )
                ):
                    continue
                if match.symbols & set(TESTS):
                    has_no_df = not any(each.df for each in match.statistics)
                    fits = match.weight[0] > 0 or (has_no_df and bool(neighbour.symbols & set(INTERVALS)))
                else:
                    is_own_value = match.symbols & {"estimate", "β", "M", "R²"} and other is not run
                    fits = bool(neighbour.symbols & set(TESTS)) and not is_own_value
                if fits or match.is_exact:
                    self._keep(match)

    def _find_the_only_test(self, result: list[Finding]) -> None:
        """If a result has one test, and nothing fits it, a test of the same kind is taken for a wrong try."""
        main = [finding for finding in result if finding.is_main and finding.step == 1]
        if len(main) == 1 and not any(each.symbol in (*TESTS, *INTERVALS) for each in self.about(main[0])):
            tries = (self._candidate(run, main[0]) for run in self.left)
            if tests := [each for each in tries if each and each.symbols & {*TESTS, *INTERVALS}]:
                self._keep(max(tests, key=lambda each: each.weight[0]))

    def _keep(self, match: Match) -> None:
        self.matches.append(match)
        self.left[match.run] = [each for each in self.left[match.run] if each not in match.statistics]
