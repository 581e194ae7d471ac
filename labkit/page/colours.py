"""One colour for one idea, all course long. From Okabe and Ito's colour-blind-safe palette, plus greys."""

INK = "#1F2933"  # text
DATA = "#7B8794"  # the observations
MODEL = "#0072B2"  # the fitted (full) model, an estimate, this sample's statistic
REPEATS = "#56B4E9"  # the same thing in many other samples
NULL = "#3E4C59"  # the reduced model, the mean, the null distribution; dashed where it is a line of fit
RESIDUAL = "#E69F00"  # what a model leaves unexplained
REJECT = "#C44E00"  # the rejection region, a significant result, a flagged case
TRUTH = "#00805E"  # what a simulation knows to be true; dotted where it is a line
OTHER = "#A8508A"  # a second estimate or rule, set beside the first
FAINT = "#D9DEE3"  # guides
PAPER = "#FFFFFF"  # the page itself, for a clear ring round a mark

# The levels of a factor, each with its own marker so that colour is never the only cue.
GROUPS = ("#0072B2", "#D98A00", "#A8508A", "#00805E", "#C44E00", "#56B4E9", "#3E4C59", "#8C7A00")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

# The same hues, for an explorer in the dark theme.
IN_THE_DARK = {
    INK: "#E6EAEE",
    DATA: "#9AA5B1",
    MODEL: "#5CB8F5",
    REPEATS: "#3C86B4",
    NULL: "#C5CED6",
    RESIDUAL: "#F0B429",
    REJECT: "#FF8F52",
    TRUTH: "#3ECFA0",
    OTHER: "#E58FC6",
    FAINT: "#3A424A",
    PAPER: "#111111",
    "#D98A00": "#F0B429",
    "#8C7A00": "#CDBB3C",
}
