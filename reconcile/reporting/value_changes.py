"""How the fields of an entry change, as deepdiff finds it."""

from attrs import frozen

from aletheia.resources.values import ABSENT, Field, Fields, Value, canonical


@frozen
class ValueChange:
    """One field's real values, not yet masked. A side is ABSENT if the field is not there."""

    before: Value
    after: Value


def between(before: Fields, after: Fields) -> dict[Field, ValueChange]:
    """The fields that are added, removed or changed. A list counts as one field."""
    from deepdiff import DeepDiff  # slow to import, and only an update needs it

    tree = DeepDiff(
        canonical(before),
        canonical(after),
        view="tree",
        # Without these, deepdiff would report a much changed entry as one change, skip keys that
        # start with two underscores, and take `[1]` for `[true]`.
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
        zip_ordered_iterables=True,
    )
    tops = (level.all_up for levels in tree.values() for level in levels)
    fields = ((top.t1_child_rel or top.t2_child_rel).param for top in tops)
    return {f: ValueChange(before.get(f, ABSENT), after.get(f, ABSENT)) for f in fields}
