package wire

// RoundTrip makes an empty model of one type, and returns the means to fill it and to write it.
// Tests and replays use it to reach a type by its key.
type RoundTrip func() (read func(*Reader), write func(*Writer))

// Through returns the round trip through a codec's type.
//
//go:noinline
func Through[T any](codec Codec[T]) RoundTrip {
	return func() (func(*Reader), func(*Writer)) {
		value := new(T)
		return func(r *Reader) { codec.Read(r, value) }, func(w *Writer) { codec.Write(w, value) }
	}
}

// JSON decodes JSON text into a model, and returns that model's JSON.
func (trip RoundTrip) JSON(data []byte) ([]byte, error) {
	return trip.after(func(read func(*Reader)) error { return jsonFormat.read(data, read) })
}

// Msgpack is [RoundTrip.JSON] from MessagePack.
func (trip RoundTrip) Msgpack(data []byte) ([]byte, error) {
	return trip.after(func(read func(*Reader)) error { return msgpackFormat.read(data, read) })
}

// Tree is [RoundTrip.JSON] from a tree.
func (trip RoundTrip) Tree(tree any) ([]byte, error) {
	return trip.after(func(read func(*Reader)) error { return readTree(tree, read) })
}

func (trip RoundTrip) after(decode func(read func(*Reader)) error) ([]byte, error) {
	read, write := trip()
	if err := decode(read); err != nil {
		return nil, err
	}
	return jsonFormat.write(write)
}
