// Package wire is what the generated bindings share: [Opt], the errors, and the ways from a
// model to JSON, MessagePack or a plain tree and back.
//
// A tree is made of map[string]any, []any, string, bool, nil and numbers of any Go type.
// A time.Time in a tree stands for its RFC 3339 text in UTC.
//
// Whatever takes a [Reader], a [Writer] or an Edit, or makes a [Codec] or a [Check], is for
// generated code. Those that it calls most often are marked noinline, which makes it much quicker
// to compile.
package wire
