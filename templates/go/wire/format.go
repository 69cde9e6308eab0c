package wire

import (
	"bytes"
	"errors"
	"sync"
)

// A message is read from its bytes, and written to them, in one pass that keeps no path and meets
// the fields in any order. If that pass gives up, it runs again over a tree, which has the last
// word: it reports the first fault in declared order, with its pointer.

// format is JSON or MessagePack.
type format struct {
	readers, writers sync.Pool
}

func newFormat(newStream func() stream, newSink func() byteSink) *format {
	f := new(format)
	f.readers.New = func() any {
		r := &Reader{stream: newStream()}
		r.useStream()
		return r
	}
	f.writers.New = func() any {
		out := newSink()
		return &Writer{sink: out, bytes: out, target: f}
	}
	return f
}

var jsonFormat = newFormat(newJSONStream, newJSONSink)

// msgpackFormat stays nil in a binding that leaves MessagePack out.
var msgpackFormat *format

var errNoMsgpack = errors.New("this binding was generated with go.msgpack = false")

// A buffer that has grown past this size is not kept for the next message.
const maxKept = 4 << 20

func (f *format) read(data []byte, read func(*Reader)) error {
	if f == nil {
		return errNoMsgpack
	}
	if f.scan(data, read) == nil {
		return nil
	}
	tree, err := f.parse(data)
	if err != nil {
		return err
	}
	return readTree(tree, read)
}

func (f *format) parse(data []byte) (tree any, err error) {
	if f == nil {
		return nil, errNoMsgpack
	}
	if fault := f.scan(data, func(r *Reader) { tree = r.parse(allLevels) }); fault != nil {
		return nil, fault
	}
	return tree, nil
}

func (f *format) scan(data []byte, read func(*Reader)) (fault *Error) {
	defer recoverFault(&fault)
	r := f.readers.Get().(*Reader)
	r.lookAhead = maxRescans * len(data)
	r.stream.start(data)
	read(r)
	r.stream.finish()
	r.checker = checker{}
	f.readers.Put(r)
	return nil
}

func (f *format) write(write func(*Writer)) ([]byte, error) {
	if f == nil {
		return nil, errNoMsgpack
	}
	if data, fault := f.print(write); fault == nil {
		return data, nil
	}
	w := &Writer{target: f}
	tree, err := w.buildTree(write)
	if err != nil {
		return nil, err
	}
	data, fault := f.print(func(w *Writer) { w.freeForm(tree) })
	if fault != nil {
		return nil, fault
	}
	return data, nil
}

func (f *format) print(write func(*Writer)) (data []byte, fault *Error) {
	defer recoverFault(&fault)
	w := f.writers.Get().(*Writer)
	w.bytes.reset()
	write(w)
	if data = w.bytes.since(0); cap(data) > maxKept {
		return data, nil
	}
	data, w.checker = bytes.Clone(data), checker{}
	f.writers.Put(w)
	return data, nil
}

// abort unwinds a reader or a writer, so that no step has to return an error.
type abort struct{ fault *Error }

func fail(kind ErrorKind, message string) {
	panic(abort{&Error{Kind: kind, Message: message}})
}

// giveUp ends a pass over bytes, and leaves the message to the pass over a tree.
func giveUp() {
	fail(Invalid, "needs a tree")
}

// recoverFault is to be deferred. The reader or writer that aborted is not used again.
func recoverFault(fault **Error) {
	switch cause := recover().(type) {
	case nil:
	case abort:
		*fault = cause.fault
	default:
		panic(cause)
	}
}

func catch(run func()) (fault *Error) {
	defer recoverFault(&fault)
	run()
	return nil
}
