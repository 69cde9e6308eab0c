package use

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"protocols/maze"
	oldMaze "protocols/maze/v1"
	"protocols/shapes"
	"protocols/supervisor"
	"protocols/wire"
	"protocols/wire/msgpack"
)

func tooDeep(t *testing.T, err error) {
	t.Helper()
	fails(t, err, wire.OutOfRange, "")
}

func nested(depth int, innermost any, wrap func(any) any) any {
	for range depth {
		innermost = wrap(innermost)
	}
	return innermost
}

func inList(item any) any { return []any{item} }

func inLink(next any) any { return map[string]any{"next": next, "size": "s", "loud": false} }

func TestNestingHasOneLimitInEveryForm(t *testing.T) {
	for _, depth := range []int{wire.MaxDepth, wire.MaxDepth + 1, 1_000_000} {
		text := strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth)
		lists := nested(depth, 1, inList)
		for _, err := range []error{
			errorOf(shapes.UnmarshalNest([]byte(text))),
			errorOf(msgpack.ParseMsgpack([]byte(strings.Repeat("\x91", depth) + "\x01"))),
			errorOf(shapes.DecodeNest(lists)),
			errorOf(wire.ToJSON(lists)),
			errorOf(msgpack.ToMsgpack(lists)),
			errorOf(maze.Converter.ConvertType("Maze", nested(depth, true, inLink), "2", "1")),
		} {
			if depth == wire.MaxDepth {
				equal(t, err, nil)
			} else {
				tooDeep(t, err)
			}
		}
	}
}

func TestBracketsInAStringAreNotNesting(t *testing.T) {
	text := `"\"` + strings.Repeat("[", 500) + `"`
	equal[any](t, tree(text), `"`+strings.Repeat("[", 500))
}

func TestCyclesEnd(t *testing.T) {
	object := map[string]any{}
	object["next"], object["other"] = object, object
	tooDeep(t, errorOf(shapes.DecodeNest(object)))
	tooDeep(t, wire.FromTree(object, new(shapes.Chain)))
	tooDeep(t, errorOf(wire.ToJSON(object)))
	tooDeep(t, errorOf(maze.DecodeMaze(object)))
	tooDeep(t, errorOf(maze.Converter.ConvertType("Maze", object, "2", "1")))

	chain := new(shapes.Chain)
	chain.Next = wire.Some(chain)
	tooDeep(t, errorOf(json.Marshal(chain)))
	tooDeep(t, wire.FromTree(map[string]any{"next": chain}, new(shapes.Chain)))

	box := new(shapes.NotText)
	box.Value = box
	tooDeep(t, errorOf(json.Marshal(box)))
}

func TestAClaimedLengthIsNotAllocated(t *testing.T) {
	for _, header := range []string{"\xdb", "\xc6", "\xc9", "\xdd", "\xdf", "\x81\xdb"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := msgpack.ParseMsgpack([]byte(header + "\x7f\xff\xff\xff\x01"))
		runtime.ReadMemStats(&after)
		fails(t, err, wire.Invalid, "")
		if used := after.TotalAlloc - before.TotalAlloc; used > 16<<10 {
			t.Errorf("%q took %d bytes", header, used)
		}
	}
}

// At 100 levels, exponential time would never end.
func TestNestedUntaggedUnionsAreNotExponential(t *testing.T) {
	message := nested(100, true, inLink)
	old := must(maze.Converter.ConvertType("Maze", message, "2", "1")).Message
	equal(t, old, nested(100, true, func(next any) any { return map[string]any{"next": next, "size": "s"} }))
	equal(t, errorOf(oldMaze.DecodeMaze(old)), nil)

	refused := nested(100, map[string]any{"next": true, "loud": true}, inLink)
	as[*wire.RefusalError](t, errorOf(maze.Converter.ConvertType("Maze", refused, "2", "1")))
	as[*wire.Error](t, errorOf(oldMaze.DecodeMaze(nested(100, 0, inLink))))
}

func TestErrorsNeverQuoteTheValue(t *testing.T) {
	const secret = "hunter2"
	var login shapes.Login
	for _, err := range []error{
		wire.FromJSON([]byte(`{"password": "hunter2"}`), &login),
		wire.FromJSON([]byte(`{"password": hunter2}`), &login),
		wire.FromJSON([]byte(`{"password": "", "sign": "hunter2"}`), &login),
		wire.FromTree(map[string]any{"password": []byte(secret)}, &login),
		msgpack.FromMsgpack([]byte("\x81\xa8password\xa9hunter2"), &login),
		errorOf(json.Marshal(shapes.Login{Password: secret})),
		errorOf(supervisor.DecodeMessage(map[string]any{"type": secret})),
		errorOf(wire.ParseUUID(secret)),
		errorOf(wire.ParseDate(secret)),
		errorOf(wire.ParseDuration(secret)),
	} {
		if text := fmt.Sprintf("%v %#v", err, as[*wire.Error](t, err)); strings.Contains(text, secret) {
			t.Error(text)
		}
	}
}
