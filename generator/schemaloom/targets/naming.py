"""Names in code: words and cases, and who keeps a name when two want it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count, groupby, zip_longest
from typing import Literal
from zlib import crc32

from ..base.characters import category, normalize
from ..base.findings import CommandError
from ..ir import ids
from ..ir.types import Definition, Enum

Spell = Callable[[str], str]
"""Makes a legal identifier in one language and case from any text."""

_SYMBOLS = dict(
    zip(
        " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
        "space not quote hash dollar percent and apostrophe open close star plus comma minus dot"
        " slash colon semicolon less equal greater question at bracket backslash endbracket caret"
        " underscore backtick brace bar endbrace tilde".split(),
        strict=True,
    )
)
_WORD = re.compile(
    r"[A-Z]{1,2}[a-z]+\d*(?<![A-Z]{2}s)|[A-Z]+?(?=[A-Z][a-z]{2})|[A-Z]+s?\d*|[^A-Z]+"
)


def _is_letter(char: str) -> bool:
    """Only what Unicode 3.2 had, so that every compiler and Python version agrees."""
    if char in "\u019b\u0264":  # Unicode 16 gave these two a capital.
        return False
    return char <= "\uffff" and category(char) in ("Lu", "Ll", "Lo", "Nd")


@cache
def chunks(text: str) -> tuple[str, ...]:
    """The runs of letters and digits. Text that has none is spelled out: `!=` is "not equal"."""
    if not text.isascii():
        plain = "".join(c if _is_letter(c) else " " for c in normalize("NFKC", text))
        found = plain.split()
    else:
        found = re.findall(r"[A-Za-z0-9]+", text)
    return tuple(found or spelled_out(text).split() or ["empty"])


def spelled_out(text: str) -> str:
    return "".join(c if _is_letter(c) else f" {_SYMBOLS.get(c, f'u{ord(c):x}')} " for c in text)


@cache
def words(text: str) -> tuple[str, ...]:
    """`TIRunContext` is TI, Run, Context, and `GetXCom` is Get, XCom."""
    return tuple(word for chunk in chunks(text) for word in _WORD.findall(chunk))


def snake(text: str) -> str:
    return "_".join(word.lower() for word in words(text))


def screaming(text: str) -> str:
    return "_".join(word.upper() for word in words(text))


def pascal(text: str, initialisms: Collection[str] = ()) -> str:
    """Keeps the capitals of a name that is already in this case, such as `TIRunContext`."""
    known = frozenset(initialisms)
    return "".join(
        _pascal_chunk(chunk.lower() if chunk.isupper() and chunk != text else chunk, known)
        for chunk in chunks(text)
    )


@cache
def _pascal_chunk(chunk: str, initialisms: frozenset[str]) -> str:
    parts = []
    for word in _WORD.findall(chunk):
        if word.upper() in initialisms:
            word = word.upper()
        elif word.endswith("s") and word[:-1].upper() in initialisms:
            word = word[:-1].upper() + "s"
        parts.append(word[0].upper() + word[1:])
    return "".join(parts)


def camel(text: str) -> str:
    first = words(text)[0]
    whole = pascal(text)
    return whole[: len(first)].lower() + whole[len(first) :]


@dataclass(frozen=True)
class Claim:
    """Something that needs a name. The result may depend on rivals only if names collide."""

    id: str
    text: str
    spell: Spell
    rank: int = 0
    """Between claims of the same age, the lower rank keeps the name."""
    fallbacks: tuple[str, ...] = ()
    subject: str | None = None
    """The id whose age counts, if not its own."""
    role: Literal["definition", "inline", ""] = ""
    """However old an inline type is, it leaves a definition's own name to that definition."""

    def options(self) -> Iterator[str]:
        yield self.spell(self.text)
        yield from map(self.spell, self.fallbacks)
        if " " not in self.text.strip():
            yield self.spell(spelled_out(self.text))
        if case := _case_of(self.text):
            yield self.spell(f"{self.text} {case}")
        for attempt in count():
            mark = crc32(f"{self.id} {self.text} {attempt}".encode())
            yield self.spell(f"{self.text} x{mark % 0x10000:04x}")


def _case_of(text: str) -> str | None:
    """A word that tells `userId` from `UserId`, `userid` and `USERID`."""
    if not (text.isascii() and text.isalnum() and text[0].isalpha()):
        return None
    if text.islower() or text.isupper():
        return "lower" if text.islower() else "upper"
    return "camel" if text[0].islower() else "pascal"


def definition_claim(definition: Definition, spell: Spell) -> Claim:
    own, name = definition.id, definition.name
    if own == ids.ROOT:
        return Claim(own, name, spell, 1, (f"{name} root",))
    if own.startswith("@"):
        return Claim(own, name, spell, 2, (f"{name} group",))
    # Tools for generics write both `Page<Item>` and `Page<Item[]>`, and the second gives way.
    as_list = (name.replace("[]", " list "),) if "[]" in name else ()
    if definition.key is not None:
        fallbacks = (*as_list, f"{name} type")
        return Claim(own, name, spell, 1 if as_list else 0, fallbacks, role="definition")
    others = (*as_list, *definition.other_names)
    fallbacks = (*others, f"{(name, *others)[-1]} inline")
    # A title gives way to a name that comes from an owner and a field.
    return Claim(own, name, spell, 3 if others else 2, fallbacks, role="inline")


def member_claims(owner: str, enum: Enum, spell: Spell) -> Iterator[Claim]:
    """A member is named after its label, or else its value."""
    for value, label in zip_longest(enum.values, enum.labels):
        own = ids.aspect_id(owner, str(value.data))
        text = value.data if value.kind == "string" else value.text.replace("-", "minus ")
        yield Claim(own, label or text, spell, fallbacks=(f"{label} {text}",) if label else ())


def assign(
    claims: Iterable[Claim],
    reserved: Collection[str] = (),
    first_version: Callable[[str], int] = lambda _: 0,
    overrides: Mapping[str, str] | None = None,
    fold: Callable[[str], str] = str,
) -> dict[str, str]:
    """A distinct name for each claim's id. The oldest keeps a name, so additions rename nothing.

    `fold` says which names count as the same, such as `str.lower` where names become files.
    """
    claims = list(claims)
    names = {
        claim.id: overrides[claim.id] for claim in claims if overrides and claim.id in overrides
    }
    taken = set(map(fold, reserved))
    for subject, name in names.items():
        if fold(name) in taken:
            raise CommandError(f"the settings name {subject} {name!r}, but that name is taken")
        taken.add(fold(name))
    rest = [claim for claim in claims if claim.id not in names]
    wanted = {claim.id: claim.spell(claim.text) for claim in rest}
    if len({fold(name) for name in wanted.values()} - taken) == len(rest):
        return names | wanted

    def precedence(claim: Claim) -> tuple[int, int]:
        return first_version(claim.subject or claim.id), claim.rank

    promised = {fold(wanted[claim.id]) for claim in rest if claim.role == "definition"}
    for _, peers in groupby(sorted(rest, key=precedence), precedence):
        names |= _settle(list(peers), taken, promised, fold)
    return names


def _settle(
    peers: list[Claim], taken: set[str], promised: set[str], fold: Callable[[str], str]
) -> dict[str, str]:
    """Names for claims of one age and rank. A name that several of them want goes to none.

    Code may already use that name for one of them, and nothing says for which.
    """
    names = {}

    def allowed(claim: Claim) -> Iterator[str]:
        return (n for n in claim.options() if claim.role != "inline" or fold(n) not in promised)

    options = {claim.id: allowed(claim) for claim in peers}
    while options:
        wishes = {
            subject: next(name for name in rest if fold(name) not in taken)
            for subject, rest in options.items()
        }
        rivals = Counter(map(fold, wishes.values()))
        taken.update(rivals)
        for subject, name in wishes.items():
            if rivals[fold(name)] == 1:
                names[subject] = name
                del options[subject]
    return names
