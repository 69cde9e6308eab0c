package wire

import (
	"math"
	"strings"
	"time"
)

// source supplies the tokens of JSON, of MessagePack or of a tree. A method that reports false
// has met a value of another kind. A stream may also just fail, since a tree words the error.
type source interface {
	// kind looks at the next value. It is anyNumber for a number, and zero for what JSON lacks.
	kind() ValueKind
	null() bool
	boolean() (value, ok bool)
	number() number
	// spelledNumber gives the shortest spelling where the source has none of its own.
	spelledNumber() (string, bool)
	str() (string, bool)
	// text is str without a copy. It lasts until the next token.
	text() ([]byte, bool)
	timestamp() (time.Time, bool)
	// key turns the key that was just given into a string.
	key(text []byte) (key string, isUnicode bool)
}

// walker opens the containers of MessagePack or of a tree, whose sizes are known at their start.
// JSON's library calls back instead, and a callback that went through an interface would be allocated.
type walker interface {
	openArray() (size int, ok bool)
	openObject() (size int, ok bool)
	nextKey(keys *KeyTable) []byte
}

const (
	undeclared = -1
	noTag      = -2
	anyNumber  = Integers | Fractions
)

// stream is a source that reads bytes.
type stream interface {
	source
	start(data []byte)
	// finish rejects what follows the value, and lets go of the message.
	finish()
	// asWalker is nil for JSON.
	asWalker() walker
	// save notes the place that restore goes back to.
	save()
	restore()
	// findTag looks ahead in an object, as [dispatcher.findTag] does.
	findTag(r *Reader, tag string, known *stringSet) int
	// skip returns the size of the value.
	skip() int
	// scalar returns the next value as a parsed tree holds it.
	scalar() any
}

// number is a plain number that is not boxed in its two usual forms. It is kept this small so
// that Go passes it in registers.
type number struct {
	form  ValueKind // Integers for an int64, Fractions for any float64, or else zero
	bits  uint64
	other any // any other plain value
}

func integerNumber(n int64) number { return number{form: Integers, bits: uint64(n)} }
func floatNumber(f float64) number { return number{form: Fractions, bits: math.Float64bits(f)} }
func (n number) integer() int64    { return int64(n.bits) }
func (n number) float() float64    { return math.Float64frombits(n.bits) }

func numberOf(value any) number {
	switch v := value.(type) {
	case int64:
		return integerNumber(v)
	case float64:
		return floatNumber(v)
	}
	return number{other: value}
}

// Reader is the state of one decoding.
type Reader struct {
	checker
	source    source
	json      *jsonStream // the source, while that is JSON
	tree      *treeSource // the source, while that is a tree
	walker    walker      // the source, while that is not JSON
	stream    stream      // nil if the message is a tree
	required  bitSet      // the required fields that the innermost record has had
	lookAhead int         // how many more bytes may be skipped while looking ahead
}

func (r *Reader) useStream() {
	r.source, r.tree = r.stream, nil
	r.json, _ = r.stream.(*jsonStream)
	r.walker = r.stream.asWalker()
}

func (r *Reader) useTree(tree *treeSource, value any) {
	r.source, r.json, r.tree, r.walker = tree, nil, tree, tree
	tree.moveTo(value)
}

// Looking ahead at every level of a deep message would take quadratic time. Past this many times
// the size of the message, a tree is cheaper.
const maxRescans = 24

// skipped counts the bytes that were stepped over while looking ahead.
func (r *Reader) skipped(size int) {
	if r.lookAhead -= size; r.lookAhead < 0 {
		giveUp()
	}
}

// parse returns the tree of the next value. Below so many levels, its containers are left empty.
func (r *Reader) parse(levels int) any {
	switch kind := r.stream.kind(); {
	case kind == Arrays && levels == 0:
		r.skipped(r.stream.skip())
		return []any(nil)
	case kind == Objects && levels == 0:
		r.skipped(r.stream.skip())
		return map[string]any(nil)
	case kind == Arrays:
		size := r.openArray()
		array := make([]any, 0, min(max(size, 0), maxReserved))
		r.eachItem(size, func() { array = append(array, r.parse(levels-1)) })
		return array
	case kind == Objects:
		object := map[string]any{}
		r.Record(noKeys, func(text []byte) {
			key, _ := r.stream.key(text) // Whatever reads the tree reports a faulty key.
			object[key] = r.parse(levels - 1)
		})
		return object
	}
	return r.stream.scalar()
}

// preview is a value that is about to be read, as far down as some checks look at it.
type preview struct {
	value    any // plain
	detached bool
}

// look leaves the value to be read. If all of it is needed, the reader goes on in that tree until
// [Reader.resume], so that the checks inside it need no trees of their own.
func (r *Reader) look(levels int) preview {
	switch {
	case r.tree != nil:
		return preview{value: r.tree.value}
	case levels < allLevels:
		r.stream.save()
		value := r.parse(levels)
		r.stream.restore()
		return preview{value: plain(value)}
	}
	r.useTree(new(treeSource), r.parse(levels))
	return preview{r.tree.value, true}
}

func (r *Reader) resume(next preview) {
	if next.detached {
		r.useStream()
	}
}

// arena packs the short strings of one message into a few allocations.
type arena struct {
	chunk       strings.Builder
	messageSize int
}

// A string keeps its whole chunk alive, so chunks are small.
const (
	chunkSize = 1024
	maxShared = chunkSize / 4
)

func (a *arena) keep(text []byte) string {
	if len(text) > maxShared || len(text) == 0 {
		return string(text)
	}
	if len(text) > a.chunk.Cap()-a.chunk.Len() {
		a.chunk.Reset()
		// Most of a message is usually keys, numbers and punctuation.
		a.chunk.Grow(min(max(a.messageSize/4, len(text)), chunkSize))
	}
	start := a.chunk.Len()
	a.chunk.Write(text)
	return a.chunk.String()[start:]
}
