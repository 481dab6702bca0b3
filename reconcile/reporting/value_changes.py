"""How the fields of an entry change."""

from attrs import frozen

from aletheia.resources.values import ABSENT, Field, Fields, Value, canonical, same


@frozen
class ValueChange:
    """One field's real values, not yet masked. A side is ABSENT if the field is not there."""

    before: Value
    after: Value


def between(before: Fields, after: Fields) -> dict[Field, ValueChange]:
    """The fields that are added, removed or changed. A list counts as one field."""
    pairs = {f: ValueChange(before.get(f, ABSENT), after.get(f, ABSENT)) for f in before | after}
    return {field: pair for field, pair in pairs.items() if _differ(pair.before, pair.after)}


def _differ(one: Value, other: Value) -> bool:
    if not (isinstance(one, list) and isinstance(other, list)):
        return not same(one, other)
    from deepdiff import DeepDiff  # slow to import, and most updates change a text

    tree = DeepDiff(
        canonical(one),
        canonical(other),
        # Without these, deepdiff would skip keys that start with two underscores, and take `[1]`
        # for `[true]`.
        ignore_private_variables=False,
        zip_ordered_iterables=True,
    )
    return bool(tree)
