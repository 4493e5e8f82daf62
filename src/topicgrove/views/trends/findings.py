"""What the tests found, in sentences."""

from collections.abc import Sequence
from typing import Any

from topicgrove.views.trends.axis import Axis
from topicgrove.views.trends.table import TopicTrend

# Of the things that are reported as found, at most this part is expected to be chance.
FALSE_DISCOVERIES = 0.05
_FOR_EACH_VALUE = 3


def findings(by: str, axis: Axis, topics: Sequence[TopicTrend]) -> list[str]:
    if axis.kind == "group":
        found = [line for place in range(len(axis.values)) for line in _apart(by, axis.values, place, topics)]
    else:
        sloped = sorted((t for t in topics if t.direction), key=lambda t: -abs(t.slope.change) if t.slope else 0)
        found = [_sloped(by, axis, topic) for topic in sloped]
        found += [line for topic in topics if not topic.direction for line in _peak(by, axis, topic)]
    return found or [f"No topic's share differs by {by} more than chance would explain."]


def _apart(by: str, values: list[Any], place: int, topics: Sequence[TopicTrend]) -> list[str]:
    """The topics that a group has more of; or, if there are none, those that it has less of."""
    found = [topic for topic in topics if topic.q[place] <= FALSE_DISCOVERIES]
    more = [topic for topic in found if topic.share[place] > topic.elsewhere[place]]
    # Of two groups, one's lack is the other's excess, and is told there.
    told = sorted(more or (found if len(values) > 2 else []), key=lambda t: -abs(t.share[place] - t.elsewhere[place]))
    listed = [f"{_named(topic)} ({_against(topic, place)})" for topic in told[:_FOR_EACH_VALUE]]
    rest = [f"and {len(told) - len(listed)} more"] if len(told) > len(listed) else []
    return [f"{by} {values[place]} has {'more' if more else 'less'} of {'; '.join(listed + rest)}."] if told else []


def _sloped(by: str, axis: Axis, topic: TopicTrend) -> str:
    assert topic.slope
    change, unit = 100 * abs(topic.slope.change), "a year" if axis.kind == "time" else f"for each unit of {by}"
    if axis.kind == "time" and axis.numbers is not None:
        span = axis.numbers.max() - axis.numbers.min()
        # A yearly rate would run far beyond a few weeks of documents.
        if span < 1:
            change, unit = (change / 12, "a month") if span > 0.2 else (change / 365.25, "a day")
    first, last = (f"{_percent(topic.share[place])} {_at(axis, place)}" for place in (0, -1))
    return f"{_named(topic)} is {topic.direction}, by {float(f'{change:.2g}'):g} points {unit}: {first}, {last}."


def _peak(by: str, axis: Axis, topic: TopicTrend) -> list[str]:
    found = [place for place, q in enumerate(topic.q) if q <= FALSE_DISCOVERIES]
    if not found:
        return []
    place = max(found, key=lambda own: abs(topic.share[own] - topic.elsewhere[own]))
    verb = "peaks" if topic.share[place] > topic.elsewhere[place] else "dips"
    where = _at(axis, place) if axis.kind == "time" else f"at {by} {axis.values[place]}"
    return [f"{_named(topic)} {verb} {where} ({_against(topic, place)})."]


def _named(topic: TopicTrend) -> str:
    return f"{topic.id} “{topic.name}”"


def _at(axis: Axis, place: int) -> str:
    return f"{'in' if axis.kind == 'time' else 'at'} {axis.values[place]}"


def _against(topic: TopicTrend, place: int) -> str:
    return f"{_percent(topic.share[place])} against {_percent(topic.elsewhere[place])} elsewhere"


def _percent(share: float) -> str:
    return f"{share:.1%}"
