package wire

import "fmt"

// ItemCursor steps through the items of a tuple that is being read.
type ItemCursor struct {
	Index       int // of the item that comes next
	reader      *Reader
	least, most int
}

// ReadTuple starts an array. most is -1 for no limit.
func ReadTuple(r *Reader, least, most int) ItemCursor {
	switch size := r.openArray(); {
	case size >= 0 && size < least:
		fail(Invalid, fmt.Sprintf("has fewer than %d items", least))
	case most >= 0 && size > most:
		fail(Invalid, fmt.Sprintf("has more than %d items", most))
	}
	return ItemCursor{-1, r, least, most}
}

// Next moves to the next item, or ends the array.
func (t *ItemCursor) Next() bool {
	t.Index++
	more := t.reader.source.nextItem()
	if more && t.Index == t.most || !more && t.Index < t.least {
		giveUp()
	}
	if !more {
		t.reader.depth--
	}
	return more
}

// ReadRest reads one of the items that follow the declared ones.
func ReadRest[T any](r *Reader, p *[]T, codec Codec[T]) {
	var item T
	*p = append(*p, item)
	codec.Read(r, &(*p)[len(*p)-1])
}

// Tuple starts an array.
func (w *Writer) Tuple() OpenValue { return w.open(Arrays) }

// RequiredItem writes an item that must be there.
func RequiredItem[T any](w *Writer, p *T, codec Codec[T]) {
	w.size++
	codec.Write(w, p)
}

// OptionalItem writes an item that the array may end before.
func OptionalItem[T any](w *Writer, index int, p *Opt[T], codec Codec[T]) {
	if p.IsSet() {
		w.startItem(index)
		writeNotNull(w, p, codec)
	}
}

// RestItems writes the items from an index on.
func RestItems[T any](w *Writer, index int, items []T, codec Codec[T]) {
	for i := range items {
		w.startItem(index + i)
		codec.Write(w, &items[i])
	}
}

func (w *Writer) startItem(index int) {
	if w.size < index {
		fail(Invalid, "is absent, but a later item is set")
	}
	w.size++
}
