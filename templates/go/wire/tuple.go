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
func ReadRest[T any](r *Reader, p *[]T, read func(*Reader, *T)) {
	var item T
	*p = append(*p, item)
	read(r, &(*p)[len(*p)-1])
}

// Tuple starts an array.
func (w *Writer) Tuple() OpenValue { return w.open(Arrays) }

// RequiredItem writes an item that must be there.
func RequiredItem[T any](w *Writer, p *T, write func(*Writer, *T)) {
	w.size++
	write(w, p)
}

// OptionalItem writes an item that the array may end before.
func OptionalItem[T any](w *Writer, index int, p *Opt[T], write func(*Writer, *T)) {
	if p.IsSet() {
		w.startItem(index)
		writeNotNull(w, p, write)
	}
}

// RestItems writes the items from an index on.
func RestItems[T any](w *Writer, index int, items []T, write func(*Writer, *T)) {
	for i := range items {
		w.startItem(index + i)
		write(w, &items[i])
	}
}

func (w *Writer) startItem(index int) {
	if w.size < index {
		fail(Invalid, "is absent, but a later item is set")
	}
	w.size++
}
