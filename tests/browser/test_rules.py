"""No text is lost or lands in another rule, and the page says what happened."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import click, double_click, press, tab_to
from tests.sandbox import USER_DECLARATION

RULES = "".join(f'rules.{name}.text = "Rule {name}."\n' for name in ("one", "two", "three"))


@pytest.fixture
def page(box, visit):
    box.declare("codex", RULES, user=True)
    page = visit()
    page.goto("rules")
    return page


def declared(box):
    return {name: rule["text"] for name, rule in box.data(USER_DECLARATION)["rules"].items()}


def text_of(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def test_a_rule_is_added_edited_and_removed_by_keyboard_and_shows_in_connections(box, page):
    tab_to(page, "<textarea")
    page.keyboard.type("Be brief.")
    press(page, "Add rule")
    expect(page.get_by_role("status")).to_contain_text("Added be-brief.")
    box.apply("--global")
    tab_to(page, "Be brief.")
    page.keyboard.press("End")
    page.keyboard.type(" Very.")
    press(page, ">Save<")
    press(page, ">Connections<")
    expect(page.locator("ins")).to_have_text("Be brief. Very.")
    assert "Very" not in box.read("~/.codex/AGENTS.md")
    press(page, ">Rules<")
    tab_to(page, "Remove be-brief")
    page.keyboard.press("Enter")
    press(page, "Remove the rule")
    assert list(declared(box)) == ["one", "two", "three"]


def test_back_puts_no_text_into_the_next_rule(box, page):
    text_of(page, "one").fill("Typed into one.")
    page.get_by_role("button", name="Remove one").click()
    click(page, "Remove the rule")
    page.go_back()
    expect(text_of(page, "two")).to_have_value("Rule two.")
    click(page, "Save two")
    assert declared(box) == {"two": "Rule two.", "three": "Rule three."}


def test_saving_one_rule_loses_neither_other_edits_nor_a_newer_text(box, page):
    text_of(page, "one").fill("First,\nin two lines.")
    text_of(page, "two").fill("Second.")
    text_of(page, "three").fill("Third.")
    text_of(page, "New rule").fill("Half a thought")
    click(page, "Save one")
    expect(page.get_by_role("status")).to_contain_text(["Saved one.", "two, three"])
    assert list(declared(box).values()) == ["First,\nin two lines.", "Rule two.", "Rule three."]
    expect(text_of(page, "New rule")).to_have_value("Half a thought")

    box.replace(USER_DECLARATION, "Rule two.", "Newer, from an editor.")
    box.run("rules", "remove", "three")
    click(page, "Save two")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert declared(box)["two"] == "Newer, from an editor."
    expect(page.get_by_text("Newer, from an editor.").first).to_be_visible()
    expect(text_of(page, "two")).to_have_value("Second.")
    expect(text_of(page, "New rule")).to_have_value("Half a thought\n\nThird.")
    double_click(page, "Save two")
    expect(page.get_by_role("status")).to_contain_text("Saved two.")
    assert declared(box)["two"] == "Second."


def test_a_double_click_on_the_only_row_of_page_two(box, page):
    box.declare("codex", "".join(f'rules.r{n}.text = "Rule {n}."\n' for n in range(31)), user=True)
    page.reload()
    click(page, "Next page", "link")
    page.get_by_role("button", name="Remove r30").click()
    double_click(page, "Remove the rule")
    expect(page.get_by_role("status")).to_have_text("The rule r30 has been removed.")
    expect(page.get_by_role("listitem")).to_have_count(30)
    assert len(declared(box)) == 30
