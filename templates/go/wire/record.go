package wire

// FieldCursor steps through the fields of an object that is being read.
type FieldCursor struct {
	Key     string // of the field whose value comes next
	reader  *Reader
	keys    *KeyTable
	missing int      // how many required fields are still to come
	seen    uint64   // a bit for each of the first 64 keys
	seenToo []uint64 // and for the others
}

// Record starts an object.
func (r *Reader) Record(keys *KeyTable) FieldCursor {
	r.openObject()
	fields := FieldCursor{reader: r, keys: keys, missing: keys.requiredCount}
	if len(keys.names) > 64 {
		fields.seenToo = make([]uint64, len(keys.names)/64)
	}
	return fields
}

// Next moves to the next field, or ends the object.
func (f *FieldCursor) Next() bool {
	index := f.reader.source.nextField(f.keys)
	switch index {
	case noMore:
		if f.reader.depth--; f.missing > 0 {
			giveUp()
		}
		return false
	case undeclared:
		f.Key = f.reader.key()
		return true
	}
	seen, bit := &f.seen, uint64(1)<<(uint(index)%64)
	if index >= 64 {
		seen = &f.seenToo[index/64-1]
	}
	if *seen&bit != 0 {
		giveUp() // A tree keeps the last of a repeated key.
	}
	if *seen |= bit; f.keys.required[index] {
		f.missing--
	}
	f.Key = f.keys.names[index]
	return true
}

// Reject refuses a field that a closed record does not declare.
func (*FieldCursor) Reject() {
	fail(Invalid, "is not a known field")
}

// ReadOptional reads a field or an item that may be absent.
func ReadOptional[T any](r *Reader, p *Opt[T], codec Codec[T]) {
	p.State = OptPresent
	codec.Read(r, &p.V)
}

// ReadOrNull reads a value that may be null.
func ReadOrNull[T any](r *Reader, p *Opt[T], codec Codec[T]) {
	if r.source.null() {
		*p = Opt[T]{State: OptNull}
	} else {
		ReadOptional(r, p, codec)
	}
}

// ReadNullAsAbsent is [ReadOptional], and reads null as absent.
func ReadNullAsAbsent[T any](r *Reader, p *Opt[T], codec Codec[T]) {
	if !r.source.null() {
		ReadOptional(r, p, codec)
	}
}

// ReadAdditional reads a field that a record does not declare.
func ReadAdditional[T any](r *Reader, key string, p *map[string]T, codec Codec[T]) {
	if *p == nil {
		*p = map[string]T{}
	}
	var value T
	codec.Read(r, &value)
	(*p)[key] = value
}

// Record starts an object.
func (w *Writer) Record() OpenValue { return w.open(Objects) }

// WrittenField is a field that has just been written or left out.
type WrittenField struct {
	writer *Writer
	key    string
}

// RequiredOrNull writes a field that must be there, as null if it is not set.
func RequiredOrNull[T any](w *Writer, key string, p *Opt[T], codec Codec[T]) WrittenField {
	if p.State != OptAbsent || !w.resolving(1) {
		writeOrNull(w.Key(key), p, codec)
	}
	return WrittenField{w, key}
}

// Optional writes a field if it is set.
func Optional[T any](w *Writer, key string, p *Opt[T], codec Codec[T]) WrittenField {
	if p.State != OptAbsent {
		writeNotNull(w.Key(key), p, codec)
	}
	return WrittenField{w, key}
}

// OptionalOrNull is [Optional] for a field that may be null.
func OptionalOrNull[T any](w *Writer, key string, p *Opt[T], codec Codec[T]) WrittenField {
	if p.State != OptAbsent {
		writeOrNull(w.Key(key), p, codec)
	}
	return WrittenField{w, key}
}

func writeNotNull[T any](w *Writer, p *Opt[T], codec Codec[T]) {
	if p.State != OptPresent {
		fail(Invalid, "cannot be null")
	}
	codec.Write(w, &p.V)
}

func writeOrNull[T any](w *Writer, p *Opt[T], codec Codec[T]) {
	if p.State == OptPresent {
		codec.Write(w, &p.V)
	} else {
		w.sink.null()
	}
}

// Additional writes the fields that a record does not declare.
func Additional[T any](w *Writer, declared *KeyTable, entries map[string]T, codec Codec[T]) {
	if len(entries) == 0 {
		return
	}
	var value T
	for _, key := range sortedKeys(w, entries) {
		if w.Key(key); keyIndex(declared, key) != undeclared {
			fail(Invalid, "is a declared field, so it cannot be an additional property")
		}
		value = entries[key]
		codec.Write(w, &value)
	}
	w.dropKeys(len(entries))
}
