// Package msgpack reads and writes MessagePack.
package msgpack

import "protocols/wire"

// ToMsgpack checks and encodes a model, or a tree that may hold models.
func ToMsgpack(value any) ([]byte, error) { return wire.ToMsgpack(value) }

// FromMsgpack checks MessagePack and decodes it into the model.
func FromMsgpack(data []byte, into wire.Model) error { return wire.FromMsgpack(data, into) }

// ParseMsgpack returns the tree of one MessagePack value. A timestamp is a time.Time. Bytes and
// other extensions are []byte, which no decoder accepts.
func ParseMsgpack(data []byte) (any, error) { return wire.ParseMsgpack(data) }
