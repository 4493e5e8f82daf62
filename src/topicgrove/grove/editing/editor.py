"""The edits that a user can make. Each is checked against the tree as it stands, logged and committed."""

from collections.abc import Callable
from dataclasses import dataclass

from topicgrove.errors import InputError
from topicgrove.grove.draft import Draft
from topicgrove.grove.grove import Grove
from topicgrove.grove.summarising import summarise_edit
from topicgrove.tree.edits import Edit, Hide, Merge, Move, Refile, Rename, checked_name, log_to_json
from topicgrove.tree.topic_tree import Topic

Reference = Topic | str | int  # a topic, or its id, path or name


@dataclass(frozen=True)
class Editor:
    """`grove.edit`. A topic is given by its id, its path or its name. Each method returns the edit that it logged."""

    _grove: Grove

    def rename(self, topic: Reference, name: str) -> Edit:
        def edit(draft: Draft) -> Edit:
            tree = draft.grove.tree
            id, tidy = tree[topic].id, checked_name(name)
            for other in tree.level(tree[id].level):
                if other.id != id and other.parent == tree[id].parent and other.name.casefold() == tidy.casefold():
                    raise InputError(
                        f"Its sibling {other.id} is named {other.name!r}. Merge them, or choose another name."
                    )
            return Rename(id, tidy)

        return self._log(edit)

    def merge(self, topic: Reference, *others: Reference) -> Edit:
        """The first topic takes the documents and children of the others, and keeps its id and its place."""

        def edit(draft: Draft) -> Edit:
            tree = draft.grove.tree
            first, *rest = dict.fromkeys(tree[reference].id for reference in (topic, *others))
            if not rest:
                raise InputError(f"Give at least one other topic to merge into {first}.")
            # A topic cannot take in one above it, so the highest of those stays instead.
            stays = next(above.id for above in tree.lineage(tree[first]) if above.id in (first, *rest))
            return Merge(stays, [id for id in (first, *rest) if id != stays])

        return self._log(edit)

    def split(self, topic: Reference, parts: int = 2) -> Edit:
        """Into siblings, of which the largest keeps the id. They share out its children, or a leaf's documents."""
        from topicgrove.grove.editing.splitting import split_of

        return self._log(lambda draft: split_of(draft, draft.grove.tree[topic], parts))

    def move(self, topic: Reference, parent: Reference | None = None) -> Edit:
        """With all that is under it, to under another topic, or else to the top."""

        def edit(draft: Draft) -> Edit:
            tree = draft.grove.tree
            moved, above = tree[topic], None if parent is None else tree[parent]
            if above and moved in tree.lineage(above):
                raise InputError(f"{moved.id} cannot go under itself or what lies under it. Choose another parent.")
            if moved.parent == (above and above.id):
                raise InputError(f"{moved.id} is already {f'under {above.id}' if above else 'at the top'}.")
            return Move(moved.id, above.id if above else None)

        return self._log(edit)

    def hide(self, topic: Reference) -> Edit:
        """Its documents stay searchable. They live in its parent, or without a home if it has none."""

        def edit(draft: Draft) -> Edit:
            tree = draft.grove.tree
            if tree.children() == [tree[topic]]:
                raise InputError(f"{tree[topic].id} is the only topic at the top, so it cannot be hidden.")
            return Hide(tree[topic].id)

        return self._log(edit)

    def refile(self, id: str, topic: Reference, source: str | None = None) -> Edit:
        """Give a stored document another home."""

        def edit(draft: Draft) -> Edit:
            shelf = draft.grove.shelf
            key = shelf.documents.select("source", "id").row(shelf.find(str(id), source))
            return Refile(draft.grove.tree[topic].id, list(key))

        return self._log(edit)

    def undo(self) -> Edit:
        """Take back the last edit that stands, even one made before documents were added."""
        with self._grove.changing() as draft:
            if not draft.grove.edits:
                raise InputError("There is no edit to undo.")
            *earlier, last = draft.grove.edits
            _relog(draft, earlier, last)
        return last

    def _log(self, make: Callable[[Draft], Edit]) -> Edit:
        with self._grove.changing() as draft:
            edit = make(draft)
            _relog(draft, [*draft.grove.edits, edit], edit)
        return edit


def _relog(draft: Draft, edits: list[Edit], changed: Edit) -> None:
    draft.note(edits=log_to_json(edits) or None)
    if not isinstance(changed, Rename):
        replay_edits(draft)
        summarise_edit(draft)


def replay_edits(draft: Draft) -> None:
    """Make the edited tree follow the fitted one and the log. Names alone need none."""
    if all(isinstance(edit, Rename) for edit in draft.grove.edits):
        draft.put(edited=[], edited_topics=[])
        draft.note(edited=None)
    else:
        from topicgrove.grove.editing.rebuilding import rebuild

        rebuild(draft)
