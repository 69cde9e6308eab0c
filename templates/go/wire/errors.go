package wire

import (
	"fmt"
	"strings"
)

// MaxDepth is how many objects and arrays a message may have inside one another.
const MaxDepth = 128

// ErrorKind says whether the schema or the Go type rejected a value.
type ErrorKind string

const (
	// Invalid is a value that the schema forbids.
	Invalid ErrorKind = "invalid"
	// OutOfRange is a value that the schema may allow, but that the binding cannot hold.
	OutOfRange ErrorKind = "range"
)

// Error is the first fault in a message. It never quotes the value, which may be a secret.
type Error struct {
	Kind    ErrorKind
	Path    string // a JSON pointer
	Message string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	return fmt.Sprintf("at %q: %s", e.Path, e.Message)
}

// DepthError returns the error for a message that is nested deeper than [MaxDepth].
func DepthError() *Error {
	return &Error{Kind: OutOfRange, Message: fmt.Sprintf("nested more than %d deep", MaxDepth)}
}

// Converted is a message in another version.
type Converted struct {
	Message any    // shares with the input whatever did not change
	Type    string // the key of its type in that version
	Losses  []Loss
}

// LossKind says what a rule did to a value.
type LossKind string

const (
	Dropped  LossKind = "dropped"
	Replaced LossKind = "replaced"
	Filled   LossKind = "filled"
)

// Loss is something that a rule changed in the step between two adjacent versions.
type Loss struct {
	Path string   `json:"path"` // a JSON pointer into the message as it entered the step
	From string   `json:"from"`
	To   string   `json:"to"`
	Kind LossKind `json:"kind"`
}

// RefusalError says why a message cannot take the step between two adjacent versions.
type RefusalError struct {
	Path     string // a JSON pointer into the message as it entered the step
	From, To string
	Reason   string
}

func (e *RefusalError) Error() string {
	return fmt.Sprintf("at %q: cannot convert from %s to %s: %s", e.Path, e.From, e.To, e.Reason)
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

func pointerTo(key string) string {
	return "/" + pointerEscaper.Replace(key)
}

func listed[T any](values []T) string {
	var text []byte
	for i, value := range values {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = fmt.Appendf(text, "%#v", value)
	}
	return string(text)
}
