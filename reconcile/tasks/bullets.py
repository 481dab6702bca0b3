"""The bullet points of an instruction file, as rules that make sense on their own."""

import re
from collections.abc import Iterator

from aletheia.resources.formats import front_matter, markdown_format
from aletheia.runtime import markdown

#: With all that is indented under it.
_ITEM = r"^[-*+][^\S\n]+(\S.*(?:\n++[ \t]++\S.*)*+)"
_PART = re.compile(
    rf"(?P<list>(?:{_ITEM}\n*+)++)|^(?P<level>#{{1,6}}) +(?P<heading>.*)", re.MULTILINE
)


def rules(text: str) -> Iterator[str]:
    """A list under a lead-in or a subheading is one rule with those. Other bullets stand alone."""
    text = re.sub(r"\r\n?", "\n", text)
    block = markdown_format.parse(text).get("block", "")
    if "aletheia-mem" in block[:200]:  # its block has our markers, and its headings are conditions
        for heading, section in re.findall(r"(?ms)^## ([^\n]*)(.*?)(?=^## |\Z)", block):
            condition = "" if heading.strip() == "Everywhere" else f"{heading.strip()}: "
            yield from (condition + rule for rule in rules(section))
        return
    for lead_in, items in _lists(text.replace(block, "")):
        if lead_in and items:
            yield "\n\n".join([*lead_in, "\n".join(f"- {item}" for item in items)])
        else:
            yield from items


def _lists(text: str) -> Iterator[tuple[list[str], list[str]]]:
    """What leads into each list, and its items."""
    end = front_matter.find(text).end
    code = [range(fence.start, fence.end or len(text)) for fence in markdown.fences(text, end)]
    headings: dict[int, str] = {}
    for part in _PART.finditer(text, end):
        if any(part.start() in span for span in code):
            continue
        if level := len(part["level"] or ""):
            headings = {n: h for n, h in headings.items() if n < level} | {level: part["heading"]}
        else:
            start = max([end, *(span.stop for span in code if span.start < part.start())])
            paragraph = text[start : part.start()].rstrip().rpartition("\n\n")[2]
            # The first level is the file's title.
            topic = " / ".join(heading.strip() for n, heading in headings.items() if n > 1)
            lead_in = [topic and f"## {topic}", re.sub(r"<!--.*?-->", "", paragraph).strip()]
            yield list(filter(None, lead_in)), list(_items(part["list"]))
        end = part.end()


def _items(text: str) -> Iterator[str]:
    for item in re.findall(_ITEM, text, re.MULTILINE):
        if not re.match(r"\[[ xX]\]", item):  # a task is no rule
            has_code = markdown.without_code(f"- {item}", keep_spans=True) != f"- {item}"
            is_prose = "\n\n" not in item and not has_code
            yield re.sub(
                r"\n[ \t]+(?![ \t]|[-*+] |\d+\. )", " " if is_prose else r"\g<0>", item
            ).strip()
