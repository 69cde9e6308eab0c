package wire

import "encoding/json"

// AsJSON is the codec of free-form JSON. A number is read as an int64, a float64 or, past
// int64, a uint64.
var AsJSON = Codec[any]{
	Read:  readFreeForm,
	Write: writeFreeForm,
	judge: func(check Check) typedCheck[any] {
		return func(k *checker, p *any) bool { return k.passes(check, plain(*p)) }
	},
}

// AsJSONMap is a quicker AsMap(AsJSON).
var AsJSONMap = Codec[map[string]any]{
	Read:  func(r *Reader, p *map[string]any) { *p = r.freeFormMap() },
	Write: func(w *Writer, p *map[string]any) { w.freeFormMap(*p) },
	judge: judgeTree[map[string]any],
}

func readFreeForm(r *Reader, p *any)  { *p = r.freeForm() }
func writeFreeForm(w *Writer, p *any) { w.freeForm(*p) }

func (r *Reader) freeForm() any {
	switch r.source.kind() {
	case Strings:
		text, ok := r.source.str()
		if !ok {
			giveUp()
		}
		return text
	case Booleans:
		return r.boolean()
	case Arrays:
		return readList(r, readFreeForm)
	case Objects:
		return r.freeFormMap()
	case Nulls:
		r.source.null()
		return nil
	}
	n := r.source.number()
	switch n.form {
	case Integers:
		return n.integer()
	case Fractions:
		return n.float()
	}
	rejectNonJSON(n.other)
	return n.other
}

func (w *Writer) freeForm(value any) {
	switch v := value.(type) {
	case nil:
		w.sink.null()
	case bool:
		w.sink.boolean(v)
	case string:
		w.str(v)
	case int64:
		w.sink.integer(v)
	case int:
		w.sink.integer(int64(v))
	case uint64:
		w.sink.unsigned(v)
	case float64:
		w.float(v)
	case json.Number:
		w.spelledNumber(string(v))
	case []any:
		writeList(w, v, writeFreeForm)
	case map[string]any:
		w.freeFormMap(v)
	case Model:
		w.model(v)
	default:
		w.other(value)
	}
}

func (r *Reader) freeFormMap() map[string]any {
	entries := map[string]any{}
	r.Record(noKeys, func(text []byte) {
		key := r.key(text)
		entries[key] = r.freeForm()
	})
	return entries
}

func (w *Writer) freeFormMap(entries map[string]any) {
	object := w.open(Objects)
	if len(entries) > 0 {
		for _, key := range sortedKeys(entries, make([]string, 0, 16)) {
			w.anyKey(key)
			w.freeForm(entries[key])
		}
	}
	object.Close()
}

func (w *Writer) other(value any) {
	if model, ok := modelIn(value); ok {
		w.model(model)
		return
	}
	value = plain(value)
	if lost, ok := value.(foreign); ok && lost.tooDeep {
		w.tooDeep = true
	}
	rejectNonJSON(value)
	w.freeForm(value)
}

func (w *Writer) model(model Model) {
	// A model around a free-form value can hold itself with no object or array in between.
	if w.models++; w.models > MaxDepth*MaxDepth {
		w.tooDeep = true
		panic(abort{DepthError()})
	}
	notNil(model).WriteWire(w)
	w.models--
}

func rejectNonJSON(value any) {
	switch value.(type) {
	case unheld:
		fail(OutOfRange, notHeld)
	case foreign:
		fail(Invalid, "is not a JSON value")
	}
}
