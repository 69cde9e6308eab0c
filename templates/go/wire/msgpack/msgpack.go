// Package msgpack reads and writes MessagePack. Only programs that import it link its library.
package msgpack

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"protocols/wire"
)

// ToMsgpack checks and encodes a model, or a tree that may hold models.
func ToMsgpack(value any) ([]byte, error) {
	tree, err := wire.ToTree(value)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	encoder.Reset(&out)
	encoder.UseCompactInts(true)
	encoder.SetSortMapKeys(true)
	if err := encoder.Encode(tree); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// FromMsgpack checks MessagePack and decodes it into the model.
func FromMsgpack(data []byte, into wire.Model) error {
	tree, err := ParseMsgpack(data)
	if err != nil {
		return err
	}
	return wire.FromTree(tree, into)
}

// ParseMsgpack returns the tree of one MessagePack value. A timestamp is a time.Time. Bytes and
// other extensions are []byte, which no decoder accepts.
func ParseMsgpack(data []byte) (any, error) {
	input := bytes.NewReader(data)
	decoder := msgpack.GetDecoder()
	defer msgpack.PutDecoder(decoder)
	decoder.Reset(input)
	tree, err := (&unpacker{decoder, input, data}).value(0)
	if typed := (*wire.Error)(nil); errors.As(err, &typed) {
		return nil, typed
	} else if err != nil || input.Len() > 0 {
		return nil, &wire.Error{Kind: wire.Invalid, Message: "is not one well-formed MessagePack value"}
	}
	return tree, nil
}

// unpacker walks containers itself, because the library has no limit on their depth, and
// allocates for the length that a header claims.
type unpacker struct {
	*msgpack.Decoder
	input *bytes.Reader
	data  []byte
}

// Containers inside one another can each claim all of the input.
const maxReserved = 64

// claimed checks a header's length: each byte, item or entry takes at least one byte of input.
func (u *unpacker) claimed(size int, err error) (int, error) {
	if err != nil || size < 0 || size > u.input.Len() {
		return 0, io.ErrUnexpectedEOF
	}
	return size, nil
}

func (u *unpacker) value(depth int) (any, error) {
	code, err := u.PeekCode()
	isMap := msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32
	isArray := msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
	switch {
	case err != nil:
		return nil, err
	case (isMap || isArray) && depth == wire.MaxDepth:
		return nil, wire.DepthError()
	case isMap:
		return u.object(depth + 1)
	case isArray:
		return u.array(depth + 1)
	case msgpcode.IsString(code):
		return u.text()
	case msgpcode.IsExt(code):
		return u.extension()
	case msgpcode.IsBin(code):
		data, err := u.payload(u.DecodeBytesLen())
		return bytes.Clone(data), err
	}
	return u.DecodeInterfaceLoose()
}

func (u *unpacker) object(depth int) (any, error) {
	size, err := u.claimed(u.DecodeMapLen())
	object := make(map[string]any, min(size, maxReserved))
	for ; size > 0 && err == nil; size-- {
		if code, err := u.PeekCode(); err == nil && !msgpcode.IsString(code) {
			return nil, &wire.Error{Kind: wire.Invalid, Message: "has a key that is not a string"}
		}
		var key string
		if key, err = u.text(); err == nil {
			object[key], err = u.value(depth)
		}
	}
	return object, err
}

func (u *unpacker) array(depth int) (any, error) {
	size, err := u.claimed(u.DecodeArrayLen())
	array := make([]any, 0, min(size, maxReserved))
	for ; size > 0 && err == nil; size-- {
		var item any
		item, err = u.value(depth)
		array = append(array, item)
	}
	return array, err
}

func (u *unpacker) text() (string, error) {
	data, err := u.payload(u.DecodeBytesLen())
	return string(data), err
}

// payload steps over the bytes that follow a header, and returns that part of the input.
func (u *unpacker) payload(size int, err error) ([]byte, error) {
	if size, err = u.claimed(size, err); err != nil {
		return nil, err
	}
	end, err := u.input.Seek(int64(size), io.SeekCurrent)
	return u.data[int(end)-size : end], err
}

// extension does without the library's registry, which any package of a program can change.
func (u *unpacker) extension() (any, error) {
	kind, size, err := u.DecodeExtHeader()
	data, err := u.payload(size, err)
	if err != nil || kind != -1 {
		return bytes.Clone(data), err
	}
	seconds, nanos := uint64(0), uint64(time.Second)
	switch size {
	case 4:
		seconds, nanos = uint64(binary.BigEndian.Uint32(data)), 0
	case 8:
		both := binary.BigEndian.Uint64(data)
		seconds, nanos = both&(1<<34-1), both>>34
	case 12:
		seconds, nanos = binary.BigEndian.Uint64(data[4:]), uint64(binary.BigEndian.Uint32(data))
	}
	if nanos >= uint64(time.Second) {
		return nil, errors.New("broken timestamp")
	}
	return time.Unix(int64(seconds), int64(nanos)).UTC(), nil
}
