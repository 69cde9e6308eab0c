package wire

import "maps"

// Default tells [Resolve] the field's default, as JSON text.
func (f WrittenField) Default(text string) {
	if f.writer.defaults != nil {
		f.noteDefault(text)
	}
}

//go:noinline
func (f WrittenField) noteDefault(text string) {
	if f.writer.resolving(1) {
		f.writer.defaults[f.key] = literalTree(text)
	}
}

func (w *Writer) resolving(depth int) bool {
	return w.defaults != nil && w.depth == depth
}

func literalTree(text string) any {
	tree, err := ParseJSON([]byte(text))
	if err != nil {
		panic(err)
	}
	return tree
}

// OrDecode is [Opt.Or] for a default that Go has no literal for, given as JSON text. It panics
// if it needs a default that is out of the type's range.
func OrDecode[T any](o Opt[T], text string, read func(*Reader, *T)) T {
	if o.State == OptPresent {
		return o.V
	}
	value, err := Unmarshal([]byte(text), Codec[T]{Read: read})
	if err != nil {
		panic(err)
	}
	return value
}

// IfUnsetDecode is [OrDecode], except that a null stays null.
func IfUnsetDecode[T any](o Opt[T], text string, read func(*Reader, *T)) Opt[T] {
	if o.IsNull() {
		return o
	}
	return Some(OrDecode(o, text, read))
}

// Resolve returns a copy of a record. Each field comes from the record if it is set there (null
// counts), else from the overlay, which is a tree by wire key, else from the schema's default.
func Resolve[T any, P ModelPointer[T]](record P, overlay map[string]any) (P, error) {
	layered := map[string]any{}
	tree, err := (&Writer{defaults: layered}).buildTree(func(w *Writer) { w.freeForm(record) })
	if err != nil {
		return nil, err
	}
	own, isObject := tree.(map[string]any)
	if !isObject {
		return nil, &Error{Kind: Invalid, Message: "expected a record"}
	}
	maps.Copy(layered, overlay)
	maps.Copy(layered, own)
	return Decode(layered, AsModel[T, P]())
}
