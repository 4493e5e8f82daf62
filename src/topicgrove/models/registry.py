"""Models by name, and a model's description in JSON, which stands in for a pickle."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from itertools import pairwise
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from topicgrove.errors import InputError
from topicgrove.models.checks import checked_levels

if TYPE_CHECKING:
    from topicgrove.models.base import TopicModel
    from topicgrove.models.fitted import Fitted
    from topicgrove.models.training import State

_LEVELS = "artm.fitted.FittedLevels"
# Each model's estimator, and what places documents once it is fitted.
MODELS = {
    "hartm": ("artm.hierarchical.HierarchicalARTM", _LEVELS),
    "nhdp": ("nhdp.estimator.NestedHDP", "nhdp.fitted.FittedNestedHDP"),
    "hdp": ("hdp.estimator.HDP", "hdp.fitted.FittedHDP"),
    "lda": ("artm.lda.LDA", _LEVELS),
    "plsa": ("artm.lda.PLSA", _LEVELS),
    "artm": ("artm.artm.ARTM", _LEVELS),
}


def _classes(name: str) -> tuple[str, str]:
    if name not in MODELS:
        raise InputError(f"Unknown model {name!r}. Choose one of: {', '.join(MODELS)}.")
    return MODELS[name]


def model_class(name: str) -> type["TopicModel"]:
    return resolve_name(f"topicgrove.models.{_classes(name)[0]}")


def configured(model: "str | TopicModel", levels: Sequence[int] | int | None = None, **parameters: Any) -> "TopicModel":
    """A fresh copy of the model, or of the one so named, with the levels and those parameters that are not None."""
    from sklearn.base import clone

    estimator = model_class(model)() if isinstance(model, str) else model
    name = describe(estimator)["model"]
    given = {key: value for key, value in parameters.items() if value is not None}
    for key in given.keys() - estimator.get_params().keys():
        raise InputError(f"The model {name} has no setting --{key.replace('_', '-')}. Leave it out, or change --model.")
    if levels is not None:
        given |= _shape(name, checked_levels(levels))
    return clone(estimator).set_params(**given)


def _shape(name: str, levels: tuple[int, ...]) -> dict[str, Any]:
    if name == "hartm":
        return {"levels": levels}
    if name == "nhdp":
        return {"branching": tuple(below // above for above, below in pairwise((1, *levels)))}
    if len(levels) > 1:
        raise InputError(f"The model {name} has one level. Give --levels one number, or use --model hartm or nhdp.")
    return {"n_components": levels[0]}


def describe(model: Any) -> dict[str, Any]:
    """The model's name and the parameters that decide its result."""
    known = {f"topicgrove.models.{estimator}": name for name, (estimator, _) in MODELS.items()}
    for kind in type(model).__mro__:
        if name := known.get(f"{kind.__module__}.{kind.__name__}"):
            parameters = {key: _plain(getattr(model, key)) for key in kind().get_params() if key != "n_jobs"}
            return {"model": name, "parameters": parameters}
    raise InputError(f"{model!r} is not one of topicgrove's models. Give one, or a name: {', '.join(MODELS)}.")


def fitted(description: dict[str, Any], state: "State") -> "Fitted":
    """What places documents as the described model does."""
    return resolve_name(f"topicgrove.models.{_classes(description['model'])[1]}")(description["parameters"], state)


def revive(description: dict[str, Any], state: "State") -> "TopicModel":
    """The fitted estimator. A user's own regulariser comes back as its description."""
    from topicgrove.models.embedded.points import Points

    parameters = {key: _revived(value) for key, value in description["parameters"].items()}
    if points := parameters.get("points"):
        parameters["points"] = Points(points["geometry"], dimensions=points["dimensions"])
    return model_class(description["model"])(**parameters).restore(state)


def _plain(value: Any) -> Any:
    if hasattr(value, "described"):
        return value.described()
    if is_dataclass(value):
        own = {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
        return {"regulariser": f"{type(value).__module__}.{type(value).__qualname__}", **own}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | int | float) else None


def _revived(value: Any) -> Any:
    from topicgrove.models.artm import regularisers

    if isinstance(value, list):
        return tuple(_revived(item) for item in value)
    if isinstance(value, dict) and "regulariser" in value:
        module, _, name = value["regulariser"].rpartition(".")
        if module == regularisers.__name__:
            return getattr(regularisers, name)(**{key: item for key, item in value.items() if key != "regulariser"})
    return value
