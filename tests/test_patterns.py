"""Translated patterns, run by the real engines and compared with node on the original."""

import json
import random
import re
import subprocess

import pytest
import regex
from schemaloom.patterns import PatternError, Translation, search, translate, validate
from schemaloom.patterns.properties import CATEGORIES, SCRIPTS

from tests.toolchains import require

# Only characters whose properties are the same in every engine's Unicode version.
TEXTS = [
    *"abzAZ_09-.,:&|~^$[]{}\\/ #\0\b\t\n\v\f\r\x1c\x85\xa0\u180e\u2003\u2028\ufeff\ufffd\uffff",
    *"éÉǅπж中٣€😀😁𝒳𐌀\u0301\u0378\ue000",
    *["", "aa", "ab", "ba", "abc", "aba", "abab", "aab", "a\n", "\na", "a b", "aéb", "a-b", "aa1"],
    *["a😀", "😀a", "a😀b", "😀😀", "a𝒳b", "tmp", "tmpa", "'a'", "'a", "a{", "a{,2}", "a]", "12"],
    *["a" * 1001, "ab" * 600],
]
STRICT = r"""
    a ^a a$ ^$ ^.$ ^..$ .+ a|b| (?:) () ^(a|ab)(c|)$ ^a*?$ ^a{2}$ ^a{1,2}b ^a{2,}$ a{0}b a{1}?b
    \d \D \w \W \s \S [\d] [^\d] [\Da] [^\Wa] [\sa] [^\sa] [\Sa] [^\S\n] [\s\S] [^\s\S]
    \b \B a\b \ba a\B ^\B$ \b(?=.) \B(?!x) [\b] [] [^] ^[]*$ ^[^]{2}$ [^a]|[^b]
    \cJ \cj \0 \x41 \t|\v|\f \u00e9 é \u2028 \uffff a\uffff \uD83D\uDE00 \u{1F600} \u{0000061}
    \uD83D \uDE00 ^[\uD83D]$ \u{D83D}\u{DE00} [\uDC00-\uDFFF] [\0-\uffff] [^\0-\uffff]
    ^😀+$ [😀-😁] [^😀] [\uD83D\uDE00-\uD83D\uDE01] a😀(?=b) ^[^\uD800-\uDFFF]*$
    [[] [[a] [a&&b] [&&] [a||b] [~~] [+--] [--/] [--/](?!x) [+--](?!x) [a\-z] [a-] [-a] [\^a]
    [a^] [\]] [\\] [a-c-e] [[:a:] [a-z-[] \/ \$ \. \{ # -
    ^(?!tmp)[a-z]+$ (?=a)ab (?<=a)b (?<!a)b (?<=^|a)b (?<=a{1,2})b (?<=a|bc). (?<=(?:ab){2})
    (?<=^.)a (?<=\u{1F600})b (?<=\p{L})b (?<!^)(?!$)(?<!a)(?!b) (?<=\ba)b (?<=a(?=b+))
    (a)\1 (.)\1 (a)\1\x31 (?<x>a)b\k<x> (?<é$>a) ^(')?a\1$ ^(?:(a)|b)\1$ \1(a) (a\1) (a)|\1b
    ^(?:(.)\1)+$ ^(?=(a+))\1b (?!(a))\1b ^(a){0}\1b ^(a*)b\1{2}$ ^(a)?b\1*$
    ^(a?^)(?:b*?\B\1*?){0,2}$ (?<=(?:\b.){0,2})b
    ^a{1001}$ ^a{0,1000}$ ^(?:(?:ab){30}){20}$ ^(?:ab{0,40}){1,40}\b ^.{0,2147483646}$
    ^\p{Letter}+$ \P{L} [^\p{L}] [^\P{L}] [\p{L}\d] [\P{L}\p{Lu}] [\P{L}\p{Lu}](?!x) \p{gc=Nd}
    [^\P{L}a](?!x) (?:\P{L}|\p{Lu})(?!x) [\p{L}\P{L}] [^\p{L}\P{L}] \p{L}\b \p{sc=Grek} \P{sc=Han}
    \p{Any} \P{Any} \p{ASCII} \P{ASCII} \p{AHex} \p{White_Space} \p{Assigned} [^\p{C}] [\P{C}\n]
""".split()  # noqa: SIM905
# Spellings that unicode mode rejects, each with the strict spelling of the same thing.
LENIENT = {
    r"a\-b": "a-b",
    r"\_|\:|\#|\ |\é": "_|:|#| |é",
    r"[\_\:]": "[_:]",
    "a{": r"a\{",
    "a{,2}": r"a\{,2\}",
    "}|a]": r"\}|a\]",
    r"^[\w-.]+$": r"^[\w\-.]+$",
    r"[,-\d]": r"[,\-\d]",
    "[[:a:]]": r"[\[:a]\]",
}
ATOMS = r"""a a b b . \d \w \W \s \S [ab] [^a] [^b] [^\s] [] [^] é \u{1F600} [^\u{1F600}] \n
    \p{L} \P{Ll} [\P{L}a] \1 \1 \2""".split()  # noqa: SIM905

ORACLE = """
const { patterns, texts } = JSON.parse(require("fs").readFileSync(0, "utf8"));
for (const pattern of patterns) {
  // V8's own search also starts inside surrogate pairs, which ECMA-262 does not.
  const expression = new RegExp(`^[^]*?(?:${pattern})`, "u");
  console.log(texts.map((text) => +expression.test(text)).join(""));
}
"""
JAVASCRIPT = """
const { patterns, texts } = JSON.parse(require("fs").readFileSync(0, "utf8"));
for (const { source } of patterns) {
  const expression = new RegExp(source, "u");
  console.log(texts.map((text) => +expression.test(text)).join(""));
}
"""
GO_MOD = "module patterns\n\ngo 1.21\n\nrequire github.com/dlclark/regexp2 v1.11.5\n"
GO = """package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/dlclark/regexp2"
)

func main() {
	var input struct {
		Patterns []struct {
			Source   string
			Extended bool
		}
		Texts []string
	}
	if err := json.NewDecoder(os.Stdin).Decode(&input); err != nil {
		panic(err)
	}
	for _, pattern := range input.Patterns {
		var matches func(string) bool
		if pattern.Extended {
			expression := regexp2.MustCompile(pattern.Source, regexp2.None)
			expression.MatchTimeout = time.Second
			matches = func(text string) bool {
				found, err := expression.MatchString(text)
				if err != nil {
					panic(pattern.Source + ": " + err.Error())
				}
				return found
			}
		} else {
			matches = regexp.MustCompile(pattern.Source).MatchString
		}
		row := ""
		for _, text := range input.Texts {
			row += map[bool]string{false: "0", true: "1"}[matches(text)]
		}
		fmt.Println(row)
	}
}
"""
JAVA = """
import java.util.*;
import java.util.regex.Pattern;

public class Main {
    static String decode(String codes) {
        StringBuilder text = new StringBuilder();
        for (Scanner in = new Scanner(codes); in.hasNextInt(); ) text.appendCodePoint(in.nextInt());
        return text.toString();
    }

    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        List<String> texts = new ArrayList<>();
        for (int n = Integer.parseInt(in.nextLine()); n > 0; n--) texts.add(decode(in.nextLine()));
        while (in.hasNextLine()) {
            Pattern pattern = Pattern.compile(decode(in.nextLine()));
            StringBuilder row = new StringBuilder();
            for (String text : texts) row.append(pattern.matcher(text).find() ? 1 : 0);
            System.out.println(row);
        }
    }
}
"""


def run(command, stdin, cwd=None):
    require(command[0])
    done = subprocess.run(
        command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def as_json(patterns, texts):
    return json.dumps({"patterns": patterns, "texts": texts}, default=vars)


def run_python(translations, texts, folder):
    compiled = [(regex if t.extended else re).compile(t.source) for t in translations]
    return ["".join("1" if c.search(text) else "0" for text in texts) for c in compiled]


def run_javascript(translations, texts, folder):
    return run(["node", "-e", JAVASCRIPT], as_json(translations, texts))


def run_go(translations, texts, folder):
    (folder / "go.mod").write_text(GO_MOD)
    (folder / "main.go").write_text(GO)
    return run(["go", "run", "-mod=mod", "."], as_json(translations, texts), folder)


def run_java(translations, texts, folder):
    (folder / "Main.java").write_text(JAVA)
    strings = texts + [translation.source for translation in translations]
    lines = [str(len(texts)), *(" ".join(str(ord(c)) for c in string) for string in strings)]
    return run(["java", "Main.java"], "\n".join(lines) + "\n", folder)


ENGINES = {"python": run_python, "go": run_go, "javascript": run_javascript, "java": run_java}


def random_pattern(rng, depth=0):
    def term():
        roll = rng.random()
        if roll < 0.12:
            return rng.choice(["^", "$", r"\b", r"\B"])
        if roll < 0.22 and depth < 2:
            opener = rng.choice(["(?=", "(?!", "(?<=", "(?<!"])
            return f"{opener}{random_pattern(rng, depth + 1)})"
        atom = rng.choice(ATOMS)
        if roll < 0.45 and depth < 2:
            atom = f"{rng.choice(['(', '(', '(?:'])}{random_pattern(rng, depth + 1)})"
        return atom + rng.choice([""] * 8 + ["*", "+", "?", "?", "*?", "{2}", "{0,2}", "{1,2}?"])

    options = rng.choice([1, 1, 1, 2])
    return "|".join("".join(term() for _ in range(rng.randint(1, 3))) for _ in range(options))


def random_patterns(rng, count):
    found = []
    while len(found) < count:
        pattern = rng.choice(["{}", "^(?:{})$"]).format(random_pattern(rng))
        try:
            validate(pattern)
        except PatternError:
            continue
        found.append(pattern)
    return found


def random_texts(rng, count):
    return ["".join(rng.choices("aaabbb1 \né😀", k=rng.randint(1, 5))) for _ in range(count)]


def expectations(patterns, texts):
    rows = run(["node", "-e", ORACLE], as_json([LENIENT.get(p, p) for p in patterns], texts))
    return dict(zip(patterns, rows, strict=True))


def mismatches(dialect, expected, texts, folder):
    translations = [translate(pattern, dialect) for pattern in expected]
    rows = ENGINES[dialect](translations, texts, folder)
    return [
        (pattern, translation.source, [t for i, t in enumerate(texts) if row[i] != want[i]][:3])
        for (pattern, want), translation, row in zip(
            expected.items(), translations, rows, strict=True
        )
        if row != want
    ]


@pytest.fixture(scope="module")
def table():
    rng = random.Random(1)
    names = [*CATEGORIES, *(f"Script={name}" for name in SCRIPTS)]
    # The lookahead sends each name to Go's second engine too.
    properties = [rf"^\p{{{name}}}{tail}" for name in names for tail in ("", "(?!x)")]
    deepest = "(?:a|" * 50 + "b" + ")?" * 50
    patterns = [*STRICT, *LENIENT, *properties, "", deepest]
    return patterns, random_patterns(rng, 500), random_texts(rng, 60)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("dialect", ENGINES)
def test_engine_agrees_with_node(dialect, table, tmp_path):
    written, generated, texts = table
    assert mismatches(dialect, expectations(written, TEXTS), TEXTS, tmp_path) == []
    assert mismatches(dialect, expectations(generated, texts), texts, tmp_path) == []


def test_search_has_ecma_semantics():
    assert search("b", "abc")
    assert search(r"^\p{Letter}+$", "πж")
    assert not search("^a$", "a\n")
    assert not search(r"\d", "٣")


@pytest.mark.parametrize("dialect", ENGINES)
@pytest.mark.parametrize("pattern", ["^x-", r"^(ab|c)+[a-z0-9_.-]{2,5}\.json", "^á[^,]*?"])
def test_simple_patterns_keep_their_spelling(pattern, dialect):
    assert translate(pattern, dialect) == Translation(pattern, extended=False)


@pytest.mark.parametrize(
    ("pattern", "dialects"),
    [
        (r"^\w+\b\s.$", []),
        (r"\p{L}", ["python"]),
        ("(?<=a|bc)d", ["python", "go"]),
        ("(?<=a|b)d", ["go"]),
        (r"(a)\1", ["go"]),
        ("a{1000}", []),
        ("a{1001}", ["go"]),
        ("(a{40}){40}", ["go"]),
    ],
)
def test_extended_only_when_needed(pattern, dialects):
    assert [dialect for dialect in ENGINES if translate(pattern, dialect).extended] == dialects


@pytest.mark.parametrize(
    ("pattern", "character", "problem"),
    [
        ("a(b", 2, "never closed"),
        ("a[b-", 2, "never closed"),
        ("a)", 2, "closes no group"),
        ("a++", 3, "nothing to repeat"),
        ("^*", 2, "cannot be repeated"),
        ("a{2,1}", 2, "out of order"),
        ("[z-a]", 2, "out of order"),
        ("a\\", 2, "ends in a backslash"),
        (r"a\Z", 2, "write `$`"),
        (r"\01", 1, "octal"),
        (r"\u12", 1, "malformed"),
        (r"\u{110000}", 1, "past U+10FFFF"),
        ("a(?i)a", 2, "inline flags"),
        (r"(?i)(a)\1", 8, "backreference"),
        ("(?<x>a)(?<x>b)", 8, "two groups"),
        (r"(a)\2", 4, "no group `2`"),
        (r"\p{Greek}", 1, "Script=Greek"),
        (r"\p{Emoji}", 1, "not portable"),
        (r"[\p{C}a]", 1, "share a class"),
        ("(?<=a+)b", 1, "maximum length"),
        ("(?<=(a|bc){2})", 11, "alternatives"),
        (r"(a)(?<=\1)", 8, "inside a lookbehind"),
        (r"(?<=(a))\1", 9, "into a lookbehind"),
        (r"(a|b)+\1", 7, "has ended"),
        (r"(?:(a)?\1)+", 8, "optional group"),
        ("(^|a){2}", 6, "minimum count"),
        ("(a{1000}){1000}", 10, "required repeats"),
        pytest.param("a{" + "9" * 5000 + "}", 2, "numbers past", id="huge count"),
        pytest.param("(" * 5000, 51, "nest more than 50", id="deep groups"),
    ],
)
def test_declined_patterns_say_where_and_why(pattern, character, problem):
    with pytest.raises(PatternError, match=f"at character {character} .*{re.escape(problem)}"):
        validate(pattern)
