"""A view of a taxonomy also takes its grove, or that grove's folder."""

from topicgrove.grove.concepts.taxonomy import Taxonomy
from topicgrove.views.opening import GroveOrPath, opened


def opened_taxonomy(given: Taxonomy | GroveOrPath) -> Taxonomy:
    return given if isinstance(given, Taxonomy) else opened(given).taxonomy
