"""Searching in any script and page by page, and what a new session is told."""

import json
import re

import pytest

from aletheia.memory import database
from aletheia.memory.store import opened

TEXTS = [
    "数据库连接超时需要重试三次",
    "データベースの接続がタイムアウトしました",
    "데이터베이스 연결이 끊어졌습니다",
    "การเชื่อมต่อฐานข้อมูลหมดเวลา",
    "用Redis缓存v2订单, then ship releases",
]


def test_scripts_without_spaces(box, found):
    for text in TEXTS:
        box.run("save", text)
    queries = [
        ["超时", "超", "重试三次", "为什么连接会超时", "次"],
        ["接続", "タイムアウト", "ﾀｲﾑｱｳﾄ"],
        ["연결", "연결을", "베이스", "\u110b\u1167\u11ab\u1100\u1167\u11af"],
        ["ฐานข้อมูล", "เวลา", "เชื่อมต่อ"],
        ["redis", "缓存", "Redis缓存", "the 订单", "v2", "release"],
    ]
    for text, asked in zip(TEXTS, queries, strict=True):
        assert [query for query in asked if [m["text"] for m in found(query)] != [text]] == []
    assert [query for query in ("时超", "失败", "ข่อ", "แมว", "서버") if found(query)] == []


def test_a_sign_that_is_a_character_of_its_own_ends_no_word(box, found):
    texts = {"İstanbul": "İstanbul", "re\u0301sume\u0301": "my résumé", "कनेक्शन": "कनेक्शन टूट गया"}
    for text in texts.values():
        box.run("save", text)
    assert {query: found(query)[0]["text"] for query in texts} == texts
    assert found("किताब") == []


def test_prompts_and_digests_in_such_a_script(box, send, found):
    send("UserPromptSubmit", prompt=TEXTS[0])
    send("Stop")
    box.run("compress")
    send("Stop", last_assistant_message=TEXTS[1])
    box.run("compress")
    assert sorted(m["kind"] for m in found("超时")) == ["digest", "prompt"]
    assert sorted(m["kind"] for m in found("接続")) == ["digest", "summary"]


def test_each_match_comes_once_while_hooks_write(box, send):
    for number in range(100):
        send("UserPromptSubmit", prompt=f"quokka {'wombat ' * (number % 7)}{number}")
    seen, after = [], []
    while True:
        page = box.run("search", "quokka wombat", "--json", *after).json
        seen += [memory["id"] for memory in page["results"]]
        if not page["next"]:
            break
        after = ["--after", page["next"]]
        send("UserPromptSubmit", prompt=f"wombat {len(seen)} " + "other " * 300)
        box.run("forget", seen[-1])
    assert sorted(seen) == list(range(1, 101))
    for query, key in (("other", after[1]), ("quokka", "../memory.db"), ("quokka", "1.5_3")):
        assert "first page" in box.run("search", query, "--after", key, status=2).err


@pytest.mark.parametrize(("with_both", "with_one"), [(1499, ["quokka"]), (1500, [])])
def test_matches_of_both_words_can_use_up_a_search(tmp_path, with_both, with_one):
    with opened(str(tmp_path), create=True) as store:
        with database.writing(store.db):
            note = {"project": 1, "host": "cli", "kind": "note", "type": "note", "at": 0}
            for text in ["quokka wombat"] * with_both + ["wombat"] * 200 + ["quokka"]:
                database.insert(store.db, note | {"title": text, "text": text})
        texts = [memory.text for memory in store.search("quokka wombat", limit=2000).items]
    assert sorted(texts) == with_one + ["quokka wombat"] * with_both


def test_the_user_and_the_model_are_told_which_pins_do_not_fit(box, send):
    box.run("save", "An older note " + "long " * 150)
    warnings = [box.run("save", "--pin", f"Pin {n} " + "long " * 150).err for n in range(9)]
    assert set(warnings) == {""}
    assert "do not fit: #1." in box.run("save", "--pin", "An older note " + "long " * 150).err
    assert box.run("context", "--json").json["pins_left_out"] == [1]
    reply = json.loads(send("SessionStart"))
    assert "do not fit: #1." in reply["systemMessage"]
    assert "did not fit: #1." in reply["hookSpecificOutput"]["additionalContext"]


def test_every_short_pin_is_shown_or_named(box):
    for number in range(90):
        box.run("save", "--pin", f"Pin {number} " + "word " * 10)
    text = box.run("context", "--json").json["context"]
    assert "did not fit" in text
    assert len(text) <= 6000
    assert sorted(map(int, re.findall(r"#(\d+)", text))) == list(range(1, 91))


@pytest.mark.parametrize("step", [None, [], ["--prune", "0"]])
def test_each_outcome_stands_with_its_request(box, send, found, step):
    for number in range(3):
        send("UserPromptSubmit", prompt=f"Q{number}")
        send("Stop", last_assistant_message=f"A{number}")
        if step is not None:
            box.run("compress", *step)
    told = re.findall(r"[QA]\d", box.run("context").out)
    assert " ".join(told) == ("Q0 Q2 A2" if step is None else "Q0 A0 Q1 A1 Q2 A2")
    send("Stop", last_assistant_message="The build is done.")
    box.run("compress")
    assert found("--kind", "digest")[0]["text"].endswith(
        "Asked: Q1\nOutcome: A1\nAsked: Q2\nOutcome: A2\nLater: The build is done."
    )


def test_a_long_session_is_told_by_its_ends(box, send):
    for number in range(30):
        send("UserPromptSubmit", prompt=f"Q{number} " + "why " * 80)
        send("Stop", last_assistant_message=f"A{number} " + "so " * 300)
    send("PostToolUseFailure", tool_name="Bash", tool_input={"command": "make"}, error="no")
    box.run("compress")
    told = box.run("context").out
    assert re.findall(r"[QA]\d+", told) == ["Q0", "A0", "Q29", "A29"]
    assert "Failed: make" in told


def test_a_resumed_session_is_the_most_recent(box, send):
    for session in (*range(7), 0):
        send("UserPromptSubmit", prompt=f"Q{session}", session_id=f"s{session}", prompt_id="")
    send("Stop", last_assistant_message="Back again.", session_id="s0")
    assert re.findall(r"Q\d", box.run("context").out) == ["Q0", "Q6", "Q5", "Q4", "Q3"]
