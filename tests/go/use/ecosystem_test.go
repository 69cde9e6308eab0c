package use

import (
	"encoding/json"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"protocols/shapes"
	"protocols/supervisor"
	"protocols/wire"
)

func TestAnotherMessagePackLibraryGetsTheWireForm(t *testing.T) {
	for _, request := range []any{getXCom(), *getXCom()} {
		var fields map[string]any
		equal(t, vmihailenco.Unmarshal(must(vmihailenco.Marshal(request)), &fields), nil)
		writes(t, fields, `{`+xcom+`}`)
	}
	fails(t, errorOf(vmihailenco.Marshal(shapes.Login{Password: "too long"})), wire.Invalid, "/password")

	type frame struct {
		Body  supervisor.GetXCom
		Count wire.Opt[int64]
		Sign  shapes.Sign
		ID    wire.UUID
	}
	sent, got := frame{*getXCom(), wire.Int(3), shapes.SignMinus1, wire.UUID{15: 1}}, frame{}
	equal(t, vmihailenco.Unmarshal(must(vmihailenco.Marshal(sent)), &got), nil)
	equal(t, got, sent)
	fails(t, vmihailenco.Unmarshal(must(vmihailenco.Marshal(map[string]int{})), &got.Body), wire.Invalid, "/key")
}

func TestCmpDiffNamesTheFieldThatDiffers(t *testing.T) {
	var a, b shapes.Parcel
	equal(t, wire.FromJSON([]byte(parcel), &a), nil)
	equal(t, wire.FromJSON([]byte(parcel), &b), nil)
	equal(t, cmp.Diff(a, b), "")
	b.Count = wire.Null[int64]()
	equal(t, strings.Contains(cmp.Diff(a, b), "Count"), true)
}

type report struct {
	Rows    int         `json:"rows"`
	Secret  *report     `json:"-"`
	Note    string      `json:"note,omitempty"`
	Box     *shapes.Box `json:"box,omitempty"`
	Holding any         `json:"holding,omitempty"`
}

func TestAFreeFormValueTakesYourOwnTypes(t *testing.T) {
	own := &report{Rows: 1 << 60, Box: &shapes.Box{}}
	own.Secret = own
	value := []any{
		own, report{}, (*report)(nil), [2]int8{1, 2}, map[int]bool{7: true}, json.RawMessage(`{"a": 1}`),
		netip.MustParseAddr("192.0.2.1"), []big.Int{*big.NewInt(5)}, time.Unix(60, 0), new(string),
	}
	const want = `[{"rows": 1152921504606846976, "box": {}}, {"rows": 0}, null, [1, 2], {"7": true}, {"a": 1},
		"192.0.2.1", [5], "1970-01-01T00:01:00Z", ""]`
	result := &supervisor.XComResult{Key: "k", Value: value}
	writes(t, result, `{"type": "XComResult", "key": "k", "value": `+want+`}`)
	writes(t, must(wire.ParseMsgpack(must(wire.ToMsgpack(value)))), want)

	result.Value = []any{report{Holding: make(chan int)}}
	fails(t, errorOf(wire.ToJSON(result)), wire.Invalid, "/value/0")
	result.Value = new(big.Int).Lsh(big.NewInt(1<<60+1), 20)
	fails(t, errorOf(wire.ToJSON(result)), wire.OutOfRange, "/value")
	result.Value = report{Holding: result}
	tooDeep(t, errorOf(wire.ToJSON(result)))
}

func TestAnOpenTypeKeepsWhatItDoesNotKnow(t *testing.T) {
	var state shapes.State
	equal(t, json.Unmarshal([]byte(`"lost"`), &state), nil)
	writes(t, []shapes.State{state, shapes.StateNew}, `["lost", "new"]`)
	fails(t, wire.FromJSON([]byte(`1`), &state), wire.Invalid, "")

	const star = `{"points": 5, "kind": "star"}`
	unknown := must(shapes.UnmarshalShape([]byte(star))).(*shapes.ShapeUnknown)
	writes(t, unknown, star)
	unknown.Kind = "circle"
	fails(t, errorOf(wire.ToJSON(unknown)), wire.Invalid, "/kind")
}

func TestADecimalIsExactOrOutOfRange(t *testing.T) {
	const text = `{"amount":99999999999999.99}`
	var bill shapes.Bill
	equal(t, wire.FromJSON([]byte(text), &bill), nil)
	equal(t, string(must(wire.ToJSON(&bill))), text)
	equal(t, string(must(wire.ToJSON(must(wire.ToTree(&bill))))), text)
	equal(t, string(must(wire.ToJSON(tree(`12345678901234567000.0`)))), `12345678901234567000.0`)
	fails(t, errorOf(wire.ToMsgpack(&bill)), wire.OutOfRange, "/amount")
	fails(t, errorOf(wire.ToMsgpack(must(wire.ToTree(&bill)))), wire.OutOfRange, "/amount")

	for amount, want := range map[json.Number]json.Number{"19.990": "19.99", "9007199254740993.0": "9007199254740993", "": "0"} {
		equal(t, wire.FromMsgpack(must(wire.ToMsgpack(shapes.Bill{Amount: amount})), &bill), nil)
		equal(t, bill.Amount, want)
	}
	for _, amount := range []json.Number{"1,2", "0x1", " 1", "NaN", `"1"`} {
		fails(t, errorOf(wire.ToJSON(shapes.Bill{Amount: amount})), wire.Invalid, "/amount")
	}
	fails(t, wire.FromJSON([]byte(`{"amount": 1e-999999999}`), &bill), wire.OutOfRange, "/amount")
}
