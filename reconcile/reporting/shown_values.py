"""A step's values before and after, limited to our fields and with secrets masked."""

from aletheia.providers import kinds
from aletheia.reconcile.gathering.managed_file import ManagedFile
from aletheia.reconcile.planning.steps import Step
from aletheia.resources import masking
from aletheia.resources.member import Member
from aletheia.resources.values import (
    ABSENT,
    Field,
    Fields,
    Value,
    digest,
    flatten,
    nested,
    pick,
)
from aletheia.state.records import pointer


def texts(managed: ManagedFile, step: Step) -> tuple[str, str] | None:
    """A block or a skill's text file before and after, not yet masked. None for anything else."""
    kind = kinds.named(step.subject.kind)
    is_file = kind.copies_files or kind.generates_files
    if not step.found.protect_if_edited or (step.found.syntax == "bytes" and not is_file):
        return None
    if is_file and masking.is_private_file(managed.path.name):
        return None
    sides = [
        value.get("content" if is_file else "block", "") if isinstance(value, dict) else value
        for value in (unmasked_before(step), step.desired.value if step.desired else ABSENT)
    ]
    if any(isinstance(side, bytes) and b"\0" in side for side in sides):
        return None
    return _as_text(sides[0]), _as_text(sides[1])


def _as_text(side: Value) -> str:
    if isinstance(side, bytes):
        return side.decode(errors="replace")
    return "" if side is ABSENT else str(side)


def unmasked_before(step: Step) -> Value:
    """Our fields of the observed value. Someone else's entry is masked even here."""
    before = our_fields_before(step)
    if _is_foreign(step):
        before = {f: masking.MASK if f in step.changed else v for f, v in before.items()}
    return nested(before) if before else ABSENT


def our_fields_before(step: Step) -> Fields:
    after = flatten(step.desired.value) if step.desired else {}
    owned = step.recorded.owned if step.recorded else ()
    ours = pick(step.observed, [*after, *owned, *step.changed])
    tables = {field[:depth] for field in ours for depth in range(len(field))}
    return {field: value for field, value in ours.items() if field not in tables}


def _is_foreign(step: Step) -> bool:
    return step.recorded is None or not step.recorded.file


def masked(step: Step) -> Value:
    """The whole desired value, fit to show."""
    assert step.desired is not None
    return nested({f: new_value(step, f, v) for f, v in flatten(step.desired.value).items()})


def masked_before(step: Step) -> Value:
    """Our fields of the observed value, fit to show. A masked one is marked if it changes."""
    after = flatten(step.desired.value) if step.desired else {}
    before = our_fields_before(step)
    shown = {}
    for field in before:
        is_kept = field in after and field not in step.changed
        value = new_value(step, field, after[field]) if field in after else ABSENT
        shown[field] = value if is_kept else old_value(step, field, before[field], after)
        if not is_kept and field in after:
            shown[field] = _told_apart(shown[field], value, before[field], after[field])
    # An entry that exists but has none of our fields is shown as empty, not as absent.
    return nested(shown) if shown else {} if isinstance(step.observed, dict) else ABSENT


def _told_apart(old: Value, new: Value, real_old: Value, real_new: Value) -> Value:
    """`old`, marked wherever masking has made it equal to `new`."""
    sides = old, new, real_old, real_new
    if all(isinstance(side, list) for side in sides):
        marked = [_told_apart(*items) for items in zip(*sides, strict=False)]
        return marked + old[len(marked) :]
    return f"{old} (before)" if old == new and real_old != real_new else old


def new_value(step: Step, field: Field, value: Value) -> Value:
    program = masking.program_of(step.desired.value if step.desired else step.observed)
    return masking.declared(context_of(step, field), value, program)


def _is_setting(step: Step) -> bool:
    return kinds.named(step.subject.kind).shape == "native"


def context_of(step: Step, field: Field) -> Field:
    """The path by which masking judges a field."""
    if step.found.protect_if_edited:
        return field or ("block",)
    place = step.found.holder if isinstance(step.found, Member) else step.found.address
    return field if field and not _is_setting(step) else (*map(str, place), *field)


def old_value(step: Step, field: Field, value: Value, after: Fields) -> Value:
    """What a field holds now, fit to show."""
    if step.recorded is None or _is_foreign(step):  # a foreign entry is never shown
        return masking.MASK
    if step.recorded.fields.get(pointer(field)) == digest(value):
        return masking.declared(context_of(step, field), value, masking.program_of(step.observed))
    return masking.observed(
        context_of(step, field), value, after.get(field), after.get(("command",))
    )
