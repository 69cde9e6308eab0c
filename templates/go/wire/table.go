package wire

// FieldInfo is a row of a field table.
type FieldInfo struct {
	Key      string   // on the wire
	Name     string   // in the struct; empty for a constant, which has no field
	Type     string   // in Go, without the Opt around it
	Default  Opt[any] // a tree; absent if the field has no default
	Required bool
}
