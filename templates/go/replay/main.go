// Command replay answers requests, one a line, with the bindings that are built into it.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"log"
	"os"

	"protocols/wire"
)

type binding struct {
	types   func(key string) wire.RoundTrip
	message wire.RoundTrip
}

// Generated files fill these in.
var (
	bindings   = map[[2]string]binding{}
	converters = map[string]*wire.VersionConverter{}
)

type request struct {
	Protocol, Version string
	Type, JSON, To    *string
	Msgpack           []byte
}

func main() {
	out := bufio.NewWriter(os.Stdout)
	answers := json.NewEncoder(out)
	for requests := json.NewDecoder(os.Stdin); requests.More(); {
		var r request
		if err := requests.Decode(&r); err != nil {
			log.Fatal(err)
		}
		if err := answers.Encode(answer(r)); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func answer(r request) map[string]any {
	text, losses, err := run(r)
	var fault *wire.Error
	var refusal *wire.RefusalError
	switch {
	case errors.As(err, &fault):
		return map[string]any{"error": fault.Kind, "path": fault.Path, "message": fault.Message}
	case errors.As(err, &refusal):
		return map[string]any{
			"error": "refused", "path": refusal.Path, "message": refusal.Reason,
			"from": refusal.From, "to": refusal.To,
		}
	case err != nil:
		return map[string]any{"error": wire.Invalid, "path": "", "message": err.Error()}
	}
	return map[string]any{"json": string(text), "losses": append([]wire.Loss{}, losses...)}
}

func run(r request) (text []byte, losses []wire.Loss, err error) {
	source := bindings[[2]string{r.Protocol, r.Version}]
	roundTrip := source.message
	if r.Type != nil {
		roundTrip = source.types(*r.Type)
	}
	if r.JSON != nil {
		text, err = roundTrip.JSON([]byte(*r.JSON))
	} else {
		text, err = roundTrip.Msgpack(r.Msgpack)
	}
	if err != nil || r.To == nil || *r.To == r.Version {
		return text, nil, err
	}
	tree, err := wire.ParseJSON(text)
	if err != nil {
		return nil, nil, err
	}
	var converted wire.Converted
	if converter := converters[r.Protocol]; r.Type != nil {
		converted, err = converter.ConvertType(*r.Type, tree, r.Version, *r.To)
	} else {
		converted, err = converter.Convert(tree, r.Version, *r.To)
	}
	if err != nil {
		return nil, nil, err
	}
	text, err = bindings[[2]string{r.Protocol, *r.To}].types(converted.Type).Tree(converted.Message)
	return text, converted.Losses, err
}
