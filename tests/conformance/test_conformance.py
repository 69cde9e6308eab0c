"""One set of cases for all four languages. Each language is built once."""

import json
import sys
from functools import cache

import pytest
from schemaloom.base import limits
from schemaloom.convert.run import RefusedError, convert
from schemaloom.project.project import Project

from tests.conformance import applied, bundled, decimals, decoding, dialects, fuzzed, recipes, ruled
from tests.projects import replay, write
from tests.toolchains import LANGUAGES, require

SETS = (decoding, dialects, decimals, bundled, ruled, applied, recipes, fuzzed)
GROUPS = {group.__name__: group for module in SETS for group in module.GROUPS}


@cache
def cases(group):
    return list(GROUPS[group]())


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {path: content for module in SETS for path, content in module.FILES.items()}
    return write(tmp_path_factory.mktemp("conformance"), files)


@pytest.fixture(scope="module", params=LANGUAGES)
def language(request):
    require(request.param)
    return request.param


@pytest.fixture(scope="module")
def answers(language, project):
    given = iter(replay(project, language, [c.request for g in GROUPS for c in cases(g)]))
    return {group: [next(given) for _ in cases(group)] for group in GROUPS}


def assert_right(group, answers, language=None):
    pairs = zip(cases(group), answers, strict=True)
    faults = [case.fault(answer, language) for case, answer in pairs]
    assert faults
    assert not any(faults), "\n".join(filter(None, faults))


@pytest.mark.parametrize("group", GROUPS)
def test_binding(language, answers, group):
    assert_right(group, answers[group], language)


CONVERSIONS = [g.__name__ for module in (bundled, ruled, applied, recipes) for g in module.GROUPS]


@pytest.mark.parametrize("name", sorted({path.split("/")[1] for path in recipes.FILES}))
def test_a_recipe_leaves_nothing_undecided(project, name):
    assert Project(project).protocol(name).report("2").undecided() == []


@pytest.mark.parametrize("group", CONVERSIONS)
def test_plan(project, group):
    sys.setrecursionlimit(limits.RECURSION)
    loaded = Project(project)

    def answer(request):
        protocol, message = loaded.protocol(request["protocol"]), json.loads(request["json"])
        source = protocol.snapshot(request["version"])
        key = request.get("type") or source.messages[message[source.tag]]
        try:
            _, result, losses = convert(
                protocol.converter(), key, message, source.version, request["to"]
            )
        except RefusedError as error:
            return {"error": "refused", "path": error.path, "message": str(error)}
        return {"json": json.dumps(result), "losses": list(map(vars, losses))}

    assert_right(group, [answer(case.request) for case in cases(group)])
