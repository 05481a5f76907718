"""One user-based evaluation in a peer library. Runs in the peers' own environment.

Usage: python peer_runs.py lenskit|cornac FOLDER PROCESSES. Prints seconds and metrics as JSON.
"""

import json
import multiprocessing
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

Evaluation = Callable[[], dict[str, float]]


def lenskit(train: pd.DataFrame, test: pd.DataFrame, processes: int) -> Evaluation:
    from lenskit import batch, metrics, topn_pipeline
    from lenskit.data import ItemListCollection, UserIDKey, from_interactions_df
    from lenskit.knn import UserKNNScorer

    data, truth = from_interactions_df(train), ItemListCollection.from_df(test, UserIDKey)

    def evaluation() -> dict[str, float]:
        scorer = UserKNNScorer(max_nbrs=data.user_count, feedback="implicit")
        pipeline = topn_pipeline(scorer, n=10)
        pipeline.train(data)
        lists = batch.recommend(pipeline, list(truth.keys()), n=10, n_jobs=processes)
        analysis = metrics.RunAnalysis(metrics.Precision(), metrics.Recall(), metrics.NDCG())
        means = analysis.measure(lists, truth).list_metrics().mean()
        return {"precision": means["Precision"], "recall": means["Recall"]}

    return evaluation


def cornac(train: pd.DataFrame, test: pd.DataFrame, processes: int) -> Evaluation:
    from cornac import metrics
    from cornac.data import Dataset
    from cornac.eval_methods.base_method import ranking_eval
    from cornac.models import Recommender

    class Summed(Recommender):
        """ucf as a Cornac model. Its own UserKNN has another similarity, and averages."""

        def fit(self, train_set: Any, val_set: Any = None) -> Any:
            self.links = train_set.csr_matrix
            unit = self.links.multiply(np.maximum(self.links.sum(axis=1).A, 1) ** -0.5).tocsr()
            self.similarity = (unit @ unit.T).toarray()
            np.fill_diagonal(self.similarity, 0)
            return super().fit(train_set, val_set)

        def score(self, user_idx: int, item_idx: Any = None) -> np.ndarray:
            return self.links.T @ self.similarity[user_idx]

    both = pd.concat([train, test])
    maps = [{id_: row for row, id_ in enumerate(both[name].unique())} for name in both]

    def dataset(links: pd.DataFrame) -> Any:
        triples = [(user, item, 1.0) for user, item in links.itertuples(index=False)]
        return Dataset.build(triples, global_uid_map=maps[0], global_iid_map=maps[1])

    training = dataset(train)
    parts = [dataset(part) for _, part in test.groupby(test.user_id % processes)]
    measures = [metrics.Precision(10), metrics.Recall(10), metrics.FMeasure(10), metrics.AUC()]

    def evaluation() -> dict[str, float]:
        model = Summed("ucf").fit(training)
        # Cornac ranks in one thread, so each core takes some of the users.
        context = multiprocessing.get_context("fork")
        queue = context.Queue()
        for part in parts:
            context.Process(
                target=lambda part: queue.put(ranking_eval(model, measures, training, part)[1]),
                args=[part],
            ).start()
        table = pd.concat(pd.DataFrame(queue.get()).T for _ in parts)
        return dict(zip(["precision", "recall", "f1", "auc"], table.mean(), strict=True))

    return evaluation


if __name__ == "__main__":
    peer, folder, processes = sys.argv[1:]
    train, test = (pd.read_csv(f"{folder}/{name}.csv") for name in ("train", "test"))
    evaluation = {"lenskit": lenskit, "cornac": cornac}[peer](train, test, int(processes))
    times = []
    for _ in range(2):
        start = time.perf_counter()
        answer = evaluation()
        times.append(time.perf_counter() - start)
    print(json.dumps({"seconds": min(times), **answer}))
