package main

import (
	"encoding/json"

	"github.com/bytedance/sonic"
	"github.com/go-faster/jx"
	goccy "github.com/goccy/go-json"
	"github.com/tinylib/msgp/msgp"
	vmihailenco "github.com/vmihailenco/msgpack/v5"

	"protocols/wire"
)

// contender goes from bytes to a new struct, and from that struct to new bytes.
type contender struct {
	name               string
	decoding, encoding string // the names of the two kinds of work
	packed, checks     bool
	decode             func(data []byte) (any, error)
	encode             func(model any) ([]byte, error)
}

func into[T any](unmarshal func([]byte, any) error) func([]byte) (any, error) {
	return func(data []byte) (any, error) {
		model := new(T)
		return model, unmarshal(data, model)
	}
}

func contendersFor[Ours, Ogen, Plain any]() []contender {
	const (
		read, write                 = "JSON decode", "JSON encode"
		unpack, pack                = "MessagePack decode", "MessagePack encode"
		readStandard, writeStandard = "Through json.Unmarshal", "Through json.Marshal"
	)
	fromJSON := func(data []byte, model any) error { return wire.FromJSON(data, model.(wire.Model)) }
	fromMsgpack := func(data []byte, model any) error { return wire.FromMsgpack(data, model.(wire.Model)) }
	return []contender{
		{"ours", read, write, false, true, into[Ours](fromJSON), wire.ToJSON},
		{"ogen", read, write, false, true, into[Ogen](ogenDecode), ogenEncode},
		{"encoding/json", read, write, false, false, into[Plain](json.Unmarshal), json.Marshal},
		{"goccy", read, write, false, false, into[Plain](goccy.Unmarshal), goccy.Marshal},
		{"sonic", read, write, false, false, into[Plain](sonic.Unmarshal), sonic.Marshal},
		{"ours", unpack, pack, true, true, into[Ours](fromMsgpack), wire.ToMsgpack},
		{"vmihailenco", unpack, pack, true, false, into[Plain](vmihailenco.Unmarshal), vmihailenco.Marshal},
		{"tinylib/msgp", unpack, pack, true, false, into[Plain](msgpDecode), msgpEncode},
		{"ours", readStandard, writeStandard, false, true, into[Ours](json.Unmarshal), json.Marshal},
		{"ogen", readStandard, writeStandard, false, true, into[Ogen](ogenUnmarshal), ogenMarshal},
	}
}

// validate has nothing to call for a schema whose checks are all in ogen's decoder.
func validate(model any) error {
	if checked, ok := model.(interface{ Validate() error }); ok {
		return checked.Validate()
	}
	return nil
}

func ogenDecode(data []byte, model any) error {
	if err := model.(interface{ Decode(*jx.Decoder) error }).Decode(jx.DecodeBytes(data)); err != nil {
		return err
	}
	return validate(model)
}

// ogenEncode reuses its buffer and returns a copy, as wire.ToJSON does.
func ogenEncode(model any) ([]byte, error) {
	if err := validate(model); err != nil {
		return nil, err
	}
	encoder := jx.GetEncoder()
	defer jx.PutEncoder(encoder)
	model.(interface{ Encode(*jx.Encoder) }).Encode(encoder)
	return append([]byte(nil), encoder.Bytes()...), nil
}

func ogenUnmarshal(data []byte, model any) error {
	if err := json.Unmarshal(data, model); err != nil {
		return err
	}
	return validate(model)
}

func ogenMarshal(model any) ([]byte, error) {
	if err := validate(model); err != nil {
		return nil, err
	}
	return json.Marshal(model)
}

func msgpDecode(data []byte, model any) error {
	_, err := model.(msgp.Unmarshaler).UnmarshalMsg(data)
	return err
}

func msgpEncode(model any) ([]byte, error) { return model.(msgp.Marshaler).MarshalMsg(nil) }
