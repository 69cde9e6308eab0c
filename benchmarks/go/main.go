// Command driver checks each contender's answer, then prints its best time in seconds, as JSON.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"os"
	"runtime"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"driver/unchecked"
	"driver/validating"
	"protocols/supervisor"
	"protocols/wire"
	"protocols/wire/msgpack"
)

const (
	rounds = 15
	slice  = 40 * time.Millisecond
)

type roundTrip func(data []byte) ([]byte, error)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func throughEncodingJSON[T any](data []byte) ([]byte, error) {
	var model T
	if err := json.Unmarshal(data, &model); err != nil {
		return nil, err
	}
	return json.Marshal(&model)
}

func throughWire(data []byte) ([]byte, error) {
	var model supervisor.StartupDetails
	if err := wire.FromJSON(data, &model); err != nil {
		return nil, err
	}
	return wire.ToJSON(&model)
}

func validated(next roundTrip) roundTrip {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema := must(compiler.Compile("rooted.json"))
	return func(data []byte) ([]byte, error) {
		tree, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err == nil {
			err = schema.Validate(tree)
		}
		if err != nil {
			return nil, err
		}
		return next(data)
	}
}

// keeps reports whether got has every value of want. The peers write defaults and nulls, and
// leave out nulls and empty lists, so neither counts against them.
func keeps(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, entry := range want {
			if !keeps(object[key], entry) {
				return false
			}
		}
		return true
	case []any:
		array, _ := got.([]any)
		for i, item := range want {
			if len(array) != len(want) || !keeps(array[i], item) {
				return false
			}
		}
		return true
	}
	return got == want || got == nil && want == false
}

func canonical(data []byte) string {
	return string(must(wire.ToJSON(must(wire.ParseJSON(data)))))
}

func jsonWork(data []byte) map[string]func() {
	broken := bytes.Replace(data, []byte(`"task_id":"load",`), nil, 1)
	work := map[string]func(){}
	for name, contender := range map[string]struct {
		run           roundTrip
		checks, exact bool
	}{
		"wire.FromJSON and ToJSON":   {throughWire, true, true},
		"json.Unmarshal and Marshal": {throughEncodingJSON[supervisor.StartupDetails], true, true},
		"go-jsonschema":              {throughEncodingJSON[validating.StartupDetails], true, false},
		"quicktype":                  {throughEncodingJSON[unchecked.StartupDetails], false, false},
		"quicktype and a validator":  {validated(throughEncodingJSON[unchecked.StartupDetails]), true, false},
	} {
		answer := must(contender.run(data))
		kept := keeps(must(wire.ParseJSON(answer)), must(wire.ParseJSON(data)))
		if !kept || contender.exact && canonical(answer) != canonical(data) {
			log.Fatalf("%s changed the message", name)
		}
		if _, err := contender.run(broken); contender.checks && err == nil {
			log.Fatalf("%s accepted an invalid message", name)
		}
		work[name] = func() { must(contender.run(data)) }
	}
	return work
}

func addOtherWork(work map[string]func(), data []byte, oldest string) {
	model := must(wire.Unmarshal(data, wire.AsModel[supervisor.StartupDetails]))
	packed, tree := must(msgpack.ToMsgpack(model)), must(wire.ToTree(model))
	unpack := func() *supervisor.StartupDetails {
		var unpacked supervisor.StartupDetails
		return must(&unpacked, msgpack.FromMsgpack(packed, &unpacked))
	}
	if canonical(must(wire.ToJSON(unpack()))) != canonical(data) {
		log.Fatal("MessagePack changed the message")
	}
	convert := func() any {
		return must(supervisor.Convert(tree, supervisor.SchemaVersion, oldest)).Message
	}
	if bytes.Contains(must(wire.ToJSON(convert())), []byte("arg_bindings")) {
		log.Fatal("the converter kept a field that the oldest version lacks")
	}
	work["MessagePack decode"] = func() { unpack() }
	work["MessagePack encode"] = func() { must(msgpack.ToMsgpack(model)) }
	work["convert a tree down two versions"] = func() { convert() }
}

// meanTime runs long enough to include the garbage collection that the work causes.
func meanTime(work func()) float64 {
	runtime.GC()
	start, calls := time.Now(), 0
	for batch := 1; time.Since(start) < slice; batch += 1 + batch/4 {
		for range batch {
			work()
		}
		calls += batch
	}
	return time.Since(start).Seconds() / float64(calls)
}

func main() {
	data := must(os.ReadFile("message.json"))
	work := jsonWork(data)
	addOtherWork(work, data, os.Args[1])
	best := map[string]float64{}
	for range rounds {
		for name, function := range work {
			if seconds := meanTime(function); best[name] == 0 || seconds < best[name] {
				best[name] = seconds
			}
		}
	}
	os.Stdout.Write(must(json.Marshal(best)))
}
