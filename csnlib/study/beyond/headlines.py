"""What the landing page and the scorecard say of the third part."""

from csnlib.study import wording
from csnlib.study.beyond.experiments import auto_margins, cold_start, social_controls
from csnlib.study.beyond.report import best_baseline
from csnlib.study.beyond.tuned import Design
from csnlib.study.beyond.wording import COLD_AUTO, PAPER_HYBRID, name
from csnlib.study.gains import with_gains
from csnlib.study.record import Sources, choose_data, names

_MORE = {"better": "more", "worse": "fewer", "unclear": "not clearly more or fewer"}


def headlines(sources: Sources, design: Design) -> list[str]:
    """Up to three Markdown sentences on the first source, from the chapters' own experiments."""
    source = choose_data(sources)[:1]
    (dataset,) = names(source)
    place = wording.place(dataset)
    sentences = []

    gains = social_controls(source, design)
    if len(gains):
        real = with_gains(gains.query("layer == 'real' and metric == 'precision'"))
        over_none = real[real["against"] == "none"]
        top = over_none.loc[over_none["difference"].idxmax()]
        effect = "gives no clear gain in precision"
        if top["outcome"] == "better":
            fakes = real[(real["method"] == top["method"]) & (real["against"] != "none")]
            personal = (fakes["outcome"] == "better").all()
            control = "Random friends do worse" if personal else "Random friends may do as well"
            effect = f"adds at most {top['gain']:.0%} to the precision of three methods. {control}"
        sentences.append(
            f"On {place}, with fair tuning, [the social layer](social-controls.md) {effect}."
        )

    margins = with_gains(auto_margins(source, design))
    paper = margins[margins["reference"] == PAPER_HYBRID]
    row = paper.iloc[0] if len(paper) else best_baseline(margins).iloc[0]
    rival = "paper 1’s method" if len(paper) else name(row["reference"])
    size = f"{abs(row['gain']):.1%} " if row["outcome"] != "unclear" else ""
    sentences.append(
        f"Our self-tuning method, [auto](auto.md), puts {size}{_MORE[row['outcome']]} of the "
        f"hidden items in a top-10 list than {rival} on {place}."
    )

    if len(gains):
        cold = with_gains(cold_start(source, design))
        row = cold[(cold["method"] == COLD_AUTO) & (cold["known"] == 0)].iloc[0]
        sentences.append(
            f"For [users with friends but no items](cold-start.md) on {place}, auto has "
            f"{1 + row['gain']:.1f} times the precision of recommending the most popular items."
        )
    return sentences
