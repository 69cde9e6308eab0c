package wire

import "slices"

// OrNull adds null to what a codec accepts.
//
//go:noinline
func OrNull[T any](codec Codec[T]) Codec[Opt[T]] {
	return Codec[Opt[T]]{
		Read:  func(r *Reader, p *Opt[T]) { ReadOrNull(r, p, codec.Read) },
		Write: func(w *Writer, p *Opt[T]) { writeOrNull(w, p, codec.Write) },
	}
}

// Containers inside one another can each claim all of the input, so a claim reserves at most this.
const maxReserved = 64

// AsList is the codec of an array. A nil slice is written as an empty one.
//
//go:noinline
func AsList[T any](item Codec[T]) Codec[[]T] {
	return Codec[[]T]{
		Read:  func(r *Reader, p *[]T) { *p = readList(r, item.Read) },
		Write: func(w *Writer, p *[]T) { writeList(w, *p, item.Write) },
		judge: func(check Check) typedCheck[[]T] {
			limits := check.limits
			if limits == nil {
				return judgeTree[[]T](check)
			}
			return func(_ *checker, p *[]T) bool {
				fits := limits.items.has(float64(len(*p)))
				return fits && (!limits.unique || distinct(*p, item.Write))
			}
		},
	}
}

// judgeTree is for the lists and maps of free-form values, which are trees already.
func judgeTree[T any](check Check) typedCheck[T] {
	switch any((*T)(nil)).(type) {
	case *[]any, *map[string]any:
		return func(k *checker, p *T) bool { return k.passes(check, *p) }
	}
	return nil
}

func readList[T any](r *Reader, read func(*Reader, *T)) []T {
	size, items := r.openArray(), []T{}
	r.eachItem(size, func() {
		last := len(items)
		if last == 0 {
			items = make([]T, 0, min(max(size, 2), maxReserved))
		} else if last == cap(items) {
			items = slices.Grow(items, last)
		}
		items = items[:last+1]
		read(r, &items[last])
	})
	return items
}

func writeList[T any](w *Writer, items []T, write func(*Writer, *T)) {
	array := w.open(Arrays)
	for i := range items {
		write(w, &items[i])
	}
	w.size = len(items)
	array.Close()
}

// AsMap is the codec of an object with free keys. A nil map is written as an empty one.
//
//go:noinline
func AsMap[T any](entry Codec[T]) Codec[map[string]T] {
	return Codec[map[string]T]{
		Read: func(r *Reader, p *map[string]T) {
			entries, value := map[string]T{}, (*T)(nil)
			r.Record(noKeys, func(text []byte) {
				if value == nil {
					value = new(T)
				}
				key := r.key(text)
				entry.Read(r, value)
				entries[key] = *value
			})
			*p = entries
		},
		Write: func(w *Writer, p *map[string]T) {
			object := w.open(Objects)
			Additional(w, noKeys, *p, entry.Write)
			object.Close()
		},
		judge: func(check Check) typedCheck[map[string]T] {
			if check.limits == nil {
				return judgeTree[map[string]T](check)
			}
			return func(_ *checker, p *map[string]T) bool { return check.limits.fields.has(float64(len(*p))) }
		},
	}
}
