package use

import (
	"encoding/json"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"protocols/dag"
	"protocols/shapes"
	"protocols/supervisor"
	"protocols/wire"
	"protocols/wire/msgpack"
)

const xcom = `"type": "GetXCom", "key": "k", "dag_id": "d", "run_id": "r", "task_id": "t"`

func getXCom() *supervisor.GetXCom {
	return &supervisor.GetXCom{Key: "k", DagID: "d", RunID: "r", TaskID: "t"}
}

func TestOnlyWhatIsSetIsWritten(t *testing.T) {
	request := getXCom()
	writes(t, request, `{`+xcom+`}`)
	request.MapIndex, request.IncludePriorDates = wire.Int(0), wire.Some(false)
	writes(t, *request, `{`+xcom+`, "map_index": 0, "include_prior_dates": false}`)
	request.MapIndex, request.IncludePriorDates = wire.Null[int64](), wire.Opt[bool]{}
	writes(t, request, `{`+xcom+`, "map_index": null}`)
	writes(t, dag.Operator{TaskID: "t", Retries: wire.Int(0)}, `{"task_id": "t", "retries": 0}`)
}

func TestEmptyListsAndRequiredNullsAreWritten(t *testing.T) {
	done := supervisor.SucceedTask{
		EndDate:     time.Date(2027, 3, 1, 8, 0, 0, 5000, time.FixedZone("", -90*60)),
		TaskOutlets: wire.Some([]*supervisor.AssetProfile{}),
	}
	writes(t, done, `{"type": "SucceedTask", "state": "success", "task_outlets": [],
		"end_date": "2027-03-01T08:00:00.000005-01:30"}`)
	writes(t, supervisor.VariableKeysResult{}, `{"type": "VariableKeysResult", "keys": [], "total_entries": 0}`)
	writes(t, supervisor.TaskHandlerParam{}, `{"name": null}`)
}

func TestTaskHandlersAreATypedMapOfLists(t *testing.T) {
	named := supervisor.TaskHandlerDeclarationBindingNamed
	reply := supervisor.TaskHandlerParsingResult{
		Fileloc: "f",
		TaskHandlers: map[string][]*supervisor.TaskHandlerDeclaration{"sales": {
			{TaskID: "a", Binding: named},
			{TaskID: "b", Binding: named, Params: wire.Some([]*supervisor.TaskHandlerParam{})},
		}},
	}
	writes(t, reply, `{"type": "TaskHandlerParsingResult", "fileloc": "f", "task_handlers": {"sales": [
		{"task_id": "a", "binding": "named", "params": null},
		{"task_id": "b", "binding": "named", "params": []}]}}`)
}

func TestEncodingChecksTheModel(t *testing.T) {
	for path, model := range map[string]any{
		"/binding":  &supervisor.TaskHandlerDeclaration{},
		"/ti":       &supervisor.StartupDetails{},
		"/parts/0":  &supervisor.TupleArgBinding{Parts: []supervisor.ArgPart{nil}},
		"/password": &shapes.Login{Password: "too long"},
		"/top":      &shapes.Box{Above: wire.Null[int64]()},
		"/key":      &supervisor.GetVariable{Key: "\xff"},
		"/value/0":  &supervisor.XComResult{Value: []float64{math.NaN()}},
		"/type":     &supervisor.GetVariable{AdditionalProperties: map[string]any{"type": "x"}},
	} {
		fails(t, errorOf(json.Marshal(model)), wire.Invalid, path)
		fails(t, errorOf(msgpack.ToMsgpack(model)), wire.Invalid, path)
	}
}

func TestUnmarshalReplacesAllThatTheModelHeld(t *testing.T) {
	var request supervisor.GetXCom
	equal(t, json.Unmarshal([]byte(`{`+xcom+`, "map_index": 3.0, "KEY": 18446744073709551615}`), &request), nil)
	equal(t, request.MapIndex, wire.Int(3))
	equal(t, request.AdditionalProperties, map[string]any{"KEY": uint64(math.MaxUint64)})
	equal(t, json.Unmarshal([]byte(`{`+xcom+`}`), &request), nil)
	equal(t, &request, getXCom())
}

func TestAnIntegerSpelledAsAFractionIsNeverRounded(t *testing.T) {
	var box shapes.Box
	equal(t, wire.FromJSON([]byte(`{"top": 9007199254740991.0}`), &box), nil)
	equal(t, box.Above, wire.Int(1<<53-1))
	for _, number := range []string{"9007199254740992.0", "9007199254740993.0", "-9007199254740993e0"} {
		fails(t, wire.FromJSON([]byte(`{"top": `+number+`}`), &box), wire.OutOfRange, "/top")
	}
}

func TestModelsWorkInsideOtherStructs(t *testing.T) {
	var envelope struct {
		Body  supervisor.XComResult `json:"body"`
		Extra wire.Opt[any]         `json:"extra,omitzero"`
		Count wire.Opt[int64]       `json:"count,omitzero"`
	}
	const text = `{"body": {"type": "XComResult", "key": "k", "value": 9007199254740993}, "extra": 9007199254740993}`
	equal(t, json.Unmarshal([]byte(text), &envelope), nil)
	writes(t, envelope, text)
}

func TestAModelSharesNothingWithItsTree(t *testing.T) {
	items := []any{"a"}
	var result supervisor.XComResult
	equal(t, wire.FromTree(map[string]any{"key": "k", "value": items}, &result), nil)
	items[0] = "b"
	equal[any](t, result.Value, []any{"a"})
}

func TestAFreeFormValueTakesGoValuesAndModels(t *testing.T) {
	value := []any{[]string{"a"}, map[string]uint8{"b": 1}, wire.UUID{15: 1}, shapes.Box{}, &shapes.Box{}}
	writes(t, supervisor.LiteralValue{Value: wire.Some[any](value)},
		`{"kind": "literal", "value": [["a"], {"b": 1}, "00000000-0000-0000-0000-000000000001", {}, {}]}`)
}

func TestASwitchReachesEachBindingKind(t *testing.T) {
	for _, text := range []string{
		`{"kind": "literal", "name": "n"}`,
		`{"kind": "xcom", "name": "n", "task_id": "t"}`,
		`{"kind": "sequence", "name": "n", "task_id": "t"}`,
		`{"kind": "tuple", "name": "n", "parts": []}`,
	} {
		var kind any
		switch must(supervisor.UnmarshalTaskArgBinding([]byte(text))).(type) {
		case *supervisor.LiteralArgBinding:
			kind = supervisor.LiteralArgBindingKind
		case *supervisor.XComArgBinding:
			kind = supervisor.XComArgBindingKind
		case *supervisor.XComSequenceArgBinding:
			kind = supervisor.XComSequenceArgBindingKind
		case *supervisor.TupleArgBinding:
			kind = supervisor.TupleArgBindingKind
		}
		equal(t, kind, tree(text).(map[string]any)["kind"])
	}
}

func TestAGroupTakesOnlyItsOwnMessages(t *testing.T) {
	message := tree(`{` + xcom + `}`)
	equal[supervisor.Message](t, must(supervisor.DecodeMessage(message)), getXCom())
	equal[supervisor.ToSupervisorMessage](t, must(supervisor.DecodeToSupervisorMessage(message)), getXCom())
	fails(t, errorOf(supervisor.DecodeToRuntimeMessage(message)), wire.Invalid, "/type")
}

func TestMessagePackTimestampsAreReadAsUTC(t *testing.T) {
	for stamp, want := range map[string]time.Time{
		"\xd6\xff\x00\x00\x00\x3c":                                     time.Unix(60, 0),
		"\xd7\xff\x00\x00\x00\x14\x00\x00\x00\x3c":                     time.Unix(60, 5),
		"\xc7\x0c\xff\x00\x00\x00\x05\xff\xff\xff\xff\xff\xff\xff\xff": time.Unix(-1, 5),
	} {
		var retry, again supervisor.RetryTask
		equal(t, msgpack.FromMsgpack([]byte("\x81\xa8end_date"+stamp), &retry), nil)
		equal(t, retry.EndDate, want.UTC())
		equal(t, msgpack.FromMsgpack(must(msgpack.ToMsgpack(&retry)), &again), nil)
		equal(t, again, retry)
	}
}

func TestAFrameCanHoldAModel(t *testing.T) {
	frame := must(msgpack.ParseMsgpack(must(msgpack.ToMsgpack([]any{7, getXCom()})))).([]any)
	equal[any](t, frame[0], int64(7))
	equal[supervisor.Message](t, must(supervisor.DecodeMessage(frame[1])), getXCom())
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"P400DT90.5S": 400*24*time.Hour + 90500*time.Millisecond,
		"-PT90S":      -90 * time.Second,
		"P1W":         7 * 24 * time.Hour,
		"PT0S":        0,
	} {
		equal(t, must(wire.ParseDuration(text)), want)
		equal(t, must(wire.ParseDuration(wire.FormatDuration(want))), want)
	}
	for _, text := range []string{"P", "PT", "P1DT", "P1M", "P1Y", "90s"} {
		fails(t, errorOf(wire.ParseDuration(text)), wire.Invalid, "")
	}
	fails(t, errorOf(wire.ParseDuration("P999999D")), wire.OutOfRange, "")
}

func TestEffectiveValues(t *testing.T) {
	var unset shapes.Defaults
	equal(t, unset.MarginOrDefault(), &shapes.Box{Above: wire.Int(4)})
	equal(t, unset.SinceOrDefault(), time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC))
	equal(t, unset.UntilOrDefault(), wire.Some(unset.SinceOrDefault()))
	equal(t, unset.MostOrDefault(), math.MaxUint64)
	equal(t, unset.LeastOrDefault(), math.MinInt64)
	equal(t, unset.RatioOrDefault(), 1e300)
	equal(t, unset.SignOrDefault(), shapes.SignMinus1)
	equal(t, unset.NoteOrDefault(), wire.Some("none"))
	equal(t, unset.FreeOrDefault(), wire.Some[any](map[string]any{"a": []any{int64(1), nil}}))
	equal[shapes.DefaultsEither](t, unset.EitherOrDefault(), &shapes.DefaultsEitherString{Value: "x"})
	writes(t, unset, `{}`)

	set := shapes.Defaults{
		Least: wire.Int(0), Most: wire.Some[uint64](0), Note: wire.Null[string](), Until: wire.Null[time.Time](),
	}
	equal(t, set.MostOrDefault(), 0)
	equal(t, set.UntilOrDefault().IsNull(), true)
	equal(t, set.LeastOrDefault(), 0)
	equal(t, set.NoteOrDefault().IsNull(), true)
}

func TestLayeredDefaults(t *testing.T) {
	site := map[string]any{"retries": 3, "queue": "celery_q"}
	unset := &dag.Operator{TaskID: "t"}
	resolved := must(wire.Resolve(unset, site))
	equal(t, resolved.Retries, wire.Int(3))
	equal(t, resolved.Queue, wire.Some("celery_q"))
	equal(t, resolved.Pool, wire.Some("default_pool"))
	equal(t, unset.Retries.IsSet(), false)

	own := &dag.Operator{TaskID: "t", Retries: wire.Int(0), Queue: wire.Some("default")}
	resolved = must(wire.Resolve(own, site))
	equal(t, resolved.Retries, wire.Int(0))
	equal(t, resolved.Queue, wire.Some("default"))

	null := &shapes.Defaults{Note: wire.Null[string]()}
	equal(t, must(wire.Resolve(null, map[string]any{"note": "site"})).Note.IsNull(), true)
	fails(t, errorOf(wire.Resolve(unset, map[string]any{"retries": "3"})), wire.Invalid, "/retries")
}

func TestFieldTables(t *testing.T) {
	row := func(key string) int {
		return slices.IndexFunc(dag.OperatorFields, func(f wire.FieldInfo) bool { return f.Key == key })
	}
	equal(t, dag.OperatorFields[row("task_id")], wire.FieldInfo{Key: "task_id", Name: "TaskID", Type: "string", Required: true})
	equal(t, dag.OperatorFields[row("retries")], wire.FieldInfo{Key: "retries", Name: "Retries", Type: "int64", Default: wire.Some[any](int64(0))})
	equal(t, row("_arg_bindings"), -1)
}

func TestGoroutinesShareAModelAndItsTree(t *testing.T) {
	request := getXCom()
	message, want := must(wire.ToTree(request)), must(wire.ToJSON(request))
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			for range 200 {
				equal(t, must(wire.ToJSON(request)), want)
				equal[supervisor.Message](t, must(supervisor.UnmarshalMessage(want)), request)
				equal(t, must(supervisor.OldestVersion(message, supervisor.SchemaVersion)), "2026-06-16")
			}
		})
	}
	all.Wait()
}
