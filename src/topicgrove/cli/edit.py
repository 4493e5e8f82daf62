"""topicgrove edit"""

import argparse

import topicgrove
from topicgrove.cli import flags
from topicgrove.cli.printing import print_json, print_text
from topicgrove.grove.grove import Grove
from topicgrove.tree.edits import Edit, log_to_json

_TOPIC = {"metavar": "TOPIC", "help": "a topic's id or name"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_grove(parser)
    actions = parser.add_subparsers(title="edits", metavar="EDIT", dest="action", required=True)

    def action(name: str, purpose: str, /, **positional: dict) -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        for argument, how in positional.items():
            own.add_argument(argument, **how)
        flags.add_json(own)
        return own

    action("rename", "give a topic a name of your own", topic=_TOPIC, name={"metavar": "NAME"})
    action("merge", "merge topics into the first", topic=_TOPIC, others=_TOPIC | {"nargs": "+"})
    parts = {"metavar": "PARTS", "nargs": "?", "type": int, "default": 2, "help": "how many (default: 2)"}
    action("split", "cut a topic into siblings", topic=_TOPIC, parts=parts)
    above = {"metavar": "PARENT", "help": "a topic's id or name, or `top`"}
    action("move", "put a topic under another, or at the top", topic=_TOPIC, parent=above)
    action("hide", "take a topic out of the tree, keeping its documents searchable", topic=_TOPIC)
    refile = action("refile", "give a document another home", id={"metavar": "ID"}, topic=_TOPIC)
    refile.add_argument("--source", help="the document's source, where several use its id")
    action("undo", "take back the last edit")
    action("log", "list the edits that stand")


def run(arguments: argparse.Namespace) -> None:
    grove = topicgrove.open(arguments.grove)
    if arguments.action == "log":
        lines = [f"{number}. {edit}" for number, edit in enumerate(grove.edits, 1)]
        print_json(log_to_json(grove.edits)) if arguments.json else print_text("\n".join(lines) or "No edits.")
        return
    before = grove.tree
    edit = _apply(grove, arguments)
    was = {topic.id: (topic.parent, topic.name, topic.documents) for topic in before}
    changed = [topic for topic in grove.tree if was.get(topic.id) != (topic.parent, topic.name, topic.documents)]
    if arguments.json:
        topics = [{key: getattr(topic, key) for key in ("id", "parent", "name", "documents")} for topic in changed]
        print_json({"undone" if arguments.action == "undo" else "done": log_to_json([edit])[0], "topics": topics})
    else:
        lines = [f"  {grove.tree.path(topic)} {topic.name} ({topic.documents:,})" for topic in changed]
        print_text("\n".join([f"{'Undone' if arguments.action == 'undo' else 'Done'}: {edit}.", *lines]))


def _apply(grove: Grove, arguments: argparse.Namespace) -> Edit:
    match arguments.action:
        case "rename":
            return grove.edit.rename(arguments.topic, arguments.name)
        case "merge":
            return grove.edit.merge(arguments.topic, *arguments.others)
        case "split":
            return grove.edit.split(arguments.topic, arguments.parts)
        case "move":
            return grove.edit.move(arguments.topic, None if arguments.parent.lower() == "top" else arguments.parent)
        case "hide":
            return grove.edit.hide(arguments.topic)
        case "refile":
            return grove.edit.refile(arguments.id, arguments.topic, arguments.source)
    return grove.edit.undo()
