// Package wiretest runs the generated cases of a binding.
package wiretest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"protocols/wire"
)

// VectorSuite is a binding, and the file of its cases.
type VectorSuite struct {
	File     string
	Version  string
	Versions []string
	Types    func(key string) wire.RoundTrip
	Convert  func(key string, message any, from, to string) (wire.Converted, error)
}

type vectorCase struct {
	Name, Type    string
	Input, Output json.RawMessage
	Error         wire.ErrorKind
	Path          string
	Older         []olderCase
}

type olderCase struct {
	To      string
	Output  json.RawMessage
	Refused *string
	Unknown bool
	Losses  []wire.Loss
}

// A line may name an object's members, and later lines may use them by that name.
var (
	sharedValue = regexp.MustCompile(`^\{"shared": "([^"]*)", "value": \{`)
	sharedUse   = regexp.MustCompile(`"\$shared": "([^"]*)"`)
)

// Run runs each case as a test of its own.
func (s VectorSuite) Run(t *testing.T) {
	data, err := os.ReadFile(s.File)
	if err != nil {
		t.Fatal(err)
	}
	shared := map[string]string{}
	for line := range strings.Lines(string(data)) {
		line = sharedUse.ReplaceAllStringFunc(strings.TrimSpace(line), func(use string) string {
			return shared[sharedUse.FindStringSubmatch(use)[1]]
		})
		if line == "" {
			continue
		}
		if found := sharedValue.FindStringSubmatch(line); found != nil {
			shared[found[1]] = strings.TrimSuffix(line[len(found[0]):], "}}")
			continue
		}
		var c vectorCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.Name, func(t *testing.T) { s.runCase(t, c) })
	}
}

func (s VectorSuite) runCase(t *testing.T, c vectorCase) {
	got, err := s.Types(c.Type).JSON(c.Input)
	if fromTree, _ := s.Types(c.Type).Tree(mustParse(t, c.Input)); !bytes.Equal(fromTree, got) {
		t.Fatalf("got %s from the text, but %s from its tree", got, fromTree)
	}
	if c.Error != "" {
		var fault *wire.Error
		if !errors.As(err, &fault) || fault.Kind != c.Error || fault.Path != c.Path {
			t.Fatalf("got the error %#v, want %s at %q", err, c.Error, c.Path)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	want := c.Output
	if want == nil {
		want = c.Input
	}
	expectTree(t, "decoded and encoded", mustParse(t, got), want)
	if len(c.Older) > 0 {
		s.runOlder(t, c, want)
	}
}

func (s VectorSuite) runOlder(t *testing.T, c vectorCase, source json.RawMessage) {
	message, want := mustParse(t, source), source
	var losses []wire.Loss
	for _, to := range slices.Backward(s.Versions[:slices.Index(s.Versions, s.Version)]) {
		var expected olderCase
		if at := slices.IndexFunc(c.Older, func(o olderCase) bool { return o.To == to }); at >= 0 {
			expected = c.Older[at]
		}
		if expected.Unknown {
			return
		}
		got, err := s.Convert(c.Type, message, s.Version, to)
		expectTree(t, "the converter's input", message, source)
		if expected.Refused != nil {
			var refusal *wire.RefusalError
			if !errors.As(err, &refusal) || refusal.Path != *expected.Refused || refusal.To != to {
				t.Fatalf("to %s: got the error %v, want a refusal at %q", to, err, *expected.Refused)
			}
			return
		}
		if err != nil {
			t.Fatalf("to %s: %v", to, err)
		}
		if expected.Output != nil {
			want = expected.Output
		}
		expectTree(t, "to "+to, got.Message, want)
		losses = append(losses, expected.Losses...)
		alike := func(a, b wire.Loss) bool { return a.Path == b.Path && a.Kind == b.Kind }
		if !slices.EqualFunc(got.Losses, losses, alike) {
			t.Fatalf("to %s: got the losses %v, want %v", to, got.Losses, losses)
		}
	}
}

func mustParse(t *testing.T, text []byte) any {
	t.Helper()
	tree, err := wire.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func expectTree(t *testing.T, what string, got any, want []byte) {
	t.Helper()
	if gotText := canonical(t, got); !bytes.Equal(gotText, canonical(t, mustParse(t, want))) {
		t.Fatalf("%s:\n got %s\nwant %s", what, gotText, want)
	}
}

// canonical gives each number one spelling, and sorts the keys.
func canonical(t *testing.T, tree any) []byte {
	t.Helper()
	text, err := wire.Through(wire.AsJSON).Tree(tree)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
