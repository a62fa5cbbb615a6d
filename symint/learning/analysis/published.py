"""Figures from the text of Kubota et al., "Symbolic integration by integrating learning models with different
strengths and weaknesses". They are for its 2,425 test problems. None marks what it shows only as a bar in a chart."""

ACCURACY: dict[str, float | None] = {
    "lstm-string-polish": 98.80,
    "lstm-string-irpp": 97.98,
    "lstm-subtree-polish": 98.14,
    "transformer-string-polish": 97.48,
    "transformer-subtree-polish": 97.73,
    "all models": 99.79,
}
PEER_ACCURACY: dict[str, float | None] = {"Mathematica": 98.30, "Matlab": None, "Rubi": None}
BEST_MODEL = 98.80  # which it says no peer reached
MILLISECONDS = {"lstm-string-polish": 62.0, "transformer-subtree-polish": 1059.0}  # on a Tesla V100
MOST_SHARED = 5  # problems that all models of one network, unit or order miss

# The integrands of its Figure 4, and of its Figures 5 and 6.
FIGURE_4 = ("-cos(x)^2*(cos(x) + 3*x*sin(x))/x^2", "-cos(x)^3*(cos(x) + 4*x*sin(x))/x^2")
FIGURE_5 = ("exp(x)*n*cos(x)^3*(cos(x) - 4*sin(x))",)
ATTENTION = {
    "lstm-string-polish": FIGURE_4,
    "lstm-subtree-polish": FIGURE_4,
    "transformer-string-polish": FIGURE_5,
    "transformer-subtree-polish": FIGURE_5,
}
