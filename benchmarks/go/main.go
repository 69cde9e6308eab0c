// Command driver measures the contenders on one message.
//
//	driver time PROTOCOL FILE    checks their answers, and prints their CPU seconds as JSON
//	driver NAME PROTOCOL FILE    prints the peak memory of one of them, in bytes
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"protocols/wire"
)

const (
	rounds = 11
	slice  = 20 * time.Millisecond
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// kept counts the scalars of want that got has too. The peers write or leave out nulls and empty
// containers as they like, so neither counts.
func kept(got, want any) (count int) {
	switch want := want.(type) {
	case nil:
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, entry := range want {
			count += kept(object[key], entry)
		}
	case []any:
		array, _ := got.([]any)
		for i := range min(len(array), len(want)) {
			count += kept(array[i], want[i])
		}
	default:
		if got == want {
			count = 1
		}
	}
	return count
}

func parsed(text []byte) (tree any) {
	must(0, json.Unmarshal(text, &tree))
	return tree
}

// prepare checks a contender, and returns its input and its model.
func prepare(c contender, text, packed []byte) ([]byte, any) {
	input, empty := text, "{}"
	if c.packed {
		input, empty = packed, "\x80"
	}
	model, err := c.decode(input)
	if err != nil {
		log.Fatalf("%s: %s: %v", c.name, c.decoding, err)
	}
	answer := must(c.encode(model))
	if c.packed {
		answer = must(wire.ToJSON(must(wire.ParseMsgpack(answer))))
	}
	got, want := parsed(answer), parsed(text)
	// The peers drop the fields that the schema does not declare, of which a notebook has a few.
	mostly := float64(kept(got, want)) >= 0.95*float64(kept(want, want))
	if !mostly || c.name == "ours" && !reflect.DeepEqual(got, want) {
		log.Fatalf("%s: %s changed the message to %.2000s", c.name, c.decoding, answer)
	}
	if _, err := c.decode([]byte(empty)); c.checks && err == nil {
		log.Fatalf("%s accepted an invalid message", c.name)
	}
	return input, model
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// meanTime runs long enough to include the garbage collection that the work causes.
func meanTime(work func()) float64 {
	runtime.GC()
	work()
	start, calls := cpuTime(), 0
	for batch := 1; cpuTime()-start < slice; batch += 1 + batch/2 {
		for range batch {
			work()
		}
		calls += batch
	}
	return (cpuTime() - start).Seconds() / float64(calls)
}

func printTimes(contenders []contender, text []byte) {
	// Packed from our model, every number has the type that its field has.
	packed := must(wire.ToMsgpack(must(contenders[0].decode(text))))
	works := map[[2]string]func(){}
	for _, c := range contenders {
		input, model := prepare(c, text, packed)
		works[[2]string{c.decoding, c.name}] = func() { must(c.decode(input)) }
		works[[2]string{c.encoding, c.name}] = func() { must(c.encode(model)) }
	}
	best := map[string]map[string]float64{}
	for range rounds {
		for key, function := range works {
			work, name := key[0], key[1]
			if best[work] == nil {
				best[work] = map[string]float64{}
			}
			if seconds := meanTime(function); best[work][name] == 0 || seconds < best[work][name] {
				best[work][name] = seconds
			}
		}
	}
	os.Stdout.Write(must(json.Marshal(best)))
}

// printPeakMemory asks Linux, since Rusage also counts the process that started this one.
func printPeakMemory(c contender, text []byte) {
	must(c.encode(must(c.decode(text))))
	_, peak, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	fmt.Println(1024 * must(strconv.Atoi(strings.Fields(peak)[0])))
}

func main() {
	mode, contenders, text := os.Args[1], protocols[os.Args[2]], must(os.ReadFile(os.Args[3]))
	if mode == "time" {
		printTimes(contenders, text)
		return
	}
	at := slices.IndexFunc(contenders, func(c contender) bool { return c.name == mode })
	printPeakMemory(contenders[at], text)
}
