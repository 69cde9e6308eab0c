package wire

import "fmt"

// ReadTuple reads an array. It calls the function with each index, to read that item. most is -1
// for no limit.
func ReadTuple(r *Reader, least, most int, read func(index int)) {
	size := r.openArray()
	switch {
	case size >= 0 && size < least:
		fail(Invalid, fmt.Sprintf("has fewer than %d items", least))
	case most >= 0 && size > most:
		fail(Invalid, fmt.Sprintf("has more than %d items", most))
	}
	index := 0
	r.eachItem(size, func() {
		if index == most {
			giveUp()
		}
		read(index)
		index++
	})
	if index < least {
		giveUp()
	}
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
