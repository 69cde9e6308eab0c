package wire

import "encoding/json"

// Checked adds a check to a codec.
//
//go:noinline
func Checked[T any](codec Codec[T], check Check) Codec[T] {
	var passes typedCheck[T]
	if codec.judge != nil {
		passes = codec.judge(check)
	}
	return Codec[T]{
		Read: func(r *Reader, p *T) {
			if passes == nil || r.tree != nil {
				mark := MarkRead(r, check)
				codec.Read(r, p)
				mark.value = withAllDigits(p, mark.value)
				mark.Verify()
			} else if codec.Read(r, p); !passes(&r.checker, p) {
				giveUp()
			}
		},
		Write: func(w *Writer, p *T) {
			if passes == nil || w.tree != nil {
				mark := MarkWrite(w, check)
				codec.Write(w, p)
				mark.verify(p)
			} else if codec.Write(w, p); !w.trusting && !passes(&w.checker, p) {
				giveUp()
			}
		},
	}
}

// withAllDigits lets a check see a decimal as it is, where a tree has only its nearest float64.
func withAllDigits(typed, value any) any {
	if text, ok := typed.(*json.Number); ok && *text != "" {
		return decimalValue(string(*text))
	}
	return value
}

func (k *checker) verify(check Check, value any) {
	f := check.run(k, value)
	if k.tooDeep {
		panic(abort{DepthError()})
	} else if f == nil {
		return
	}
	path := ""
	for ; f.inside != nil; f = f.inside {
		path += pointerTo(f.key)
	}
	panic(abort{&Error{Kind: Invalid, Path: path, Message: f.message}})
}

// ReadMark is a check on a value that is being read.
type ReadMark struct {
	preview
	reader *Reader
	check  Check
}

// MarkRead comes before the value. A fault inside the value then comes before the check's own.
func MarkRead(r *Reader, check Check) ReadMark { return ReadMark{r.look(check.levels), r, check} }

// Verify comes after the value.
func (mark ReadMark) Verify() {
	mark.reader.verify(mark.check, mark.value)
	mark.reader.resume(mark.preview)
}

// WriteMark is a check on a value that is being written.
type WriteMark struct {
	writer   *Writer
	check    Check
	offset   int
	detached bool
}

// MarkWrite comes before the value. If the check needs all of it, the value goes to a tree first,
// so that the checks inside it need no trees of their own.
func MarkWrite(w *Writer, check Check) WriteMark {
	mark := WriteMark{writer: w, check: check}
	switch {
	case w.trusting:
	case w.tree != nil:
		w.tree.open(0)
	case check.levels < allLevels:
		mark.offset = w.bytes.offset()
	default:
		w.tree, mark.detached = newTreeSink(), true
		w.sink = w.tree
	}
	return mark
}

// Verify comes after the value.
func (mark WriteMark) Verify() { mark.verify(nil) }

func (mark WriteMark) verify(typed any) {
	w := mark.writer
	if w.trusting {
		return
	}
	var value any
	if w.tree != nil {
		value = w.tree.pop().value
	} else {
		value = mark.readBack()
	}
	if !w.resolving(0) {
		w.verify(mark.check, withAllDigits(typed, plain(value)))
	}
	if mark.detached {
		w.sink, w.tree = w.bytes, nil
		w.freeForm(value)
	} else if w.tree != nil {
		w.tree.put(value)
	}
}

// readBack returns the value from its bytes, as far down as the check looks.
func (mark WriteMark) readBack() (value any) {
	w := mark.writer
	build := func(r *Reader) { value = r.parse(mark.check.levels) }
	if w.target.scan(w.bytes.since(mark.offset), build) != nil {
		giveUp()
	}
	return value
}
