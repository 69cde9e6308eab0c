package wire

// ReadOptional reads a field or an item that may be absent.
func ReadOptional[T any](r *Reader, p *Opt[T], read func(*Reader, *T)) {
	p.State = OptPresent
	read(r, &p.V)
}

// ReadOrNull reads a value that may be null.
func ReadOrNull[T any](r *Reader, p *Opt[T], read func(*Reader, *T)) {
	if r.source.null() {
		*p = Opt[T]{State: OptNull}
	} else {
		ReadOptional(r, p, read)
	}
}

// ReadNullAsAbsent is [ReadOptional], and reads null as absent.
func ReadNullAsAbsent[T any](r *Reader, p *Opt[T], read func(*Reader, *T)) {
	if r.source.null() {
		*p = Opt[T]{}
	} else {
		ReadOptional(r, p, read)
	}
}

// ReadAdditional reads a field that a record does not declare.
func ReadAdditional[T any](r *Reader, text []byte, p *map[string]T, read func(*Reader, *T)) {
	if *p == nil {
		*p = map[string]T{}
	}
	var value T
	key := r.key(text)
	read(r, &value)
	(*p)[key] = value
}

// Record starts an object.
func (w *Writer) Record(keys *KeyTable) OpenValue {
	record := w.open(Objects)
	w.plainKeys = !keys.Escaped
	return record
}

// Key starts a declared field, whose value comes next.
func (w *Writer) Key(key string) *Writer {
	if w.plainKeys {
		w.size++
		w.sink.plainKey(key)
	} else {
		w.anyKey(key)
	}
	return w
}

// WrittenField is a field that has just been written or left out.
type WrittenField struct {
	writer *Writer
	key    string
}

// RequiredOrNull writes a field that must be there, as null if it is not set.
func RequiredOrNull[T any](w *Writer, key string, p *Opt[T], write func(*Writer, *T)) WrittenField {
	if p.State != OptAbsent || !w.resolving(1) {
		writeOrNull(w.Key(key), p, write)
	}
	return WrittenField{w, key}
}

// Optional writes a field if it is set.
func Optional[T any](w *Writer, key string, p *Opt[T], write func(*Writer, *T)) WrittenField {
	if p.State != OptAbsent {
		writeNotNull(w.Key(key), p, write)
	}
	return WrittenField{w, key}
}

// OptionalOrNull is [Optional] for a field that may be null.
func OptionalOrNull[T any](w *Writer, key string, p *Opt[T], write func(*Writer, *T)) WrittenField {
	if p.State != OptAbsent {
		writeOrNull(w.Key(key), p, write)
	}
	return WrittenField{w, key}
}

func writeNotNull[T any](w *Writer, p *Opt[T], write func(*Writer, *T)) {
	if p.State != OptPresent {
		fail(Invalid, "cannot be null")
	}
	write(w, &p.V)
}

func writeOrNull[T any](w *Writer, p *Opt[T], write func(*Writer, *T)) {
	if p.State == OptPresent {
		write(w, &p.V)
	} else {
		w.sink.null()
	}
}

// Additional writes the fields that a record does not declare.
func Additional[T any](w *Writer, keys *KeyTable, entries map[string]T, write func(*Writer, *T)) {
	if len(entries) == 0 {
		return
	}
	var value T
	for _, key := range sortedKeys(entries, make([]string, 0, 16)) {
		if w.anyKey(key); indexIn(keys.declared(), key) != undeclared {
			fail(Invalid, "is a declared field, so it cannot be an additional property")
		}
		value = entries[key]
		write(w, &value)
	}
}
