package use

import (
	"strings"
	"testing"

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
