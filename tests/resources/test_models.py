"""The quicker `frozen` behaves as the one of attrs."""

import inspect

import attrs
import pytest

from aletheia.resources import models


@pytest.fixture(autouse=True, params=[False, True], ids=["at once", "deferred"])
def _both_ways(request, monkeypatch):
    monkeypatch.setattr(models, "is_deferring", request.param)


@pytest.mark.parametrize("frozen", [models.frozen, attrs.frozen])
def test_equality_hash_and_repr(frozen):
    @frozen
    class Point:
        x: int
        note: str = attrs.field(default="", eq=False, repr=False)

    @frozen(kw_only=True)
    class Deep(Point):
        z: int = 0

    assert Point(1, "a") == Point(1, "b") != Point(2)
    assert len({Point(1, "a"), Point(1, "b"), Deep(1), Deep(1, z=1)}) == 3
    assert repr(Deep(1, "hidden", z=2)) == "Deep(x=1, z=2)"
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Point(1).x = 2


def test_a_class_is_whole_however_it_is_first_used():
    def first_use():
        @models.frozen
        class Base:
            x: int = 1

        @models.frozen
        class Point(Base):
            tags: list[str] = attrs.Factory(list)

        return Point

    assert [field.name for field in attrs.fields(first_use())] == ["x", "tags"]
    assert list(inspect.signature(first_use().__init__).parameters) == ["self", "x", "tags"]
    assert attrs.asdict(attrs.evolve(first_use()(2), tags=["a"])) == {"x": 2, "tags": ["a"]}
    assert type("Subclass", (first_use(),), {})(3).x == 3


@pytest.mark.parametrize("plain_data", [models.plain_data, attrs.frozen])
def test_plain_data_is_the_same_before_and_after_evolve(plain_data):
    @plain_data(kw_only=True)
    class Dialect:
        key: str
        limit: int = 5
        more: dict = attrs.Factory(dict)

    early = Dialect(key="a")
    for _ in range(2):
        for wrong in ({}, {"key": "a", "limt": 1}):
            with pytest.raises((TypeError, KeyError), match=r"key|limt"):
                Dialect(**wrong)
        assert attrs.asdict(attrs.evolve(early, key="b")) == {"key": "b", "limit": 5, "more": {}}
        assert early.more is not Dialect(key="a").more
        assert (early.key, early.limit, Dialect(key="c", limit=1).limit) == ("a", 5, 1)
