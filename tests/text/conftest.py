from tests.corpus.samples import counted  # noqa: F401
