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
	sink     sink
	bytes    byteSink       // nil if the result is a tree
	tree     *treeSink      // the sink, while that is a tree
	target   *format        // what the result is for, or nil
	size     int            // the fields or items so far of the innermost record or tuple
	models   int            // how many models are open inside free-form values
	keys     []string       // the sorted keys of each open map
	scratch  [40]byte       // for the text of a date or a UUID
	trusting bool           // skip all checks
	defaults map[string]any // while resolving, the defaults of the outermost record
}

// OpenValue is an object or an array that is being written.
type OpenValue struct {
	writer       *Writer
	kind         ValueKind
	start, outer int
}

func (w *Writer) open(kind ValueKind) OpenValue {
	w.enter()
	outer := w.size
	w.size = 0
	return OpenValue{w, kind, w.sink.open(kind), outer}
}

// Close ends the container.
func (c OpenValue) Close() {
	w := c.writer
	w.sink.close(c.kind, c.start, w.size)
	w.size = c.outer
	w.depth--
}

// Key starts a field, whose value comes next.
func (w *Writer) Key(key string) *Writer {
	w.size++
	if !w.sink.key(key) {
		fail(Invalid, notUnicode)
	}
	return w
}

// sortedKeys returns the keys of a map, which last until [Writer.dropKeys].
func sortedKeys[T any](w *Writer, entries map[string]T) []string {
	start := len(w.keys)
	for key := range entries {
		w.keys = append(w.keys, key)
	}
	slices.Sort(w.keys[start:])
	return w.keys[start:]
}

func (w *Writer) dropKeys(count int) {
	start := len(w.keys) - count
	clear(w.keys[start:])
	w.keys = w.keys[:start]
}

// roomy doubles a buffer that is nearly full, where append would copy a large one many times.
func roomy(buffer []byte) []byte {
	if cap(buffer)-len(buffer) > len(buffer)/16 {
		return buffer
	}
	return slices.Grow(buffer, max(len(buffer), 512))
}
