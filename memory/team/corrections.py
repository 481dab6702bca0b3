"""Telling a prompt that corrects the agent, decides something or states a preference."""

import re

_PHRASES = {
    "correction": r"(?:^|[.!?] )(?:no|nope|wrong)[,.!] (?!problem|thanks|worries|need)|\bactually\b"
    r"|that(?:'s| is) (?:wrong|not (?:right|correct|how|what))|\buse [^.!?]{1,80} instead\b"
    r"|\b(?:don't|do not|stop) (?:use|using|do|doing|add|adding)\b|\bi (?:told you|said)\b",
    "decision": r"\blet's (?:use|go with|stick)|\bfrom now on\b|\bgoing forward\b|\bwe decided\b"
    r"|\b(?:our|the) convention is\b|\bwe(?:'ll| will) use\b",
    "preference": r"\b(?:i|we) prefer\b|\b(?:never|always) use\b|\bi(?:'d| would) rather\b",
}


def kind_of(prompt: str) -> str:
    """ "" if it does none of these."""
    prose = prompt[:20_000]
    if any(sign in prose for sign in ("`", "~~~", "    ", "\t")):
        from aletheia.runtime import markdown  # most prompts need not wait for it

        prose = markdown.without_code(prose)
    words = re.sub(r"(?m)^[ \t]*>.*", " ", prose).lower().replace("\u2019", "'").split()
    text = " ".join(words) if len(words) >= 3 else ""
    return next((kind for kind, phrases in _PHRASES.items() if re.search(phrases, text)), "")
