package wire

import (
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
	// openArray gives the size, or -1 if that is not known yet.
	openArray() (size int, ok bool)
	nextItem() bool
	openObject() bool
	// nextField gives the index of the next key, or else undeclared or noMore.
	nextField(keys *KeyTable) int
	key() (key string, isUnicode bool)
}

const (
	undeclared = -1
	noMore     = -2
	anyNumber  = Integers | Fractions
)

// stream is a source that reads bytes.
type stream interface {
	source
	start(data []byte)
	// finish rejects what follows the value.
	finish()
	release()
	// fork returns a stream at the same place. It lasts until the next fork.
	fork() stream
	// skip returns the size of the value.
	skip() int
	// scalar returns the next value as a parsed tree holds it.
	scalar() any
}

// number holds the two usual forms of a plain number without boxing them.
type number struct {
	form    ValueKind // Integers, Fractions (for any float64), or zero
	integer int64
	float   float64
	other   any // any other plain value
}

func numberOf(value any) number {
	switch v := value.(type) {
	case int64:
		return number{form: Integers, integer: v}
	case float64:
		return number{form: Fractions, float: v}
	}
	return number{other: value}
}

// Reader is the state of one decoding.
type Reader struct {
	checker
	source    source
	stream    stream      // nil if the message is a tree
	tree      *treeSource // the source, while that is a tree
	lookAhead int         // how many more bytes may be skipped while looking ahead
}

// Looking ahead at every level of a deep message would take quadratic time. Past this many times
// the size of the message, a tree is cheaper.
const maxRescans = 24

func (r *Reader) openArray() int {
	size, ok := r.source.openArray()
	if !ok {
		fail(Invalid, "expected an array")
	}
	r.enter()
	return size
}

func (r *Reader) openObject() {
	if !r.source.openObject() {
		fail(Invalid, "expected an object")
	}
	r.enter()
}

func (r *Reader) key() string {
	key, isUnicode := r.source.key()
	if !isUnicode {
		fail(Invalid, notUnicode)
	}
	return key
}

func (r *Reader) skipAhead(ahead stream) {
	if r.lookAhead -= ahead.skip(); r.lookAhead < 0 {
		giveUp()
	}
}

// build returns the tree of the next value. Below so many levels, its containers are left empty.
func (r *Reader) build(from stream, levels int) any {
	switch kind := from.kind(); {
	case kind == Arrays && levels == 0:
		r.skipAhead(from)
		return []any(nil)
	case kind == Objects && levels == 0:
		r.skipAhead(from)
		return map[string]any(nil)
	case kind == Arrays:
		size, _ := from.openArray()
		r.enter()
		array := make([]any, 0, min(max(size, 0), maxReserved))
		for from.nextItem() {
			array = append(array, r.build(from, levels-1))
		}
		r.depth--
		return array
	case kind == Objects:
		from.openObject()
		r.enter()
		object := map[string]any{}
		for from.nextField(noKeys) != noMore {
			key, _ := from.key()
			object[key] = r.build(from, levels-1)
		}
		r.depth--
		return object
	}
	return from.scalar()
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
		return preview{value: plain(r.build(r.stream.fork(), levels))}
	}
	r.tree = new(treeSource)
	r.tree.moveTo(r.build(r.stream, levels))
	r.source = r.tree
	return preview{r.tree.value, true}
}

func (r *Reader) resume(next preview) {
	if next.detached {
		r.source, r.tree = r.stream, nil
	}
}

// arena packs the short strings of one message into a few allocations.
type arena struct {
	chunk       strings.Builder
	messageSize int
}

// A string keeps its whole chunk alive, so chunks are small.
const (
	chunkSize = 2048
	maxShared = chunkSize / 8
)

func (a *arena) keep(text []byte) string {
	if len(text) > maxShared || len(text) == 0 {
		return string(text)
	}
	if len(text) > a.chunk.Cap()-a.chunk.Len() {
		a.chunk.Reset()
		// Keys and punctuation are usually more than half of a message.
		size := min(max(a.messageSize/2, len(text)), chunkSize)
		a.chunk.Grow(size)
	}
	start := a.chunk.Len()
	a.chunk.Write(text)
	return a.chunk.String()[start:]
}
