package use

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"protocols/shapes"
	"protocols/wire"
)

const parcel = `{"id": "01a4005e-7c20-7B3a-9d41-5f2c8e6a1b07", "sent": "2027-02-28T08:00:01.25+01:00",
	"weight": 12.5, "count": 3.0, "code": "AB-12", "labels": ["é\n", "\ud83d\ude00"],
	"boxes": [{"top": 1}, {"top": 2}], "row": [1, "2020-01-01T00:00:00Z", "x"], "price": 19.99,
	"shape": {"inner": {"radius": 2, "kind": "circle"}, "kind": "frame"}, "state": "new",
	"contact": {"email": "a", "more": [1]}, "maze": {"b": {"top": 1}}, "other": [null, true, -1e3]}`

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// mutated changes a few tokens, which may also break the syntax or repeat a key.
func mutated(random *rand.Rand) []byte {
	tokens := regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-\w.]+|\S`).FindAllString(parcel, -1)
	for range random.IntN(3) {
		at := random.IntN(len(tokens))
		tokens[at] = pick(random,
			"", pick(random, tokens...), pick(random, tokens...), tokens[at]+" \r\n", "\t"+tokens[at],
			pick(random, "null", "0", "-0", "1.5", "1e400", "01", "1.", "1-2", "-", "[]", "{}", `"\ud83d"`, "\"\xff\""),
			pick(random, `"phone"`, `"kind"`, `"top"`, `"\u0069d"`, `"square"`, `"1"`, "9007199254740993"),
		)
	}
	return []byte(strings.Join(tokens, ""))
}

func TestBytesGiveWhatTheirTreeGives(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(1, 2)), 0
	for range 5000 {
		text := mutated(random)
		var fromText, fromTree, fromPacked shapes.Parcel
		textErr := wire.FromJSON(text, &fromText)
		var tree any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if !json.Valid(text) || !utf8.Valid(text) || bytes.Contains(text, []byte(`\ud83d"`)) {
			fails(t, textErr, wire.Invalid, "")
			continue
		}
		equal(t, decoder.Decode(&tree), nil)
		treeErr := wire.FromTree(tree, &fromTree)
		if !reflect.DeepEqual(textErr, treeErr) || treeErr == nil && !reflect.DeepEqual(fromText, fromTree) {
			t.Fatalf("%s gave %v, and its tree %v", text, textErr, treeErr)
		}
		if packed, err := wire.ToMsgpack(tree); err == nil {
			equal(t, wire.FromMsgpack(packed, &fromPacked), treeErr)
		}
		if treeErr == nil {
			accepted++
			written := must(wire.ToJSON(&fromText))
			equal(t, wire.FromMsgpack(must(wire.ToMsgpack(&fromText)), &fromPacked), nil)
			equal(t, string(must(wire.ToJSON(must(wire.ToTree(&fromPacked))))), sorted(written))
		}
	}
	if accepted < 1000 || accepted > 4000 {
		t.Errorf("%d of the messages were valid", accepted)
	}
}

func sorted(text []byte) string { return string(must(wire.ToJSON(tree(string(text))))) }

func TestEveryCutOfAMessageIsRejected(t *testing.T) {
	packed := must(wire.ToMsgpack(tree(parcel)))
	for size := range len(packed) {
		fails(t, wire.FromMsgpack(packed[:size], new(shapes.Parcel)), wire.Invalid, "")
	}
	for size := range len(parcel) {
		fails(t, wire.FromJSON([]byte(parcel[:size]), new(shapes.Parcel)), wire.Invalid, "")
	}
	for _, rest := range []string{"x", "{", "-", `"`, "1", "\x00", "n"} {
		fails(t, wire.FromJSON([]byte(parcel+rest), new(shapes.Parcel)), wire.Invalid, "")
	}
}

func TestAValidMessageNeedsNoTree(t *testing.T) {
	// The tag comes last, and each box is checked. A tree would take two allocations for each.
	text := []byte(`{"inner": {"sides": [` + strings.Repeat(`{"top": 1}, `, 999) + `{}], "kind": "square"}, "kind": "frame"}`)
	model := must(shapes.UnmarshalShape(text))
	packed := must(wire.ToMsgpack(model))
	for name, c := range map[string]struct {
		work func()
		most float64
	}{
		"from JSON":        {func() { must(shapes.UnmarshalShape(text)) }, 1050},
		"from MessagePack": {func() { must(shapes.UnpackShape(packed)) }, 1050},
		"to JSON":          {func() { must(wire.ToJSON(model)) }, 10},
		"to MessagePack":   {func() { must(wire.ToMsgpack(model)) }, 10},
	} {
		if count := testing.AllocsPerRun(5, c.work); count > c.most {
			t.Errorf("%s took %.0f allocations", name, count)
		}
	}
}

func TestTheTagMayComeLastAtEveryLevel(t *testing.T) {
	text := strings.Repeat(`{"inner": `, 120) + `{"kind": "circle", "radius": 1}` + strings.Repeat(`, "kind": "frame"}`, 120)
	writes(t, must(shapes.UnmarshalShape([]byte(text))), text)
	writes(t, must(shapes.UnpackShape(must(wire.ToMsgpack(tree(text))))), text)
}

func TestARepeatedKeyDoesNotStandInForAMissingOne(t *testing.T) {
	var fields []string
	for i := range 70 {
		fields = append(fields, fmt.Sprintf(`"f%d": 1`, i))
	}
	whole := "{" + strings.Join(fields, ", ") + "}"
	var wide shapes.Wide
	equal(t, wire.FromJSON([]byte(whole), &wide), nil)
	writes(t, must(wire.ParseMsgpack(must(wire.ToMsgpack(wide)))), whole)
	for _, key := range []string{"f0", "f63", "f64", "f69"} {
		text := strings.Replace(whole, `"`+key+`"`, `"f65"`, 1)
		fails(t, wire.FromJSON([]byte(text), &wide), wire.Invalid, "/"+key)
	}
}

func TestEveryFractionIsReadAsStrconvReadsIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		digits := strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
		point := 1 + random.IntN(len(digits))
		text := pick(random, "", "-") + digits[:point] + "." + digits[point:] + pick(random, "0", "5", "01")
		got := must(wire.Unmarshal([]byte(text), wire.AsFloat))
		if math.Float64bits(got) != math.Float64bits(must(strconv.ParseFloat(text, 64))) {
			t.Fatalf("%s gave %v", text, got)
		}
	}
}

func randomText(random *rand.Rand, most int, parts ...string) (text string) {
	for range random.IntN(most) {
		text += pick(random, parts...)
	}
	return text
}

func TestEveryStringIsWrittenAsItIs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		text := randomText(random, 9, "a", "plain text", " ", "!#[]", `"`, `\`, "\x00", "\x1f", "\x7f", "é", "😀", "\xc3")
		written, err := wire.ToJSON(text)
		_, packErr := wire.ToMsgpack(text)
		equal(t, [2]bool{err == nil, packErr == nil}, [2]bool{utf8.ValidString(text), utf8.ValidString(text)})
		var back string
		if err == nil && (json.Unmarshal(written, &back) != nil || back != text) {
			t.Fatalf("%q was written as %s", text, written)
		}
	}
}

func TestAPatternMatchesAsRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 1500 {
		pattern := randomText(random, 7,
			"a", "b?", "[ab]+", "[^a]*", "(?:a|bc|^c|$)", ".", "(?s:.)", "^", "$", `\b`, "c{2,3}", "|", "(?i:B)", "é", "(?:)")
		ours, standard := wire.RE2(pattern), regexp.MustCompile(pattern)
		for range 40 {
			if text := randomText(random, 6, "a", "b", "c", "B", "\n", "é"); ours(text) != standard.MatchString(text) {
				t.Fatalf("%q on %q gave %v", pattern, text, ours(text))
			}
		}
	}
	// This one has too many states for a table.
	equal(t, wire.RE2("a[ab]{12}$")("ba"+strings.Repeat("b", 12)), true)
}

func TestEqualItemsAreFoundInAnySpelling(t *testing.T) {
	var model shapes.Parcel
	for _, boxes := range []string{`{"top": 1}, {"top": 1.0}`, `{"a": 0, "b": [1]}, {}, {"b": [1e0], "a": -0.0}`} {
		text := strings.Replace(parcel, `{"top": 1}, {"top": 2}`, boxes, 1)
		fails(t, wire.FromJSON([]byte(text), &model), wire.Invalid, "/boxes")
	}
	equal(t, wire.FromJSON([]byte(parcel), &model), nil)
	// Comparing each pair of so many would not end in time.
	boxes := make([]*shapes.Box, 200_000)
	for i := range boxes {
		boxes[i] = &shapes.Box{Above: wire.Int(int64(i) << 32)}
	}
	model.Boxes = wire.Some(boxes)
	equal(t, errorOf(wire.ToJSON(&model)), nil)
	boxes[0] = boxes[len(boxes)-1]
	fails(t, errorOf(wire.ToMsgpack(&model)), wire.Invalid, "/boxes")
}

func TestEncodingRunsEveryKindOfCheck(t *testing.T) {
	for path, spoil := range map[string]func(*shapes.Parcel){
		"/weight":   func(p *shapes.Parcel) { p.Weight = wire.Float(0) },
		"/count":    func(p *shapes.Parcel) { p.Count = wire.Int(4) },
		"/code":     func(p *shapes.Parcel) { p.Code = wire.Some("ab-12") },
		"/labels/1": func(p *shapes.Parcel) { p.Labels = wire.Some([]string{"éé", "abc"}) },
		"/price":    func(p *shapes.Parcel) { p.Price = wire.Some[json.Number]("100.000000000000000001") },
		"/contact":  func(p *shapes.Parcel) { p.Contact = wire.Some(&shapes.Contact{}) },
		"/maze/b/top": func(p *shapes.Parcel) {
			p.Maze = wire.Some(&shapes.Pattern{AdditionalProperties: map[string]any{"b": map[string]any{"top": ""}}})
		},
	} {
		var model shapes.Parcel
		equal(t, wire.FromJSON([]byte(parcel), &model), nil)
		spoil(&model)
		fails(t, errorOf(wire.ToJSON(&model)), wire.Invalid, path)
		fails(t, errorOf(wire.ToTree(&model)), wire.Invalid, path)
		as[*wire.Error](t, errorOf(wire.ToMsgpack(&model)))
	}
}
