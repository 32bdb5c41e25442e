"""Prints the API reference from the public headers: python3 docs/api.py >docs/api.md"""

import re
from collections.abc import Iterator
from pathlib import Path

HEADERS = Path(__file__).resolve().parent.parent / "include" / "billiard"
ORDER = """status body polytope shapes combine oracle rays law exact chain density gaussian sampler
diagnostics measure""".split()

# A comment at the margin with the declaration under it, or constants with comments beside them.
ITEM = re.compile(
    r"^/\*\*(?![ ]@)(?P<comment>(?:(?!\*/).)*)\*/\n(?P<code>(?:[^\n]+\n)+)"
    r"|^(?P<constants>(?:\#define[^\n]*/\*\*<[^\n]*\n)+)",
    re.MULTILINE | re.DOTALL,
)


def prose(comment: str) -> str:
    text = re.sub(r"^ \* ?", "", comment, flags=re.MULTILINE).strip()
    return re.sub(r"\b(billiard_\w+)\(\)", r"[`\1`](#\1)", text)


def introduction(source: str) -> str:
    return prose(source[len("/** @file"):source.index("*/")])


def listing(code: str) -> str:
    if code.startswith("BILLIARD_API "):
        code = code.removeprefix("BILLIARD_API ").replace("\n" + " " * len("BILLIARD_API "), "\n")
    return "```c\n" + code.replace("/**<", "/*") + "```"


def declared_name(code: str) -> str:
    found = re.search(r"(billiard_\w+)\)?\(|(?:enum|struct|#define) (\w+)", code)
    if found is None:
        raise ValueError(f"no name in: {code}")
    return found[1] or found[2]


def section(name: str) -> Iterator[str]:
    source = (HEADERS / f"{name}.h").read_text(encoding="utf-8")
    yield f"## {name}.h"
    yield introduction(source)
    for item in ITEM.finditer(source):
        if item["constants"]:
            yield listing(item["constants"])
        else:
            yield f"### {declared_name(item['code'])}"
            yield listing(item["code"])
            yield prose(item["comment"])


def page() -> Iterator[str]:
    names = ORDER + sorted({path.stem for path in HEADERS.glob("*.h")} - {"billiard", *ORDER})
    yield "# API reference"
    yield "<!-- Generated from the headers by docs/api.py. Edit the headers. -->"
    yield introduction((HEADERS / "billiard.h").read_text(encoding="utf-8"))
    yield "`<billiard/billiard.h>` includes all of:\n" + ",\n".join(
        f"[{name}.h](#{name}h)" for name in names
    ) + "."
    for name in names:
        yield from section(name)


if __name__ == "__main__":
    print("\n\n".join(page()))
