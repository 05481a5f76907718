"""The metrics' names and conventions, apart from the engine, which is slow to import."""

USER_METRICS = ("precision", "recall", "f1", "auc", "ranking_score", "ndcg", "unscored")
METRICS = (*USER_METRICS[:5], "hamming", "novelty", "coverage", *USER_METRICS[5:])
#: Novelty is reported as the listed items' mean degree.
LOWER_IS_BETTER = frozenset({"ranking_score", "novelty", "unscored"})
#: Scores that differ by no more than this share of their size are tied.
TOLERANCE = 1e-11
