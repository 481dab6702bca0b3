"""Getting in and the forms, in Firefox, which has its own ways with cookies and with Back."""

import pytest

from tests import serving
from tests.browser.firefox import started
from tests.browser.test_rules import RULES, declared
from tests.sandbox import USER_DECLARATION


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with started(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def server(box):
    box.declare("codex", RULES, user=True)
    with serving.serving(box) as running:
        yield running


def test_getting_in(firefox, server, other_site):
    firefox.open(server.url)
    firefox.shows("Open Aletheia with its link")
    assert firefox.on("body", "GetElementCSSValue", propertyName="font-size") == "15px"
    firefox.open(other_site(server.link))
    firefox.click("a")
    firefox.shows("Connections", "h1")
    firefox.do("Refresh")
    firefox.shows("Connections", "h1")


def test_another_port_is_not_sent_the_cookie(firefox, server, other_site):
    firefox.open(server.link)
    firefox.shows("Connections", "h1")
    firefox.open(other_site(server.pages, "127.0.0.1"))
    assert other_site.received
    assert "aletheia-" not in "".join(other_site.received)
    firefox.click("a")
    firefox.shows("Connections", "h1")


def test_the_rules_form(box, firefox, server):
    firefox.open(server.link)
    firefox.open(f"{server.pages}rules")
    firefox.type("[name='text:one']", " Typed.")
    firefox.click("[aria-label='Remove one']")
    firefox.click("[value='remove:one']")
    firefox.shows("Removed one.")
    firefox.do("Back")
    firefox.click("[value='save:two']")
    firefox.shows("nothing to save")
    assert declared(box) == {"two": "Rule two.", "three": "Rule three."}

    firefox.type("[name='text:two']", " Zwei, größer.")
    firefox.type("[name='text:three']", " Drei.")
    firefox.click("[value='save:two']")
    firefox.shows("Saved two.")
    box.replace(USER_DECLARATION, "Rule three.", "Newer.")
    firefox.click("[value='save:three']")
    firefox.shows("changed elsewhere")
    typed = firefox.on("[name='text:three']", "GetElementProperty", name="value")
    assert typed == "Rule three. Drei."
    assert declared(box) == {"two": "Rule two. Zwei, größer.", "three": "Newer."}


def test_the_knowledge_forms(box, firefox, server):
    box.run("save", "Money is stored in cents.")
    firefox.open(server.link)
    firefox.open(f"{server.pages}knowledge")
    firefox.click("[name='pinned']")
    firefox.shows("Pinned memory #1.")
    firefox.click("[popovertarget]")
    firefox.shows("Money is stored in cents.", "[popover]")
    firefox.click(".danger")
    firefox.shows("Memory #1 is forgotten.")
    assert box.run("search", "cents", "--json").json["results"] == []
