package use

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"protocols/dag"
	"protocols/supervisor"
	"protocols/wire"
)

const newest = supervisor.SchemaVersion

func TestAModelGoesToAnotherVersionAndBack(t *testing.T) {
	request := getXCom()
	request.PreviousIteration = wire.Some(false)
	old := must(supervisor.ToVersion(request, "2026-06-16"))
	writes(t, old.Message, `{`+xcom+`}`)
	equal(t, old.Losses, nil)

	var back supervisor.GetXCom
	equal(t, must(supervisor.FromVersion(old.Message, "2026-06-16", &back)), nil)
	equal(t, &back, getXCom())
	message, _, err := supervisor.MessageFromVersion(old.Message, "2026-06-16")
	equal[supervisor.Message](t, must(message, err), getXCom())
}

func TestARefusalHasItsPointerStepAndReason(t *testing.T) {
	binding := &supervisor.XComArgBinding{Name: "n", TaskID: "t", MapIndex: wire.Int(0)}
	refusal := as[*wire.RefusalError](t, errorOf(supervisor.ToVersion(binding, "2026-10-30")))
	equal(t, []string{refusal.Path, refusal.From, refusal.To}, []string{"/map_index", newest, "2026-12-01"})
	equal(t, strings.Contains(refusal.Reason, "Upgrade the SDK"), true)
}

func TestConvertingReportsLossesAndLeavesItsInputAlone(t *testing.T) {
	const text = `{"max_tries": 1, "arg_bindings": [{"kind": "literal", "name": "n", "kwarg": null}]}`
	message := tree(text)
	nearer := must(supervisor.Converter.ConvertType("TIRunContext", message, newest, "2026-10-30"))
	writes(t, nearer.Message, `{"max_tries": 1, "arg_bindings": [{"kind": "literal", "name": "n"}]}`)
	oldest := must(supervisor.Converter.ConvertType("TIRunContext", message, newest, "2026-06-16"))
	writes(t, oldest.Message, `{"max_tries": 1}`)
	equal(t, oldest.Losses, []wire.Loss{{Path: "/arg_bindings", From: "2026-10-30", To: "2026-06-16", Kind: wire.Dropped}})
	equal(t, message, tree(text))
}

func TestOldestVersion(t *testing.T) {
	for text, want := range map[string]string{
		`{` + xcom + `}`: "2026-06-16",
		`{` + xcom + `, "previous_iteration": true}`: "2026-10-30",
		`{"type": "TaskHandlerParseRequest"}`:        newest,
	} {
		equal(t, must(supervisor.OldestVersion(tree(text), newest)), want)
	}
	equal(t, must(dag.OldestVersion(tree(`{"dag": {"fail_fast": true}}`), "r3")), "r2")
}

func TestWhatIsUnknownIsAnErrorThatListsTheKnown(t *testing.T) {
	for _, versions := range [][2]string{{"2027", newest}, {newest, "2027"}} {
		err := errorOf(supervisor.Convert(tree(`{`+xcom+`}`), versions[0], versions[1]))
		equal(t, as[*wire.UnknownError](t, err).Known, supervisor.KnownVersions)
	}
	byTag := errorOf(supervisor.Convert(tree(`{"type": "hunter2"}`), newest, "2026-06-16"))
	byKey := errorOf(supervisor.Converter.ConvertType("Nope", nil, newest, "2026-06-16"))
	for _, err := range []error{byTag, byKey} {
		text := as[*wire.UnknownError](t, err).Error()
		equal(t, strings.Contains(text, "GetXCom") && !strings.Contains(text, "hunter2"), true)
	}
}

func TestAnInvalidMessagePassesThrough(t *testing.T) {
	for _, part := range []string{`7`, `null`, `{"arg_bindings": {}}`, `{"arg_bindings": [7, {"kind": []}]}`} {
		text := `{"type": "StartupDetails", "ti_context": ` + part + `}`
		writes(t, must(supervisor.Convert(tree(text), newest, "2026-12-01")).Message, text)
	}
}

// converting makes a converter of two versions from the upgrade of its type T.
func converting(step func(*wire.Edit)) *wire.VersionConverter {
	hops := []wire.Hop{{Convert: func(e *wire.Edit, _ string) { step(e) }}}
	return wire.NewConverter([]string{"1", "2"}, hops, hops, []wire.Lifetime{wire.Since("1", "T")})
}

func TestNoTagAndNoTypeIsAnError(t *testing.T) {
	err := as[*wire.UnknownError](t, errorOf(converting(nil).Convert(tree(`{}`), "1", "2")))
	equal(t, strings.Contains(err.Error(), "no tag, and no type"), true)
}

func TestCastsTakeNativeValues(t *testing.T) {
	gives := func(given, expected any, step func(*wire.Edit)) {
		equal(t, must(converting(step).ConvertType("T", given, "1", "2")).Message, expected)
	}
	moment, exact := time.UnixMilli(1500).In(time.FixedZone("", 3600)), json.Number("99999999999999.99")
	gives(moment, int64(1500), func(e *wire.Edit) { e.ToEpoch(1000, "no") })
	gives(moment, "1970-01-01T00:00:01.5Z", (*wire.Edit).RespellDateTime)
	gives(exact, int64(9999999999999999), func(e *wire.Edit) { e.Scale(100, 1, "no") })
	gives(exact, []any{exact}, (*wire.Edit).Wrap)
}

func TestAHookCannotAlterTheInput(t *testing.T) {
	type fields = map[string]any
	alter := func(given fields, _ func(string), _ func(string) fields) fields {
		given["a"].([]any)[0] = 2
		return given
	}
	keys, message := []string{"a"}, tree(`{"a": [1]}`)
	converter := converting(func(e *wire.Edit) { e.Hook("alter", alter, keys, keys, wire.AllOf(), "no") })
	writes(t, must(converter.ConvertType("T", message, "1", "2")).Message, `{"a": [2]}`)
	writes(t, message, `{"a": [1]}`)
}
