package wire

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
)

// plainOfOther is [plain] for what people put in free-form values: models, and their own types.
func plainOfOther(value any) any {
	if model, ok := modelIn(value); ok {
		tree, err := ToTree(model)
		if err != nil {
			return foreignFor(err)
		}
		return plain(tree)
	}
	v := reflect.ValueOf(value)
	switch kind := v.Kind(); {
	case marshalsItself(value) || kind == reflect.Struct || kind == reflect.Pointer:
		return throughJSON(v)
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return plain(v.Uint())
	case v.CanFloat():
		return plain(v.Float())
	case kind == reflect.Bool:
		return v.Bool()
	case kind == reflect.String:
		return v.String()
	case kind == reflect.Array || kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = itemOf(v.Index(i))
		}
		return items
	case kind == reflect.Map && (v.Type().Key().Kind() == reflect.String || v.Type().Key().Kind() == reflect.Interface):
		return entriesOf(v)
	case kind == reflect.Map:
		return throughJSON(v)
	}
	return foreign{}
}

func marshalsItself(value any) bool {
	switch value.(type) {
	case json.Marshaler, encoding.TextMarshaler:
		return true
	}
	return false
}

// itemOf finds a marshaler on the item's pointer, as encoding/json does for a slice.
func itemOf(item reflect.Value) any {
	value := item.Interface()
	if item.CanAddr() && !marshalsItself(value) && marshalsItself(item.Addr().Interface()) {
		return item.Addr().Interface()
	}
	return value
}

func entriesOf(v reflect.Value) any {
	entries := make(map[string]any, v.Len())
	for key, entry := range v.Seq2() {
		text, ok := plain(key.Interface()).(string)
		if !ok {
			return foreign{}
		}
		entries[text] = entry.Interface()
	}
	return entries
}

// modelIn finds the model that a tree holds, by pointer or by value.
func modelIn(tree any) (Model, bool) {
	if model, ok := tree.(Model); ok {
		return model, true
	}
	// Every generated type has this method, so few other values get as far as a copy.
	if _, ok := tree.(json.Marshaler); !ok {
		return nil, false
	}
	pointer := reflect.New(reflect.TypeOf(tree))
	pointer.Elem().Set(reflect.ValueOf(tree))
	model, ok := pointer.Interface().(Model)
	return model, ok
}

// throughJSON leaves tags, marshalers and embedded structs to encoding/json.
func throughJSON(v reflect.Value) any {
	if leadsDeeper(v, MaxDepth*8) {
		return foreign{tooDeep: true}
	}
	text, err := json.Marshal(v.Interface())
	if err != nil {
		return foreignFor(err)
	}
	tree, err := ParseJSON(text)
	if err != nil {
		return foreignFor(err)
	}
	return plain(tree)
}

func foreignFor(err error) foreign {
	var fault *Error
	return foreign{tooDeep: errors.As(err, &fault) && *fault == *DepthError()}
}

// leadsDeeper finds a cycle through a model. encoding/json would not, since each marshaler starts
// its count anew. One level of a message takes up to eight steps.
func leadsDeeper(v reflect.Value, steps int) bool {
	if steps == 0 {
		return true
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return leadsDeeper(v.Elem(), steps-1)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if leadsDeeper(v.Index(i), steps-1) {
				return true
			}
		}
	case reflect.Map:
		for _, entry := range v.Seq2() {
			if leadsDeeper(entry, steps-1) {
				return true
			}
		}
	case reflect.Struct:
		if writesOtherFields(v.Type()) {
			return false
		}
		for i := range v.NumField() {
			field := v.Type().Field(i)
			written := (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-"
			if written && leadsDeeper(v.Field(i), steps-1) {
				return true
			}
		}
	}
	return false
}

// writesOtherFields reports whether a struct has a marshaler that is not one of this binding's.
func writesOtherFields(t reflect.Type) bool {
	pointer := reflect.Zero(reflect.PointerTo(t)).Interface()
	_, isModel := pointer.(Model)
	_, isOpt := pointer.(interface{ IsNull() bool })
	return marshalsItself(pointer) && !isModel && !isOpt
}
