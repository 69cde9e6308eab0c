package wire

import "slices"

// sink takes the tokens of JSON, of MessagePack or of a tree. They are already checked, except
// that str and key report false for text that is not Unicode.
type sink interface {
	null()
	boolean(value bool)
	integer(value int64)
	unsigned(value uint64)
	float(value float64)
	// decimal takes the spelling of a number that a float64 may not hold.
	decimal(text string)
	str(text string) bool
	// ascii takes text that needs no escapes, and does not keep it.
	ascii(text []byte)
	key(key string) bool
	// plainKey takes an ASCII key that needs no escapes.
	plainKey(key string)
	// open starts an object or an array, and returns the place to give to close.
	open(kind ValueKind) (start int)
	close(kind ValueKind, start, size int)
}

// byteSink is a sink that writes bytes.
type byteSink interface {
	sink
	reset()
	offset() int
	// since returns the one value that starts at an offset.
	since(offset int) []byte
}

// Writer is the state of one encoding.
type Writer struct {
	checker
	container
	sink     sink
	bytes    byteSink       // nil if the result is a tree
	tree     *treeSink      // the sink, while that is a tree
	target   *format        // what the result is for, or nil
	models   int            // how many models are open inside free-form values
	scratch  [40]byte       // for the text of a date or a UUID
	trusting bool           // skip all checks
	defaults map[string]any // while resolving, the defaults of the outermost record
}

// OpenValue is an object or an array that is being written.
type OpenValue struct {
	writer *Writer
	start  int
	outer  container
}

// container is the innermost object or array.
type container struct {
	size      int // its fields or items so far
	kind      ValueKind
	plainKeys bool // its declared keys are ASCII and need no escapes
}

func (w *Writer) open(kind ValueKind) OpenValue {
	w.enter()
	outer := w.container
	w.size, w.kind = 0, kind
	return OpenValue{w, w.sink.open(kind), outer}
}

// Close ends the object or the array.
func (v OpenValue) Close() {
	w := v.writer
	w.sink.close(w.kind, v.start, w.size)
	w.container = v.outer
	w.depth--
}

func (w *Writer) anyKey(key string) {
	w.size++
	if !w.sink.key(key) {
		fail(Invalid, notUnicode)
	}
}

// sortedKeys uses the buffer if the keys fit.
func sortedKeys[T any](entries map[string]T, buffer []string) []string {
	keys := slices.Grow(buffer, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// makeRoom doubles a buffer that is nearly full, where append would copy a large one many times.
func makeRoom(buffer *[]byte) {
	if size := len(*buffer); cap(*buffer)-size <= size/16 {
		*buffer = slices.Grow(*buffer, max(size, 512))
	}
}
