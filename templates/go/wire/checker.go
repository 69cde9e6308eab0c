package wire

import "encoding/json"

// Check is a predicate on a plain value.
type Check = *check

type check struct {
	run    func(k *checker, value any) *fault // nil for a value that passes
	levels int                                // how many objects and arrays it looks inside
	limits *limits                            // all that it demands, if that is so simple
}

// limits are the checks that typed values can take as they are.
type limits struct {
	number, length, items, fields span
	patterns                      []Regex
	unique                        bool
}

// span includes both of its ends.
type span struct{ least, most float64 }

// Regex reports whether a pattern matches anywhere in the text.
type Regex func(text string) bool

// allLevels is more than any message has.
const allLevels = 2 * MaxDepth

// fault is a message, or a step down to the fault inside.
type fault struct {
	message string
	key     string
	inside  *fault
}

// checker is what the checks of one run share.
type checker struct {
	depth     int
	tooDeep   bool
	matches   int // how many validators were applied
	verdicts  map[verdictKey]*fault
	decimals  map[json.Number]bool // the long numbers that were read or written as decimals
	allDigits bool                 // any number that is still text counts as a decimal
}

type verdictKey struct {
	validator *Check
	identity
	allDigits bool
}

func (k *checker) mayDescend() bool {
	k.tooDeep = k.tooDeep || k.depth >= MaxDepth
	return !k.tooDeep
}

// plain is [plain], but it does not round a decimal.
func (k *checker) plain(tree any) any {
	value := plain(tree)
	text, isText := tree.(json.Number)
	if _, isInteger := value.(int64); !isText || isInteger || kindOf(value) == 0 {
		return value
	}
	if k.decimals[text] || k.allDigits && isHeldDecimal(string(text)) {
		return decimalValue(string(text))
	}
	return value
}

// passes takes a plain value.
func (k *checker) passes(check Check, value any) bool {
	return check.run(k, value) == nil
}

// enter is for a reader or a writer that starts an object or an array.
func (k *checker) enter() {
	if k.depth++; k.depth > MaxDepth {
		k.tooDeep = true
		panic(abort{DepthError()})
	}
}
