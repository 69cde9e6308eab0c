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

func readFreeForm(r *Reader, p *any)  { *p = r.freeForm() }
func writeFreeForm(w *Writer, p *any) { w.freeForm(*p) }

func (r *Reader) freeForm() any {
	switch r.source.kind() {
	case Strings:
		return r.str()
	case Booleans:
		return r.boolean()
	case Arrays:
		return readList(r, readFreeForm)
	case Objects:
		r.openObject()
		object := map[string]any{}
		for r.source.nextField(noKeys) != noMore {
			key := r.key()
			object[key] = r.freeForm()
		}
		r.depth--
		return object
	case Nulls:
		r.source.null()
		return nil
	}
	n := r.source.number()
	switch n.form {
	case Integers:
		return n.integer
	case Fractions:
		return n.float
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
		object := w.open(Objects)
		for _, key := range sortedKeys(w, v) {
			w.Key(key).freeForm(v[key])
		}
		w.dropKeys(len(v))
		object.Close()
	default:
		w.other(value)
	}
}

func (w *Writer) other(value any) {
	model, isModel := modelIn(value)
	if !isModel {
		value = plain(value)
		if lost, ok := value.(foreign); ok && lost.tooDeep {
			w.tooDeep = true
		}
		rejectNonJSON(value)
		w.freeForm(value)
		return
	}
	rejectNil(model)
	// A model around a free-form value can hold itself with no object or array in between.
	if w.models++; w.models > MaxDepth*MaxDepth {
		w.tooDeep = true
		panic(abort{DepthError()})
	}
	model.WriteWire(w)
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
