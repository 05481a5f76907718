import pandas as pd

from csnlib.study import show, survey


def test_refused_work_and_other_networks_stay_out_of_the_summary(monkeypatch):
    timed = [("ciao", "a", 1.0), ("ciao", "b", 2.0), ("ciao", "c", 30.0), ("ciao", "d", None)]
    rows = pd.DataFrame([*timed, ("lastfm", "a", 99.0)], columns=["data", "work", "seconds"])
    seconds = pd.concat(rows.assign(interface=name, users=7) for name in survey.INTERFACES)
    said = []
    monkeypatch.setattr(show, "say", said.append)
    survey.say_extremes(seconds, "ciao")
    assert said[0].count("a median of 2.0 s. The slowest is *c*, at 30 s.") == 3
