"""Pictures of groves, drawn with Matplotlib and without a display."""

KINDS = {
    "tree": "the topics, with their sizes and words",
    "trace": "fit, coherence and the number of topics in training",
    "coherence": "every topic's coherence, level by level",
    "edges": "the links' mean quality against the threshold on their strength",
    "compare": "the main scores of several groves side by side",
    "votes": "how the edge measures score the edges that people judged good and bad",
}
