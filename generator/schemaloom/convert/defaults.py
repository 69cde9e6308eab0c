"""The second pass: which defaults of the source must be written for the target to read them.

Each default goes through the conversion. Writing one can change what another becomes, as when a
default of `{}` holds it, so the pass repeats until nothing more is written.
"""

from dataclasses import replace

from ..ir.values import NULL, Value
from .context import Context, Default
from .pairing.fields import default_effect, filled_by_rule
from .plan import Fill, Need, SkipNull
from .run import HookError, Loss, RefusedError
from .spelling import means_the_same


def write_defaults(context: Context) -> None:
    unwritten = context.defaults
    while len(left := [d for d in unwritten if not _settle(context, d)]) < len(unwritten):
        unwritten = left
    for default in context.defaults:
        if isinstance(default.before.step, Fill) and _is_endless(context, default):
            reason = f"the default of {default.site.id} holds itself, and has changed"
            _refuse_absence(context, default, reason)


def _settle(context: Context, default: Default) -> bool:
    """Whether it now writes something."""
    source, target = default.source, default.target
    assert source.default
    effect = default_effect(context, source, target, default.site)
    try:
        outcomes = [context.run(default.function, source.default, way) for way in _ways(context)]
    except RefusedError:
        if filled := filled_by_rule(context, source.key, target, default.site, effect):
            default.after.step, default.after.effects = filled.step, filled.effects
            return _written(default)
        if source.default == NULL and not target.required and target.default is None:
            # Both say "no value", each in its own way.
            default.before.effects = (effect,)
            return False
    except (HookError, RecursionError):
        pass
    else:
        if not default.always and all(_is_read_anyway(context, default, *o) for o in outcomes):
            return False
    default.before.step = Fill(source.key, source.default, False)
    if target.required or source.default != target.default:
        detail = f"{source.default.text} is written if it is absent"
        default.before.effects = (replace(effect, detail=detail),)
    return _written(default)


def _ways(context: Context) -> list[list[str]]:
    """A field that returns makes a result depend on the versions that a message has been in."""
    passed = [context.by_age(step.old, step.new)[0].version for step in context.earlier]
    return [[], passed] if passed else [[]]


def _is_read_anyway(context: Context, default: Default, value: Value, losses: list[Loss]) -> bool:
    target = default.target
    if target.required or target.default is None or any(x.kind == "dropped" for x in losses):
        return False
    return means_the_same(context, context.target, target.type, target.default, value, default.site)


def _written(default: Default) -> bool:
    if default.source.null_is_absent:
        default.skip_null.step = SkipNull(default.source.key)
    return True


def _is_endless(context: Context, default: Default) -> bool:
    assert default.source.default
    try:
        context.run(default.function, default.source.default)
    except (RefusedError, HookError):
        return False
    except RecursionError:
        return True
    return False


def _refuse_absence(context: Context, default: Default, reason: str) -> None:
    effect = default_effect(context, default.source, default.target, default.site)
    refused = replace(effect, outcome="refused", detail=reason, options=("refuse",))
    refusal, decided = context.decide(refused, default.site.aspect("default"), absent=True)
    default.before.step, default.before.effects = Need(default.source.key, refusal), (decided,)
